apiVersion: claim.tmax.io/v1alpha1
kind: ClusterClaim
metadata:
  annotations:
    claims.quartet.dev/request: '{"authors":["alice"],"seal":"kbJvPayNH8/IiHVOJ0nE4OYDMtiFM4S+dexAiqEk8KQ"}'
    creator: alice
  creationTimestamp: "2026-12-31T01:15:26Z"
  finalizers:
  - claims.quartet.dev/claim
  generation: 1
  name: second
  namespace: team
  uid: 5f2bdc43-4382-4e38-acc5-c14f6de258b8
spec:
  clusterName: second
  masterNum: 1
  provider: AWS
  version: v1.33.0
  workerNum: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: policy one allows 1 clusters in each namespace. It goes ahead once there
      is room
    observedGeneration: 1
    reason: QuotaExceeded
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: ""
    observedGeneration: 1
    reason: Stalled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: policy one allows 1 clusters in each namespace. It goes ahead once there
      is room
    observedGeneration: 1
    reason: QuotaExceeded
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: every field that is set takes effect
    observedGeneration: 1
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  decision:
    by: bob
    phase: Approved
    seal: oZ5Hk2H5Vd1Qwnc3bzKBK3mpHi+aaP4UkkdWJ9IBapo
    time: "2026-12-31T01:15:26Z"
  message: policy one allows 1 clusters in each namespace. It goes ahead once there
    is room
  observedGeneration: 1
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:15:26Z"
    message: policy one allows 1 clusters in each namespace. It goes ahead once there
      is room
    reason: QuotaExceeded
    status: "False"
    type: approval
  phase: Approved
  reason: approved by bob
