apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata:
  annotations:
    etcd.quartet.dev/progress: '{"for":"test-dpmnh/running","task":"afebd980-ff9e-4172-bb90-9fa9fcf26e32","etcd":"b05b255d-8b7d-4cf5-93d5-02988e8c47ae","startedAt":"2026-12-31T01:31:16Z"}'
  creationTimestamp: "2026-12-31T01:31:16Z"
  finalizers:
  - druid.gardener.cloud/etcd-ops-task
  generation: 1
  name: running
  namespace: test-dpmnh
  uid: afebd980-ff9e-4172-bb90-9fa9fcf26e32
spec:
  config:
    onDemandSnapshot:
      timeoutSecondsDelta: 60
      timeoutSecondsFull: 900
      type: full
  etcdName: db
  ttlSecondsAfterFinished: 3600
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:31:16Z"
    message: 'the snapshot is tried again, after this: Failing'
    observedGeneration: 1
    reason: TakingSnapshot
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:31:16Z"
    message: 'the snapshot is tried again, after this: Failing'
    observedGeneration: 1
    reason: TakingSnapshot
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:31:16Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  lastOperation:
    description: 'the snapshot is tried again, after this: Failing'
    lastUpdateTime: "2026-12-31T01:31:18Z"
    runID: ""
    state: Processing
    type: Execution
  lastTransitionTime: "2026-12-31T01:31:16Z"
  observedGeneration: 1
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:31:16Z"
    message: 'the snapshot is tried again, after this: Failing'
    reason: TakingSnapshot
    status: Unknown
    type: run
  startedAt: "2026-12-31T01:31:16Z"
  state: InProgress
