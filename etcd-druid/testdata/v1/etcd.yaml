apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  annotations:
    etcd.quartet.dev/accepted: '{"for":"test-dpmnh/db","value":{"spec":{"replicas":3,"certificates":{"client":true,"peer":true},"backup":{"store":{"provider":"S3","container":"backups","prefix":"db","secretRef":{"name":"s3"}}}},"images":{"etcd":"example.invalid/etcd:v3.6.1","agent":"example.invalid/agent:1"},"backup":{"fullAfterEvents":1000000,"hostPath":"/etc/gardener/local-backupbuckets"}}}'
    etcd.quartet.dev/cluster: '{"for":"test-dpmnh/db","value":{"clusterID":"b74c4738ef295ab7","size":3,"recovered":{"id":"177fca37917f","cause":"PointInTime","task":"33dc6dc5-fa79-4a91-b112-358b60cc47d4","target":{"revision":2},"plan":{"seed":2,"source":"the
      backup","fetch":{"id":"90af0f5abb67","revision":2},"kept":2,"first":1000000003,"claimsStore":true}},"bumped":1000000003,"former":["78dde6e5fd29f054"],"restores":["29adcda2"]}}'
    etcd.quartet.dev/secrets: '{"for":"test-dpmnh/db","value":["s3"]}'
    etcd.quartet.dev/task: '{"for":"test-dpmnh/db","value":{"uid":"afebd980-ff9e-4172-bb90-9fa9fcf26e32","name":"running","snapshot":{"id":"afebd980-ff9e-4172-bb90-9fa9fcf26e32","full":true},"etcd":"b05b255d-8b7d-4cf5-93d5-02988e8c47ae"}}'
  creationTimestamp: "2026-12-31T01:31:06Z"
  finalizers:
  - druid.gardener.cloud/etcd-druid
  generation: 1
  name: db
  namespace: test-dpmnh
  uid: b05b255d-8b7d-4cf5-93d5-02988e8c47ae
spec:
  backup:
    store:
      container: backups
      prefix: db
      provider: S3
      secretRef:
        name: s3
  certificates:
    client: true
    peer: true
  replicas: 3
status:
  clusterID: b74c4738ef295ab7
  conditions:
  - lastTransitionTime: "2026-12-31T01:31:12Z"
    lastUpdateTime: "2026-12-31T01:31:12Z"
    message: a quorum of members serves
    observedGeneration: 1
    reason: Quorate
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:31:17Z"
    lastUpdateTime: "2026-12-31T01:31:17Z"
    message: 'the snapshot is tried again, after this: Failing'
    observedGeneration: 1
    reason: TakingSnapshot
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:31:15Z"
    lastUpdateTime: "2026-12-31T01:31:15Z"
    message: 3 of 3 members are ready
    observedGeneration: 1
    reason: AllMembersReady
    status: "True"
    type: AllMembersReady
  - lastTransitionTime: "2026-12-31T01:31:07Z"
    lastUpdateTime: "2026-12-31T01:31:07Z"
    message: every member runs the accepted spec
    observedGeneration: 1
    reason: AllMembersUpdated
    status: "True"
    type: AllMembersUpdated
  - lastTransitionTime: "2026-12-31T01:31:07Z"
    lastUpdateTime: "2026-12-31T01:31:07Z"
    message: every member has its volume
    observedGeneration: 1
    reason: VolumesBound
    status: "True"
    type: DataVolumesReady
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: no member holds data of another cluster
    observedGeneration: 1
    reason: SingleClusterIDDetected
    status: "False"
    type: ClusterIDMismatch
  - lastTransitionTime: "2026-12-31T01:31:15Z"
    lastUpdateTime: "2026-12-31T01:31:15Z"
    message: the spec asks for 3 members
    observedGeneration: 1
    reason: NoScaleOperation
    status: "True"
    type: ScaleOperationComplete
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: the cluster is run from the present spec
    observedGeneration: 1
    reason: Accepted
    status: "True"
    type: SpecAccepted
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: every field that is set takes effect
    observedGeneration: 1
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: no newer default image waits
    observedGeneration: 1
    reason: Current
    status: "True"
    type: ImagesCurrent
  - lastTransitionTime: "2026-12-31T01:31:12Z"
    lastUpdateTime: "2026-12-31T01:31:12Z"
    message: there is no alarm; members are defragmented at "0 0 */3 * *", each within
      15m0s, and when 2Gi is free
    observedGeneration: 1
    reason: NoAlarms
    status: "True"
    type: DatabaseHealthy
  - lastTransitionTime: "2026-12-31T01:31:06Z"
    lastUpdateTime: "2026-12-31T01:31:06Z"
    message: certificates last 2160h0m0s and CAs 87600h0m0s, and are replaced after
      two thirds of that; each stage of a CA's rotation lasts at least 24h0m0s
    observedGeneration: 1
    reason: Issued
    status: "True"
    type: CertificatesValid
  - lastTransitionTime: "2026-12-31T01:31:16Z"
    lastUpdateTime: "2026-12-31T01:31:16Z"
    message: the store does not answer
    observedGeneration: 1
    reason: BackupFailed
    status: "False"
    type: BackupReady
  - lastTransitionTime: "2026-12-31T01:31:12Z"
    lastUpdateTime: "2026-12-31T01:31:12Z"
    message: restored revision 2 from the backup. Writes after that are undone. The
      revision has moved on to 1000000003, so clients have to list again. Each volume
      keeps the data that it had as new.etcd.before-177fca37917f
    observedGeneration: 1
    reason: PointInTime
    status: "True"
    type: Recovered
  currentReplicas: 3
  etcd:
    apiVersion: apps/v1
    kind: StatefulSet
    name: db
  labelSelector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  lastOperation:
    description: 'the snapshot is tried again, after this: Failing'
    lastUpdateTime: "2026-12-31T01:31:18Z"
    runID: ""
    state: Processing
    type: Reconcile
  members:
  - id: 454021de755d453b
    lastTransitionTime: "2026-12-31T01:31:14Z"
    name: db-0
    reason: Serving
    role: Member
    status: Ready
    version: 3.6.1
  - id: 81af155173f23d65
    lastTransitionTime: "2026-12-31T01:31:15Z"
    name: db-1
    reason: Serving
    role: Member
    status: Ready
    version: 3.6.1
  - id: cc623af8783354e7
    lastTransitionTime: "2026-12-31T01:31:12Z"
    name: db-2
    reason: Serving
    role: Leader
    status: Ready
    version: 3.6.1
  observedGeneration: 1
  peerUrlTLSEnabled: true
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:31:17Z"
    message: 'the snapshot is tried again, after this: Failing'
    reason: TakingSnapshot
    status: Unknown
    type: backups
  ready: true
  readyReplicas: 3
  replicas: 3
  selector: app.kubernetes.io/component=etcd-statefulset,app.kubernetes.io/managed-by=etcd-druid,app.kubernetes.io/part-of=db
  storageCapacity: 16Gi
  version: 3.6.1
