# Takes the Etcd "backed-up" back to a moment before a mistake. It serves until the backup has been
# fetched and verified, so a time that the backup does not reach costs nothing.
#
#   etcd-druid plan -f restore.yaml
#   kubectl apply -f restore.yaml
#   kubectl wait etcdopstask/undo-the-delete --for=condition=Ready
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata:
  name: undo-the-delete
spec:
  etcdName: backed-up
  config:
    restore:
      # Or toRevision: 12345
      toTime: "2026-03-01T14:05:00Z"
