apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata: {name: lake}
spec:
  enableDecommission: true
  adminUser: {name: ops, password: sample}
  metaService:
    image: apache/doris:ms-3.0.3
    fdb: {address: "fdb:sample@fdb:4501"}
  feSpec:
    image: apache/doris:fe-3.0.3
    replicas: 3
    electionNumber: 3
    persistentVolumes:
      - persistentVolumeClaimSpec: {resources: {requests: {storage: 100Gi}}}
  computeGroups:
    - {uniqueId: queries, image: "apache/doris:be-3.0.3", replicas: 3}
    - uniqueId: night_loads
      image: apache/doris:be-3.0.3
      configMaps: [{name: compute}]
      persistentVolume:
        persistentVolumeClaimSpec: {resources: {requests: {storage: 200Gi}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: compute}
data:
  be.conf: |
    file_cache_path = [{"path":"/cache","total_size":107374182400}]
