Secret/ceph-client-node-share-0123:
  userID: node
  userKey: two
Secret/ceph-client-provisioner-share-0123:
  userID: provisioner
  userKey: one
StorageClass/ceph-rbd:
  csi.storage.k8s.io/controller-expand-secret-name: ceph-client-provisioner-share-0123
  csi.storage.k8s.io/fstype: ext4
  csi.storage.k8s.io/node-stage-secret-name: ceph-client-node-share-0123
  csi.storage.k8s.io/provisioner-secret-name: ceph-client-provisioner-share-0123
  encrypted: "true"
  encryptionKMSID: vault
  imageFeatures: layering,deep-flatten,exclusive-lock,object-map,fast-diff
  imageFormat: "2"
  pool: rbd
  radosnamespace: share-0123
VolumeSnapshotClass/ceph-rbd:
  csi.storage.k8s.io/snapshotter-secret-name: ceph-client-provisioner-share-0123
