# A cluster with continuous backup. It needs a bucket, and this Secret:
#
#   kubectl create secret generic backup-credentials --from-literal=region=eu-west-1 \
#     --from-literal=accessKeyID=... --from-literal=secretAccessKey=...
#   kubectl apply -f etcd-backup.yaml
#   kubectl wait etcd/backed-up --for=condition=BackupReady
#
# If the store already holds backups, and all volumes are empty, the cluster starts from those.
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: backed-up
spec:
  replicas: 3
  storageCapacity: 1Gi
  backup:
    store:
      provider: S3
      container: etcd-backups
      # One for each cluster.
      prefix: team-blue/backed-up
      secretRef:
        name: backup-credentials
      # For a store that is not Amazon's:
      # endpointOverride: https://s3.example:9000
    # The most that is lost if every volume goes at once.
    deltaSnapshotPeriod: 20s
    # Any moment of the last two days can be restored, and one state a day for a week. The default is 24h.
    deltaSnapshotRetentionPeriod: 48h
