---
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClient
metadata:
  annotations:
    ocs.openshift.io/storageclaim.processed: "true"
    ocs.openshift.io/storageclient.default: "true"
  creationTimestamp: "2026-12-31T01:15:58Z"
  finalizers:
  - storageclient.ocs.openshift.io
  generation: 1
  name: shop
  resourceVersion: "283"
  uid: a7983c8c-672d-4e6a-8981-6b1c36f0f387
spec:
  onboardingTicket: |
    eyJpZCI6IjFkMDZiOTQ0MzUwZWY3NGE4NGQ1Mzc0YjM5MDM3MmEzIiwiZXhwaXJhdGlvbkRhdGUiOiIxNzk4ODUyNTU4Iiwic3RvcmFnZVF1b3RhSW5HaUIiOjEsInN1YmplY3RSb2xlIjoib2NzLWNsaWVudCIsImNlcnRpZmljYXRlUGluIjoic2hhMjU2OmRlNDU4MzM4MTE0YjY1ZWViNmI4MmI2ZDQ2YzliYzhmYTFkYTM2NWJlMzBhNjExNzhmNzdhYTdkODllNzczYjYifQ==.FuPR2nQAjaiZHLUKMv5sQF47rKjwujreE/9zdXmHmYJBSHYcrGRhZVqj+7sTt6xJwuEo3QpuUAzVApa1Lu34Pw8k9oVlq2RrQWSdX7BADsV2Os/OclrHKUC2gyNyCHCPWNGsQEv0cUsllNODgwu4cc9O2huQ1oIAxryZxY/5yoACBGznhgwnX3EbirI6S/tZ7pqfp46LccYrtf/bqXbz/7jyC4FWA1fsYheDbdhtsutqkDzt7wCR/vKzj61l4I/y1ZmCtAVOERNLL6F7qn8X4qkHFT15C4HhmplOC1/ZDXKc+IxJkHR/+ov7vitN6iCNOjgd/8f/deJRuoUefrqmMXKuQlTnwT+tRNk6nCfZiXAYYhu4hbGkZNPvg3fOz4kIMeFWBkR/a3Zt92KXbGCSUrw1w2+gU5VSO1rwzqQzZ8QdhwrUq7SiCpEYbUFr4I4Z2E97QGKXaMlCFHzWvYLXAemNFQHtOmaZ0ipgWph0BeEesf/qXmWQJl0GWB3DeOv2
  storageProviderEndpoint: 127.0.0.1:23144
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:58Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: the ticket is no longer needed
    observedGeneration: 1
    reason: TicketSpent
    status: "True"
    type: Onboarded
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: the provider has the pinned key
    observedGeneration: 1
    reason: KeyPinned
    status: "True"
    type: Trusted
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: every monitor takes connections from the operator's pod
    observedGeneration: 1
    reason: AllAnswer
    status: "True"
    type: MonitorsReachable
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: the provider reports no excess
    observedGeneration: 1
    reason: WithinQuota
    status: "True"
    type: WithinQuota
  monitors:
  - 127.0.0.1:17878
  observedGeneration: 1
  phase: Connected
  providerVersion: "4.18"
  quota: 1Gi
  used: "0"
---
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClaim
metadata:
  annotations:
    storage.quartet.dev/default-claim-of: shop
  creationTimestamp: "2026-12-31T01:15:59Z"
  finalizers:
  - storageclaim.ocs.openshift.io
  generation: 1
  name: shop-ceph-rbd
  resourceVersion: "318"
  uid: 837de999-0216-4c7e-a705-e237f3dd803d
spec:
  storageClient: shop
  type: block
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:16:06Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:16:06Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  location:
    monitors:
    - 127.0.0.1:17878
    radosNamespace: share-29065d51f59b3ca7a75b
    secretName: ceph-client-provisioner-share-29065d51f59b3ca7a75b
  observedGeneration: 1
  phase: Ready
---
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClaim
metadata:
  annotations:
    storage.quartet.dev/default-claim-of: shop
  creationTimestamp: "2026-12-31T01:15:59Z"
  finalizers:
  - storageclaim.ocs.openshift.io
  generation: 1
  name: shop-cephfs
  resourceVersion: "343"
  uid: cf2659a7-5c47-455e-b116-1248f8b61815
