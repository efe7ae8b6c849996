apiVersion: claim.tmax.io/v1alpha1
kind: ClusterClaim
metadata:
  annotations:
    claims.quartet.dev/decision: '{"claim":"wish","uid":"73d20821-9d40-4c1f-8bb1-939fe96551e0","requester":"alice","approver":"bob","time":"2026-12-31T01:15:21Z"}'
    claims.quartet.dev/request: '{"authors":["alice"],"seal":"gWiWqcCAVIEAV3ZmVmxbI/mfcSKz1Iy1tShLSYMGZDg"}'
    creator: alice
  creationTimestamp: "2026-12-31T01:15:21Z"
  finalizers:
  - claims.quartet.dev/claim
  generation: 1
  name: wish
  namespace: team
  uid: 73d20821-9d40-4c1f-8bb1-939fe96551e0
spec:
  clusterName: shop
  masterNum: 1
  provider: Hosted
  version: v1.33.0
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:21Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:21Z"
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
  decision:
    by: bob
    phase: Approved
    seal: oe9lPVnD1GovQkWxc9oVW0KaAydnqN/z5666lVZIrM0
    time: "2026-12-31T01:15:21Z"
  observedGeneration: 1
  phase: Approved
  reason: approved by bob
