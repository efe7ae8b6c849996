apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata: {name: db, namespace: blue}
spec:
  replicas: 3
