apiVersion: v1
data:
  ea0807b2-f4dc-4a00-8f35-e3404df66f4f: '{"namespace":"team","name":"shop","nodes":2,"address":"the
    name shop in ap-northeast-2","claim":"wish","generation":1,"stall":"AwaitingApproval"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T01:15:25Z"
  name: cluster-claim-reservations
  namespace: operator-9ssrx
  uid: dd2569c1-a447-42db-b643-083f4b32c9cf
