apiVersion: v1
data:
  key: YSBrZXkgZm9yIHRlc3Rz
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:15:27Z"
  name: cluster-claim-seal
  namespace: operator-9ssrx
  uid: 1ed33ba6-c6b4-466e-b640-0b9f06da56be
type: Opaque
