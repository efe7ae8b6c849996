# The yardstick for start-up time: three members with volumes and a readiness probe, and no operator.
apiVersion: v1
kind: Service
metadata: {name: plain}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: plain}
  ports: [{name: peer, port: 2380}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: plain}
spec:
  replicas: 3
  serviceName: plain
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: plain}
  template:
    metadata:
      labels: {app: plain}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: etcd
          image: gcr.io/etcd-development/etcd:v3.6.17
          command:
            - /usr/local/bin/etcd
            - --name=$(POD)
            - --data-dir=/data/etcd
            - --listen-client-urls=http://0.0.0.0:2379
            - --listen-peer-urls=http://0.0.0.0:2380
            - --advertise-client-urls=http://$(POD).plain:2379
            - --initial-advertise-peer-urls=http://$(POD).plain:2380
            - --initial-cluster=plain-0=http://plain-0.plain:2380,plain-1=http://plain-1.plain:2380,plain-2=http://plain-2.plain:2380
          env:
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          readinessProbe:
            httpGet: {path: /readyz, port: 2379}
            periodSeconds: 2 # as for a member of an Etcd
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
