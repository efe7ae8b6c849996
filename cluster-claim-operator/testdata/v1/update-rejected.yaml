apiVersion: claim.tmax.io/v1alpha1
kind: ClusterUpdateClaim
metadata:
  annotations:
    claims.quartet.dev/request: '{"authors":["alice"],"basis":{"uid":"7b4286b5-f34e-42ad-8c38-b763115ff8ad","generation":2,"masterNum":1,"workerNum":1},"seal":"fEtHQbQQIW1MaSGR102uEQZBV7kudn6Uok77+ZNmK98"}'
    creator: alice
  creationTimestamp: "2026-12-31T01:15:24Z"
  finalizers:
  - claims.quartet.dev/claim
  generation: 1
  labels:
    clustermanager.cluster.tmax.io/clm-name: shop
  name: grow
  namespace: team
  uid: 7a17df30-45bb-48a6-964a-c16b7fb9e374
spec:
  clusterName: shop
  updatedWorkerNum: 4
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: bob has rejected the claim. Edit it to ask again
    observedGeneration: 1
    reason: Rejected
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: ""
    observedGeneration: 1
    reason: Stalled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: bob has rejected the claim. Edit it to ask again
    observedGeneration: 1
    reason: Rejected
    status: "True"
    type: Stalled
  currentMasterNum: 1
  currentWorkerNum: 1
  decision:
    by: bob
    phase: Rejected
    seal: Q+ZZ2EWds4ds/yTRT9RDDG39ekecEV0jTMDeovMm6UU
    time: "2026-12-31T01:15:24Z"
  message: bob has rejected the claim. Edit it to ask again
  observedGeneration: 1
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: bob has rejected the claim. Edit it to ask again
    reason: Rejected
    status: "False"
    type: approval
  phase: Rejected
  reason: rejected by bob