spec:
  storageClient: shop
  type: sharedfile
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:16:16Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:16:16Z"
    message: ""
    observedGeneration: 1
    reason: Reconciled
    status: "False"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:59Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  location:
    kernelMountOptions: ms_mode=prefer-crc
    monitors:
    - 127.0.0.1:17878
    radosNamespace: share-a485d782a9586d6cf894
    secretName: ceph-client-provisioner-share-a485d782a9586d6cf894
    subvolumeGroup: share-a485d782a9586d6cf894
  observedGeneration: 1
  phase: Ready
---
apiVersion: storage.quartet.dev/v1alpha1
kind: DriverSet
metadata:
  creationTimestamp: "2026-12-31T01:15:58Z"
  finalizers:
  - storage.quartet.dev/teardown
  generation: 1
  name: ocs-client-operator-config
  namespace: operator-2tpbw
  resourceVersion: "269"
  uid: e8d80e58-3e04-428e-98d3-69b695886585
spec: {}
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:58Z"
    message: waiting for the pods of Deployment csi-rbdplugin-provisioner, DaemonSet
      csi-rbdplugin, Deployment csi-cephfsplugin-provisioner, DaemonSet csi-cephfsplugin.
      If there are none, see that their placement matches a node, and that the namespace
      admits privileged pods
    observedGeneration: 1
    reason: PodsNotReady
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:58Z"
    message: waiting for the pods of Deployment csi-rbdplugin-provisioner, DaemonSet
      csi-rbdplugin, Deployment csi-cephfsplugin-provisioner, DaemonSet csi-cephfsplugin.
      If there are none, see that their placement matches a node, and that the namespace
      admits privileged pods
    observedGeneration: 1
    reason: PodsNotReady
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:58Z"
    message: ""
    observedGeneration: 1
    reason: NotStalled
    status: "False"
    type: Stalled
  observedGeneration: 1
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:15:58Z"
    message: waiting for the pods of Deployment csi-rbdplugin-provisioner, DaemonSet
      csi-rbdplugin, Deployment csi-cephfsplugin-provisioner, DaemonSet csi-cephfsplugin.
      If there are none, see that their placement matches a node, and that the namespace
      admits privileged pods
    reason: PodsNotReady
    status: Unknown
    type: drivers
---
apiVersion: v1
data:
  userID: c2hhcmUtMjkwNjVkNTFmNTliM2NhN2E3NWItODliMWJmYWEtMC1ub2Rl
  userKey: QVFEVXJEVnIxV29rSEJBQXJXcmlqSDVHRjNQdUNIKy85QmliVUE9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-ceph-rbd
  creationTimestamp: "2026-12-31T01:16:06Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: secrets
    quartet.dev/owner: 3546f8425855556fb1ad
    storage.quartet.dev/cluster-id: bad3a2cbc648f2bf119fc0a8b68600eb
  name: ceph-client-node-share-29065d51f59b3ca7a75b
  namespace: operator-2tpbw
  resourceVersion: "313"
  uid: 7a63cd8d-71a6-4717-acfd-01b9c3778dae
type: Opaque
---
apiVersion: v1
data:
  adminID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1ub2Rl
  adminKey: QVFEZHJEVnJMUUdRQXhBQWhMclhRMVJuMjc5Mi96R0Q0dUs3Wnc9PQ==
  userID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1ub2Rl
  userKey: QVFEZHJEVnJMUUdRQXhBQWhMclhRMVJuMjc5Mi96R0Q0dUs3Wnc9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-cephfs
  creationTimestamp: "2026-12-31T01:16:16Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: secrets
    quartet.dev/owner: d795bf4f603b6187c6ee
    storage.quartet.dev/cluster-id: f6d4197593caa1bd72f3a8cfd1e3c5d8
  name: ceph-client-node-share-a485d782a9586d6cf894
  namespace: operator-2tpbw
  resourceVersion: "338"
  uid: 269d17b3-90f9-40c6-aaf0-c84a45d3f0ec
