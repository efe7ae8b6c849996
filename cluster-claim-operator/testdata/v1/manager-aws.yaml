apiVersion: cluster.tmax.io/v1alpha1
awsSpec:
  masterDiskSize: 20
  masterType: t3.medium
  region: ap-northeast-2
  workerDiskSize: 20
  workerType: t3.medium
kind: ClusterManager
metadata:
  annotations:
    claims.quartet.dev/decision: '{"claim":"wish","uid":"ea0807b2-f4dc-4a00-8f35-e3404df66f4f","requester":"alice","approver":"bob","time":"2026-12-31T01:15:25Z","seal":"pGYGTakbUBSX651Y9XLz7FIPVQlvsKHsALtYqe47Mc8"}'
    claims.quartet.dev/stages: '{"controlPlane":{"version":"v1.33.0"},"rest":{"version":"v1.33.0"}}'
    creator: alice
    owner: alice
  creationTimestamp: "2026-12-31T01:15:25Z"
  finalizers:
  - clustermanager.cluster.tmax.io/finalizer
  generation: 1
  labels:
    clustermanager.cluster.tmax.io/clc-name: wish
    clustermanager.cluster.tmax.io/cluster-type: created
  name: shop
  namespace: team
  uid: 49d78371-9ec0-493e-8ff5-4523c9df98eb
spec:
  masterNum: 1
  provider: AWS
  version: v1.33.0
  workerNum: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: every field that is set takes effect
    observedGeneration: 1
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: 1 add-ons are applied to the cluster
    observedGeneration: 1
    reason: Configured
    status: "True"
    type: AddOns
  controlPlaneReady: true
  masterNum: 1
  masterRun: 1
  observedGeneration: 1
  phase: Ready
  provider: AWS
  ready: true
  version: v1.33.0
  workerNum: 1
  workerRun: 1
