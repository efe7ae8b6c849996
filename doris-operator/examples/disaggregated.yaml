# Compute and storage apart. It needs a FoundationDBCluster, here one called fdb, whose operator writes the
# ConfigMap. Once it is Ready, give it an object store with CREATE STORAGE VAULT. Root's password is in the Secret
# lake-ddc-root-password.
apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata:
  name: lake
spec:
  metaService:
    image: apache/doris:ms-3.0.3
    fdb:
      configMapNamespaceName: {name: fdb-config}
  feSpec:
    image: apache/doris:fe-3.0.3
    replicas: 3
    electionNumber: 3
    persistentVolumes:
      - persistentVolumeClaimSpec:
          resources: {requests: {storage: 100Gi}}
  computeGroups:
    # Each node gets default claims for its cache and its group-commit log.
    - uniqueId: queries
      image: apache/doris:be-3.0.3
      replicas: 3
    - uniqueId: loads
      image: apache/doris:be-3.0.3
      # More room for the log, where asynchronous group commit keeps rows until they are in the object store.
      persistentVolumes:
        - mountPaths: [/opt/apache-doris/be/storage]
          persistentVolumeClaimSpec:
            resources: {requests: {storage: 50Gi}}
