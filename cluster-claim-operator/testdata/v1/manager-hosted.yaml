apiVersion: cluster.tmax.io/v1alpha1
kind: ClusterManager
metadata:
  annotations:
    claims.quartet.dev/decision: '{"claim":"wish","uid":"73d20821-9d40-4c1f-8bb1-939fe96551e0","requester":"alice","approver":"bob","time":"2026-12-31T01:15:21Z","seal":"TO+6tGn1nmpygm7BViEWRHPzwc+V5nEpQHoh+RgDY54"}'
    claims.quartet.dev/stages: '{"controlPlane":{"version":"v1.33.0"},"rest":{"version":"v1.33.0"}}'
    creator: alice
    owner: alice
  creationTimestamp: "2026-12-31T01:15:21Z"
  finalizers:
  - clustermanager.cluster.tmax.io/finalizer
  generation: 1
  labels:
    clustermanager.cluster.tmax.io/clc-name: wish
    clustermanager.cluster.tmax.io/cluster-type: created
  name: shop
  namespace: team
  uid: 7d0b4985-7ac3-49d9-995e-e0c6109b20f1
spec:
  masterNum: 1
  provider: Hosted
  version: v1.33.0
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:22Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:22Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:21Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:21Z"
    message: every field that is set takes effect
    observedGeneration: 1
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  controlPlaneEndpoint: https://kube-apiserver.hosted-3d11acd73b.svc:6443
  controlPlaneReady: true
  masterNum: 1
  masterRun: 1
  observedGeneration: 1
  phase: Ready
  provider: Hosted
  ready: true
  version: v1.33.0
