# The simulator's hub, which every simulated Doris pod calls.
apiVersion: v1
kind: Namespace
metadata: {name: doris-simulator}
---
apiVersion: v1
kind: Service
metadata: {name: hub, namespace: doris-simulator}
spec:
  selector: {app: hub}
  ports: [{port: 7000}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hub, namespace: doris-simulator}
spec:
  selector: {matchLabels: {app: hub}}
  template:
    metadata: {labels: {app: hub}}
    spec:
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
      containers:
        - name: hub
          image: example.invalid/doris-simulator:1
          command: [/hub]
          # A pod that requests nothing gets almost no time on a busy node, and every probe waits for this one.
          resources: {requests: {cpu: 150m}}
