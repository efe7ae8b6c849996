apiVersion: claim.tmax.io/v1alpha1
kind: ClusterUpdateClaim
metadata:
  annotations:
    claims.quartet.dev/decision: '{"claim":"newer","uid":"bc6ec042-1634-408c-be79-926404950881","requester":"alice","approver":"bob","time":"2026-12-31T01:15:24Z"}'
    claims.quartet.dev/request: '{"authors":["alice"],"basis":{"uid":"7b4286b5-f34e-42ad-8c38-b763115ff8ad","generation":1,"masterNum":1,"workerNum":1},"seal":"4o7e2vJaFO66AtdcvislkPLS8U2SqiByCSgyBnpIYNs"}'
    creator: alice
  creationTimestamp: "2026-12-31T01:15:23Z"
  finalizers:
  - claims.quartet.dev/claim
  generation: 1
  labels:
    clustermanager.cluster.tmax.io/clm-name: shop
  name: newer
  namespace: team
  uid: bc6ec042-1634-408c-be79-926404950881
spec:
  clusterName: shop
  updatedVcenterTemplate: newer
  updatedVersion: v1.34.0
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:23Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  currentMasterNum: 1
  currentWorkerNum: 1
  decision:
    by: bob
    phase: Approved
    seal: Ay5lCpT2tF3wjPmU/fs/YXERVsZm9ZHlPdXhZShc7uE
    time: "2026-12-31T01:15:24Z"
  observedGeneration: 1
  phase: Approved
  reason: approved by bob
