# A three-member etcd, which survives the loss of any one member.
#
#   kubectl apply -f etcd.yaml
#   kubectl wait etcd/demo --for=condition=Ready
#   kubectl exec demo-0 -c etcd -- etcdctl put greeting hello
#
# Clients in the same namespace reach it at http://demo-client:2379.
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  name: demo
spec:
  replicas: 3
  # For each member. It can grow later, but never shrink. The database may take a third of it.
  storageCapacity: 1Gi
