---
apiVersion: v1
data:
  ca.crt: ""
  tls.crt: null
  tls.key: null
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-certificate
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main-peer-tls
    app.kubernetes.io/part-of: main
    quartet.dev/component: secrets
    quartet.dev/owner: 159580485df3525f570c
  name: main-peer-tls
  namespace: team
type: kubernetes.io/tls
---
apiVersion: v1
automountServiceAccountToken: true
kind: ServiceAccount
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-service-account
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main
    app.kubernetes.io/part-of: main
    quartet.dev/component: service-account
    quartet.dev/owner: 159580485df3525f570c
  name: main
  namespace: team
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-network-policy
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main-members
    app.kubernetes.io/part-of: main
    quartet.dev/component: network-policy
    quartet.dev/owner: 159580485df3525f570c
  name: main-members
  namespace: team
spec:
  ingress:
  - ports:
    - port: 2379
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: etcd-statefulset
          app.kubernetes.io/managed-by: etcd-druid
          app.kubernetes.io/part-of: main
    ports:
    - port: 2380
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: etcd-statefulset
          app.kubernetes.io/managed-by: etcd-druid
          app.kubernetes.io/part-of: main
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: etcd-druid
      podSelector:
        matchLabels:
          app.kubernetes.io/name: etcd-druid
    ports:
    - port: 9095
      protocol: TCP
  - ports:
    - port: 8080
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: main
  policyTypes:
  - Ingress
---
apiVersion: v1
data:
  agent.yaml: |
    backup:
      certFile: /var/etcd/ssl/backup-restore-server-tls/tls.crt
      compression: gzip
      credentialsDir: /var/etcd-store/etcd-backup
      deltaLimit: 104857600
      deltaPeriod: 20000000000
      fullAfterEvents: 500000
      fullSchedule: 0 */6 * * *
      fullTimeout: 900000000000
      keyFile: /var/etcd/ssl/backup-restore-server-tls/tls.key
      leaderPeriod: 5000000000
      leaderTimeout: 5000000000
      owner: team/main
      port: 8080
      quota: 5726273536
      retention:
        deltas: 172800000000000
        exponential: true
        limit: 7
        period: 60000000000
      store:
        container: backups
        prefix: team/main
        provider: S3
    client:
      port: 2379
      tls: true
    credentials:
      ca: /var/etcd/ssl/etcd-ca/ca.crt
      cert: /var/etcd/ssl/etcd-client-tls/tls.crt
      key: /var/etcd/ssl/etcd-client-tls/tls.key
      serverCert: /var/etcd/ssl/etcd-server-tls/tls.crt
    domain: main-peer.team.svc
    keepVersion: true
    peer:
      port: 2380
      tls: true
    reportPort: 9095
  etcd.conf.yaml: |
    auto-compaction-mode: periodic
    auto-compaction-retention: 30m
    backend-bbolt-freelist-type: array
    client-transport-security:
      cert-file: /var/etcd/ssl/etcd-server-tls/tls.crt
      client-cert-auth: true
      key-file: /var/etcd/ssl/etcd-server-tls/tls.key
      trusted-ca-file: /var/etcd/ssl/etcd-ca/ca.crt
    enable-grpc-gateway: false
    metrics: basic
    peer-transport-security:
      cert-file: /var/etcd/ssl/etcd-peer-server-tls/tls.crt
      client-cert-auth: true
      key-file: /var/etcd/ssl/etcd-peer-server-tls/tls.key
      skip-client-san-verification: true
      trusted-ca-file: /var/etcd/ssl/etcd-peer-ca/ca.crt
    quota-backend-bytes: 5726273536
    snapshot-count: 10000
