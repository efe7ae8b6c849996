apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdCopyBackupsTask
metadata:
  annotations:
    etcd.quartet.dev/copy-ended: '{"succeeded":true,"message":"the target reaches
      revision 40","of":"22222983e97e2867"}'
  creationTimestamp: "2026-12-31T01:31:53Z"
  finalizers:
  - druid.gardener.cloud/etcd-druid
  generation: 1
  name: move
  namespace: test-tzdwc
  uid: b210a086-bfb7-4f65-8c36-ea54dec8f2ad
spec:
  sourceStore:
    container: old
    prefix: etcd
    provider: S3
    secretRef:
      name: keys
  targetStore:
    container: new
    prefix: etcd
    provider: S3
    secretRef:
      name: keys
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:31:53Z"
    lastUpdateTime: "2026-12-31T01:31:53Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:31:53Z"
    lastUpdateTime: "2026-12-31T01:31:53Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:31:53Z"
    lastUpdateTime: "2026-12-31T01:31:53Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:31:53Z"
    lastUpdateTime: "2026-12-31T01:31:53Z"
    message: the target reaches revision 40
    observedGeneration: 1
    reason: Copied
    status: "True"
    type: Succeeded
  - lastTransitionTime: "2026-12-31T01:31:53Z"
    lastUpdateTime: "2026-12-31T01:31:53Z"
    message: the target reaches revision 40
    observedGeneration: 1
    reason: Copied
    status: "False"
    type: Failed
  observedGeneration: 1
