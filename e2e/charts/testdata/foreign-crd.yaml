# An Etcd CRD that something other than the chart has installed.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcds.druid.gardener.cloud
spec:
  group: druid.gardener.cloud
  names: {kind: Etcd, plural: etcds}
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
