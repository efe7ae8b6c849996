apiVersion: v1
data:
  password: c2Vjb25kInBhc3N3b3Jk
  username: cm9vdA==
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: doris-operator
    quartet.dev/component: login
    quartet.dev/owner: 3a4d14d14924aa1f0291
  name: db-dcr-auth
type: kubernetes.io/basic-auth
