children:
- apiVersion: quota.openshift.io/v1
  kind: ClusterResourceQuota
  metadata:
    name: storage-client-fb54f3c5992b96d001bb16e8e92d968d-resourceqouta
  spec:
    quota:
      hard:
        requests.storage: 5Gi
    selector:
      labels:
        matchExpressions:
        - key: storage.quartet.dev/no-quota
          operator: DoesNotExist
defaultClaims:
  shop-ceph-rbd: block
  shop-cephfs: sharedfile
