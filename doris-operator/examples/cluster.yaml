# Three FEs and four BEs, with their data on volumes. Add requests and limits for production.
# Root's password is in the Secret warehouse-dcr-root-password.
apiVersion: doris.selectdb.com/v1
kind: DorisCluster
metadata:
  name: warehouse
spec:
  feSpec:
    image: apache/doris:fe-2.1.8
    replicas: 3
    persistentVolumes:
      - name: meta
        persistentVolumeClaimSpec:
          resources: {requests: {storage: 20Gi}}
  beSpec:
    image: apache/doris:be-2.1.8
    replicas: 4
    # The nodes must then have vm.max_map_count=2000000 and no swap. Without this, a privileged container sees to it.
    skipDefaultSystemInit: true
    persistentVolumes:
      - name: storage
        persistentVolumeClaimSpec:
          resources: {requests: {storage: 100Gi}}
