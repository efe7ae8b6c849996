- apiVersion: v1
  data:
    userID: bm9kZQ==
    userKey: dHdv
  kind: Secret
  metadata:
    labels:
      storage.quartet.dev/cluster-id: 656af0be0ba1a68ee9e910deb272eb0c
    name: ceph-client-node
    namespace: storage
- apiVersion: v1
  data:
    userID: cHJvdmlzaW9uZXI=
    userKey: b25l
  kind: Secret
  metadata:
    labels:
      storage.quartet.dev/cluster-id: 656af0be0ba1a68ee9e910deb272eb0c
    name: ceph-client-provisioner
    namespace: storage
- allowVolumeExpansion: true
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    annotations:
      ocs.openshift.io/storageclaim: shop-block
      reclaimspace.csiaddons.openshift.io/schedule: '@weekly'
    labels:
      tier: gold
    name: shop-block
  parameters:
    clusterID: 656af0be0ba1a68ee9e910deb272eb0c
    csi.storage.k8s.io/node-stage-secret-name: ceph-client-node
    csi.storage.k8s.io/node-stage-secret-namespace: storage
    csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner
    csi.storage.k8s.io/provisioner-secret-namespace: storage
    pool: rbd
  provisioner: openshift-storage.rbd.csi.ceph.com
  reclaimPolicy: Delete
- apiVersion: snapshot.storage.k8s.io/v1
  deletionPolicy: Delete
  driver: openshift-storage.rbd.csi.ceph.com
  kind: VolumeSnapshotClass
  metadata:
    annotations:
      ocs.openshift.io/storageclaim: shop-block
    name: shop-block
  parameters:
    clusterID: 656af0be0ba1a68ee9e910deb272eb0c
    csi.storage.k8s.io/snapshotter-secret-name: ceph-client-provisioner
    csi.storage.k8s.io/snapshotter-secret-namespace: storage
