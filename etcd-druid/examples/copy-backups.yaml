# Moves a cluster's backups from S3 to Google Cloud Storage. Once the task has succeeded, a new Etcd
# whose spec.backup.store is the target starts from them.
#
#   kubectl create secret generic old-store --from-literal=region=eu-west-1 \
#     --from-literal=accessKeyID=... --from-literal=secretAccessKey=...
#   kubectl create secret generic new-store --from-file=serviceaccount.json
#   kubectl apply -f copy-backups.yaml
#   kubectl wait --for=condition=Succeeded etcdcopybackupstask/move --timeout=1h
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdCopyBackupsTask
metadata:
  name: move
spec:
  sourceStore:
    provider: S3
    container: old-backups
    prefix: production/etcd
    secretRef:
      name: old-store
  # The bucket must exist, and hold nothing below this prefix but an earlier copy.
  targetStore:
    provider: GCS
    container: new-backups
    prefix: production/etcd
    secretRef:
      name: new-store
  # The three newest full snapshots, with their deltas.
  maxBackups: 3
  # Begin once an EtcdOpsTask with isFinal has taken the old cluster's last snapshot, or after half an hour.
  waitForFinalSnapshot:
    enabled: true
    timeout: 30m
