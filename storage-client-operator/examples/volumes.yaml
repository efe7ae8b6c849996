# A volume of each class that the client "central" gets. A block volume is for one node at a time.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: disk
spec:
  storageClassName: central-ceph-rbd
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shared-files
spec:
  storageClassName: central-cephfs
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
