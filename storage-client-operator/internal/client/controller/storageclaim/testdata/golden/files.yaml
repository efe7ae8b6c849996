- apiVersion: v1
  data:
    userID: bm9kZQ==
    userKey: dHdv
  kind: Secret
  metadata:
    labels:
      storage.quartet.dev/cluster-id: 6662e556f96b1bea91e388b59fd107a6
    name: ceph-client-node
    namespace: storage
- apiVersion: v1
  data:
    userID: cHJvdmlzaW9uZXI=
    userKey: b25l
  kind: Secret
  metadata:
    labels:
      storage.quartet.dev/cluster-id: 6662e556f96b1bea91e388b59fd107a6
    name: ceph-client-provisioner
    namespace: storage
- allowVolumeExpansion: true
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata:
    annotations:
      ocs.openshift.io/storageclaim: shop-sharedfile
    labels:
      tier: gold
    name: shop-sharedfile
  parameters:
    clusterID: 6662e556f96b1bea91e388b59fd107a6
    csi.storage.k8s.io/node-stage-secret-name: ceph-client-node
    csi.storage.k8s.io/node-stage-secret-namespace: storage
    csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner
    csi.storage.k8s.io/provisioner-secret-namespace: storage
    fsName: cephfs
  provisioner: openshift-storage.cephfs.csi.ceph.com
  reclaimPolicy: Delete
- apiVersion: snapshot.storage.k8s.io/v1
  deletionPolicy: Delete
  driver: openshift-storage.cephfs.csi.ceph.com
  kind: VolumeSnapshotClass
  metadata:
    annotations:
      ocs.openshift.io/storageclaim: shop-sharedfile
    name: shop-sharedfile
  parameters:
    clusterID: 6662e556f96b1bea91e388b59fd107a6
    csi.storage.k8s.io/snapshotter-secret-name: ceph-client-provisioner
    csi.storage.k8s.io/snapshotter-secret-namespace: storage