type: Opaque
---
apiVersion: v1
data:
  userID: c2hhcmUtMjkwNjVkNTFmNTliM2NhN2E3NWItODliMWJmYWEtMC1wcm92aXNpb25lcg==
  userKey: QVFEVHJEVnJ3aDVlQXhBQUtmNFFPNkc0bkM2WWcyeWIxbWhTNGc9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-ceph-rbd
  creationTimestamp: "2026-12-31T01:16:06Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: secrets
    quartet.dev/owner: 3546f8425855556fb1ad
    storage.quartet.dev/cluster-id: bad3a2cbc648f2bf119fc0a8b68600eb
  name: ceph-client-provisioner-share-29065d51f59b3ca7a75b
  namespace: operator-2tpbw
  resourceVersion: "314"
  uid: 1ec0ba75-4212-403b-b383-be6c76fc2630
type: Opaque
---
apiVersion: v1
data:
  adminID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1wcm92aXNpb25lcg==
  adminKey: QVFEYXJEVnIvYURnTUJBQWdFcW1QREdNYTRFQ3VCTEFDUG1XWGc9PQ==
  userID: c2hhcmUtYTQ4NWQ3ODJhOTU4NmQ2Y2Y4OTQtODliMWJmYWEtMC1wcm92aXNpb25lcg==
  userKey: QVFEYXJEVnIvYURnTUJBQWdFcW1QREdNYTRFQ3VCTEFDUG1XWGc9PQ==
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-cephfs
  creationTimestamp: "2026-12-31T01:16:16Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: secrets
    quartet.dev/owner: d795bf4f603b6187c6ee
    storage.quartet.dev/cluster-id: f6d4197593caa1bd72f3a8cfd1e3c5d8
  name: ceph-client-provisioner-share-a485d782a9586d6cf894
  namespace: operator-2tpbw
  resourceVersion: "339"
  uid: 21a826e2-118b-407f-86e8-23e6c0fef234
type: Opaque
---
apiVersion: v1
data:
  acknowledged: dHJ1ZQ==
  consumerID: MDkyMWNmZWQtNDY3Yi0wZGY3LTYzZWQtYzI2NTdkMWUwZWY4
  pin: c2hhMjU2OmRlNDU4MzM4MTE0YjY1ZWViNmI4MmI2ZDQ2YzliYzhmYTFkYTM2NWJlMzBhNjExNzhmNzdhYTdkODllNzczYjY=
  ticketID: MWQwNmI5NDQzNTBlZjc0YTg0ZDUzNzRiMzkwMzcyYTM=
  version: NC4xOC4w
kind: Secret
metadata:
  annotations:
    storage.quartet.dev/client: shop
  creationTimestamp: "2026-12-31T01:15:58Z"
  name: storageclient-fb54f3c5992b96d0
  namespace: operator-2tpbw
  resourceVersion: "262"
  uid: aebb03d0-bec8-4cd5-9c64-ce8f71dde970
type: Opaque
---
apiVersion: v1
data:
  config.json: |-
    [
      {
        "clusterID": "bad3a2cbc648f2bf119fc0a8b68600eb",
        "monitors": [
          "127.0.0.1:17878"
        ],
        "rbd": {
          "controllerPublishSecretRef": {
            "name": "ceph-client-provisioner-share-29065d51f59b3ca7a75b",
            "namespace": "operator-2tpbw"
          },
          "radosNamespace": "share-29065d51f59b3ca7a75b"
        }
      },
      {
        "cephFS": {
          "controllerPublishSecretRef": {
            "name": "ceph-client-provisioner-share-a485d782a9586d6cf894",
            "namespace": "operator-2tpbw"
          },
          "kernelMountOptions": "ms_mode=prefer-crc",
          "radosNamespace": "share-a485d782a9586d6cf894",
          "subvolumeGroup": "share-a485d782a9586d6cf894"
        },
        "clusterID": "f6d4197593caa1bd72f3a8cfd1e3c5d8",
        "monitors": [
          "127.0.0.1:17878"
        ]
      }
    ]
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T01:15:58Z"
  name: ceph-csi-configs
  namespace: operator-2tpbw
  resourceVersion: "342"
  uid: 42aea102-36a8-4e4f-b4ce-3ca63588cf1c
