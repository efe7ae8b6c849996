CephFilesystemSubVolumeGroup/share-0123:
  filesystemName: cephfs
  radosNamespace: share-0123
ClientProfile/cephfs:
  cephFs:
    kernelMountOptions:
      ms_mode: prefer-crc
    subVolumeGroup: share-0123
Secret/ceph-client-node-share-0123:
  adminID: node
  adminKey: two
  userID: node
  userKey: two
Secret/ceph-client-provisioner-share-0123:
  adminID: provisioner
  adminKey: one
  userID: provisioner
  userKey: one
StorageClass/cephfs:
  csi.storage.k8s.io/controller-expand-secret-name: ceph-client-provisioner-share-0123
  csi.storage.k8s.io/node-stage-secret-name: ceph-client-node-share-0123
  csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner-share-0123
  fsName: cephfs
  pool: cephfs-data
  subvolumegroupname: share-0123
VolumeSnapshotClass/cephfs:
  csi.storage.k8s.io/snapshotter-secret-name: ceph-client-provisioner-share-0123
