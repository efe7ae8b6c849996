# Gives the Etcd "demo" a quorum again after it has lost most of its volumes. The operator stops the
# old members, starts anew from the newest survivor or backup, and adds the other members back. The
# last writes may be lost; the task says which revision it has kept.
#
#   kubectl apply -f recover-quorum.yaml
#   kubectl wait etcdopstask/recover-demo --for=condition=Ready
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata:
  name: recover-demo
spec:
  etcdName: demo
  config:
    recoverQuorum: {}
