apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata:
  annotations:
    etcd.quartet.dev/progress: '{"for":"test-dpmnh/chore","task":"33dc6dc5-fa79-4a91-b112-358b60cc47d4","etcd":"b05b255d-8b7d-4cf5-93d5-02988e8c47ae","startedAt":"2026-12-31T01:31:09Z","endedAt":"2026-12-31T01:31:12Z","result":{"verdict":"Succeeded","message":"restored
      revision 2 from the backup. Writes after that are undone. The revision has moved
      on to 1000000003, so clients have to list again. Each volume keeps the data
      that it had as new.etcd.before-177fca37917f","revision":2}}'
  creationTimestamp: "2026-12-31T01:31:09Z"
  finalizers:
  - druid.gardener.cloud/etcd-ops-task
  generation: 1
  name: chore
  namespace: test-dpmnh
  uid: 33dc6dc5-fa79-4a91-b112-358b60cc47d4
spec:
  config:
    restore:
      toRevision: 2
  etcdName: db
  ttlSecondsAfterFinished: 3600
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:31:12Z"
    message: restored revision 2 from the backup. Writes after that are undone. The
      revision has moved on to 1000000003, so clients have to list again. Each volume
      keeps the data that it had as new.etcd.before-177fca37917f
    observedGeneration: 1
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:31:12Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:31:09Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  lastOperation:
    description: restored revision 2 from the backup. Writes after that are undone.
      The revision has moved on to 1000000003, so clients have to list again. Each
      volume keeps the data that it had as new.etcd.before-177fca37917f
    lastUpdateTime: "2026-12-31T01:31:12Z"
    runID: ""
    state: Succeeded
    type: Execution
  lastTransitionTime: "2026-12-31T01:31:12Z"
  observedGeneration: 1
  revision: 2
  startedAt: "2026-12-31T01:31:09Z"
  state: Succeeded
