apiVersion: v1
data:
  dropped: |-
    fe_45556f66
    fe_938dc648
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/managed-by: doris-operator
    quartet.dev/component: guard
    quartet.dev/owner: 3a4d14d14924aa1f0291
  name: db-dcr-guard