kind: ConfigMap
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-configmap
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main-config
    app.kubernetes.io/part-of: main
    quartet.dev/component: configmap
    quartet.dev/owner: 159580485df3525f570c
  name: main-config
  namespace: team
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main
    app.kubernetes.io/part-of: main
    quartet.dev/component: statefulset
    quartet.dev/owner: 159580485df3525f570c
  name: main
  namespace: team
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: main
  serviceName: main-peer
  template:
    metadata:
      annotations:
        checksum/etcd-configmap: 9c91e87c24bcb7da28a6d7993e8c8d4082a595884debfa0370a51c8d2d760d42
        config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
        config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
        config.linkerd.io/proxy-enable-native-sidecar: "true"
        etcd.quartet.dev/defaults: "1"
        etcd.quartet.dev/image: example.invalid/etcd:v3.6.1
        etcd.quartet.dev/issued-peer: main-peer-tls
        kubectl.kubernetes.io/default-container: etcd
        sidecar.istio.io/nativeSidecar: "true"
      labels:
        app.kubernetes.io/component: etcd-statefulset
        app.kubernetes.io/managed-by: etcd-druid
        app.kubernetes.io/name: main
        app.kubernetes.io/part-of: main
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: etcd-statefulset
                  app.kubernetes.io/managed-by: etcd-druid
                  app.kubernetes.io/part-of: main
              topologyKey: kubernetes.io/hostname
            weight: 100
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: etcd-statefulset
                  app.kubernetes.io/managed-by: etcd-druid
                  app.kubernetes.io/part-of: main
              topologyKey: topology.kubernetes.io/zone
            weight: 50
      containers:
      - command:
        - /var/etcd/run/etcd-agent
        - run
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: POD_UID
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.uid
        image: example.invalid/etcd:v3.6.1
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /livez
            port: agent
          periodSeconds: 10
          timeoutSeconds: 2
        name: etcd
        ports:
        - containerPort: 2379
          name: client
          protocol: TCP
        - containerPort: 2380
          name: server
          protocol: TCP
        - containerPort: 9095
          name: agent
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: agent
          periodSeconds: 2
          timeoutSeconds: 2
        resources:
          requests:
            cpu: 50m
            memory: 1365Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /var/etcd/data
          name: main
        - mountPath: /var/etcd/run
          name: etcd-agent-run
        - mountPath: /var/etcd/order
          name: etcd-agent-order
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-ca
          name: etcd-ca
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-server-tls
          name: etcd-server-tls
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-client-tls
          name: etcd-client-tls
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-peer-ca
          name: etcd-peer-ca
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-peer-server-tls
          name: etcd-peer-server-tls
          readOnly: true
      - command:
        - /etcd-agent
        - backup
        env:
        - name: HTTPS_PROXY
          value: http://proxy:3128
        - name: TMPDIR
          value: /var/etcd/run
        image: example.invalid/agent:1
        imagePullPolicy: IfNotPresent
        name: backup-restore
        ports:
        - containerPort: 8080
          name: backuprestore
          protocol: TCP
        resources:
          requests:
            cpu: 50m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /var/etcd/data
          name: main
        - mountPath: /var/etcd/run
          name: etcd-agent-run
        - mountPath: /var/etcd/order
          name: etcd-agent-order
          readOnly: true
        - mountPath: /var/etcd-store/etcd-backup
          name: etcd-backup
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-ca
          name: etcd-ca
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-server-tls
          name: etcd-server-tls
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-client-tls
          name: etcd-client-tls
          readOnly: true
        - mountPath: /var/etcd/ssl/backup-restore-server-tls
          name: backup-restore-server-tls
          readOnly: true
      enableServiceLinks: false
      hostAliases:
      - hostnames:
        - main-local
        ip: 127.0.0.1
      initContainers:
      - command:
        - /etcd-agent
        - install
        - --config-checksum
        - 9c91e87c24bcb7da28a6d7993e8c8d4082a595884debfa0370a51c8d2d760d42
        image: example.invalid/agent:1
        imagePullPolicy: IfNotPresent
        name: install-agent
        resources:
          requests:
            cpu: 50m
            memory: 1365Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /var/etcd/config
          name: etcd-config-file
          readOnly: true
        - mountPath: /var/etcd/run
          name: etcd-agent-run
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: main
      volumes:
      - configMap:
          name: main-config
        name: etcd-config-file
      - emptyDir: {}
        name: etcd-agent-run
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['etcd.quartet.dev/order']
            path: order.json
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['etcd.quartet.dev/backup-request']
            path: backup-request.json
        name: etcd-agent-order
      - name: etcd-ca
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          secretName: ca
      - name: etcd-server-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: server
      - name: etcd-client-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: client
      - name: etcd-peer-ca
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          secretName: main-peer-tls
      - name: etcd-peer-server-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: main-peer-tls
      - name: backup-restore-server-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: metrics
      - name: etcd-backup
        secret:
          defaultMode: 288
          optional: true
          secretName: s3
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      name: main
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 16Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-pdb
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main
    app.kubernetes.io/part-of: main
    quartet.dev/component: pod-disruption-budget
    quartet.dev/owner: 159580485df3525f570c
  name: main
  namespace: team
spec:
  minAvailable: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: main
  unhealthyPodEvictionPolicy: IfHealthyBudget
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-client-service
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main-client
    app.kubernetes.io/part-of: main
    quartet.dev/component: client-service
    quartet.dev/owner: 159580485df3525f570c
  name: main-client
  namespace: team
spec:
  ports:
  - name: client
    port: 2379
    protocol: TCP
    targetPort: client
  - name: server
    port: 2380
    protocol: TCP
    targetPort: server
  - name: backuprestore
    port: 8080
    protocol: TCP
    targetPort: backuprestore
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: main
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/team/main
  labels:
    app.kubernetes.io/component: etcd-peer-service
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: main-peer
    app.kubernetes.io/part-of: main
    quartet.dev/component: peer-service
    quartet.dev/owner: 159580485df3525f570c
  name: main-peer
  namespace: team
spec:
  clusterIP: None
  ports:
  - name: peer
    port: 2380
    protocol: TCP
    targetPort: server
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: main
  type: ClusterIP