---
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    ocs.openshift.io/storageclaim: shop-ceph-rbd
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-ceph-rbd
    reclaimspace.csiaddons.openshift.io/schedule: '@weekly'
  creationTimestamp: "2026-12-31T01:16:06Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: classes
    quartet.dev/owner: 3546f8425855556fb1ad
  name: shop-ceph-rbd
  ownerReferences:
  - apiVersion: ocs.openshift.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: StorageClaim
    name: shop-ceph-rbd
    uid: 837de999-0216-4c7e-a705-e237f3dd803d
  resourceVersion: "315"
  uid: 528688d7-4406-40d0-a882-c9dda4f6c5b7
parameters:
  clusterID: bad3a2cbc648f2bf119fc0a8b68600eb
  csi.storage.k8s.io/controller-expand-secret-name: ceph-client-provisioner-share-29065d51f59b3ca7a75b
  csi.storage.k8s.io/controller-expand-secret-namespace: operator-2tpbw
  csi.storage.k8s.io/fstype: ext4
  csi.storage.k8s.io/node-stage-secret-name: ceph-client-node-share-29065d51f59b3ca7a75b
  csi.storage.k8s.io/node-stage-secret-namespace: operator-2tpbw
  csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner-share-29065d51f59b3ca7a75b
  csi.storage.k8s.io/provisioner-secret-namespace: operator-2tpbw
  imageFeatures: layering,deep-flatten,exclusive-lock,object-map,fast-diff
  imageFormat: "2"
  pool: rbd
provisioner: openshift-storage.rbd.csi.ceph.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
---
allowVolumeExpansion: true
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  annotations:
    ocs.openshift.io/storageclaim: shop-cephfs
    quartet.dev/owner: StorageClaim.ocs.openshift.io//shop-cephfs
  creationTimestamp: "2026-12-31T01:16:16Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: classes
    quartet.dev/owner: d795bf4f603b6187c6ee
  name: shop-cephfs
  ownerReferences:
  - apiVersion: ocs.openshift.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: StorageClaim
    name: shop-cephfs
    uid: cf2659a7-5c47-455e-b116-1248f8b61815
  resourceVersion: "340"
  uid: e5a48096-c37c-455e-85f3-4dd8a1a2131f
parameters:
  clusterID: f6d4197593caa1bd72f3a8cfd1e3c5d8
  csi.storage.k8s.io/controller-expand-secret-name: ceph-client-provisioner-share-a485d782a9586d6cf894
  csi.storage.k8s.io/controller-expand-secret-namespace: operator-2tpbw
  csi.storage.k8s.io/node-stage-secret-name: ceph-client-node-share-a485d782a9586d6cf894
  csi.storage.k8s.io/node-stage-secret-namespace: operator-2tpbw
  csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner-share-a485d782a9586d6cf894
  csi.storage.k8s.io/provisioner-secret-namespace: operator-2tpbw
  fsName: cephfs
  pool: cephfs-data
provisioner: openshift-storage.cephfs.csi.ceph.com
reclaimPolicy: Delete
volumeBindingMode: Immediate
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  annotations:
    quartet.dev/owner: DriverSet.storage.quartet.dev/operator-2tpbw/ocs-client-operator-config
  creationTimestamp: "2026-12-31T01:15:59Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: drivers
    quartet.dev/owner: 0aa8abe71feb78a2b6cb
  name: openshift-storage.cephfs.csi.ceph.com
  resourceVersion: "266"
  uid: bd094fcb-6776-4e0d-9f85-c699ec007958
spec:
  attachRequired: true
  fsGroupPolicy: File
  podInfoOnMount: false
  requiresRepublish: false
  seLinuxMount: false
  storageCapacity: false
  volumeLifecycleModes:
  - Persistent
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  annotations:
    quartet.dev/owner: DriverSet.storage.quartet.dev/operator-2tpbw/ocs-client-operator-config
  creationTimestamp: "2026-12-31T01:15:58Z"
  labels:
    app.kubernetes.io/managed-by: storage-client-operator
    quartet.dev/component: drivers
    quartet.dev/owner: 0aa8abe71feb78a2b6cb
  name: openshift-storage.rbd.csi.ceph.com
  resourceVersion: "260"
  uid: 05870a1b-db8e-4f03-b9e2-7d85a13b2efb
spec:
  attachRequired: true
  fsGroupPolicy: File
  podInfoOnMount: false
  requiresRepublish: false
  seLinuxMount: false
  storageCapacity: false
  volumeLifecycleModes:
  - Persistent
