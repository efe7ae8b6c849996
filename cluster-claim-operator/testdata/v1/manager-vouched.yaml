apiVersion: cluster.tmax.io/v1alpha1
kind: ClusterManager
metadata:
  annotations:
    claims.quartet.dev/decision: '{"requester":"admin","approver":"admin","reason":"override","time":"2026-12-31T01:15:27Z","seal":"pnZCfndyjfcuD0oXY+n1JwZqdxnJWvyXYtkbE8bXcTg"}'
    claims.quartet.dev/override: "true"
    claims.quartet.dev/stages: '{"controlPlane":{"version":"v1.33.0"},"rest":{"version":"v1.33.0"}}'
    creator: admin
    owner: admin
  creationTimestamp: "2026-12-31T01:15:27Z"
  finalizers:
  - clustermanager.cluster.tmax.io/finalizer
  generation: 1
  name: vouched
  namespace: team
  uid: f8ebf1e6-3af0-4cd2-aef5-fdb803717d10
spec:
  masterNum: 1
  provider: AWS
  version: v1.33.0
  workerNum: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:27Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:27Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:27Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:27Z"
    message: every field that is set takes effect
    observedGeneration: 1
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  - lastTransitionTime: "2026-12-31T01:15:27Z"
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
