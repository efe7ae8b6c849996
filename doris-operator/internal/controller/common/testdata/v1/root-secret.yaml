apiVersion: v1
data:
  passwords.json: WyJzZWNvbmRcInBhc3N3b3JkIiwiZmlyc3QtcGFzc3dvcmQiXQ==
kind: Secret
metadata:
  labels:
    app.kubernetes.io/managed-by: doris-operator
    quartet.dev/component: root-secret
    quartet.dev/owner: 3a4d14d14924aa1f0291
  name: db-dcr-root
type: Opaque
