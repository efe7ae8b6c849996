---
apiVersion: v1
automountServiceAccountToken: true
kind: ServiceAccount
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-service-account
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: db
    quartet.dev/component: service-account
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db
  namespace: blue
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-network-policy
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-members
    app.kubernetes.io/part-of: db
    quartet.dev/component: network-policy
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-members
  namespace: blue
spec:
  ingress:
  - ports:
    - port: 3379
      protocol: TCP
  - ports:
    - port: 3380
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: etcd-statefulset
          app.kubernetes.io/managed-by: etcd-druid
          app.kubernetes.io/part-of: db
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: etcd-druid
      podSelector:
        matchLabels:
          app.kubernetes.io/name: etcd-druid
    ports:
    - port: 3395
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  policyTypes:
  - Ingress
---
apiVersion: v1
data:
  agent.yaml: |
    client:
      port: 3379
      tls: true
    credentials:
      ca: /var/etcd/ssl/etcd-ca/ca.crt
      cert: /var/etcd/ssl/etcd-client-tls/tls.crt
      key: /var/etcd/ssl/etcd-client-tls/tls.key
      serverCert: /var/etcd/ssl/etcd-server-tls/tls.crt
    domain: db-peer.blue.svc
    namePrefix: east
    peer:
      extraURLs:
        east-db-0:
        - https://db-0.example.invalid:3380
      port: 3380
      tls: true
    reportPort: 3395
  etcd.conf.yaml: |
    auto-compaction-mode: revision
    auto-compaction-retention: "500"
    backend-bbolt-freelist-type: array
    client-transport-security:
      cert-file: /var/etcd/ssl/etcd-server-tls/tls.crt
      client-cert-auth: true
      key-file: /var/etcd/ssl/etcd-server-tls/tls.key
      trusted-ca-file: /var/etcd/ssl/etcd-ca/ca.crt
    enable-grpc-gateway: false
    metrics: extensive
    peer-transport-security:
      cert-file: /var/etcd/ssl/etcd-peer-server-tls/tls.crt
      client-cert-auth: true
      key-file: /var/etcd/ssl/etcd-peer-server-tls/tls.key
      skip-client-san-verification: true
      trusted-ca-file: /var/etcd/ssl/etcd-peer-ca/ca.crt
    quota-backend-bytes: 2147483648
    snapshot-count: 10000
kind: ConfigMap
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-configmap
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-config
    app.kubernetes.io/part-of: db
    quartet.dev/component: configmap
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-config
  namespace: blue
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: db
    quartet.dev/component: statefulset
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db
  namespace: blue
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: Parallel
  replicas: 5
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  serviceName: db-peer
  template:
    metadata:
      annotations:
        checksum/etcd-configmap: 2e2b2d64fc5a440cf30063dd3d84fae442dc3eebdbb4b842368784bcb8220e14
        config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
        config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
        config.linkerd.io/proxy-enable-native-sidecar: "true"
        etcd.quartet.dev/defaults: "1"
        etcd.quartet.dev/image: example.invalid/etcd:v3.7.1
        kubectl.kubernetes.io/default-container: etcd
        owner: platform
        sidecar.istio.io/nativeSidecar: "true"
      labels:
        app.kubernetes.io/component: etcd-statefulset
        app.kubernetes.io/managed-by: etcd-druid
        app.kubernetes.io/name: db
        app.kubernetes.io/part-of: db
        team: blue
    spec:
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
        - name: GOGC
          value: "50"
        image: example.invalid/etcd:v3.7.1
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
        - containerPort: 3379
          name: client
          protocol: TCP
        - containerPort: 3380
          name: server
          protocol: TCP
        - containerPort: 3395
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
          limits:
            memory: 4Gi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - DAC_OVERRIDE
            - FOWNER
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
        - mountPath: /extra
          name: extra
      enableServiceLinks: false
      hostAliases:
      - hostnames:
        - db-local
        ip: 127.0.0.1
      initContainers:
      - command:
        - /etcd-agent
        - install
        - --config-checksum
        - 2e2b2d64fc5a440cf30063dd3d84fae442dc3eebdbb4b842368784bcb8220e14
        image: example.invalid/agent:1
        imagePullPolicy: IfNotPresent
        name: install-agent
        resources:
          requests:
            cpu: 10m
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
      priorityClassName: high
      securityContext:
        fsGroup: 0
        runAsGroup: 0
        runAsNonRoot: false
        runAsUser: 0
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: db
      tolerations:
      - key: database
        operator: Exists
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
      volumes:
      - configMap:
          name: db-config
        name: etcd-config-file
      - emptyDir: {}
        name: etcd-agent-run
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.annotations['etcd.quartet.dev/order']
            path: order.json
        name: etcd-agent-order
      - name: etcd-ca
        secret:
          defaultMode: 288
          items:
          - key: bundle.crt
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
          secretName: peer-ca
      - name: etcd-peer-server-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: peer
      - emptyDir: {}
        name: extra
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
          storage: 25Gi
      storageClassName: fast
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-pdb
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db
    app.kubernetes.io/part-of: db
    quartet.dev/component: pod-disruption-budget
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db
  namespace: blue
spec:
  minAvailable: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    note: a
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-client-service
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-client
    app.kubernetes.io/part-of: db
    exposed: "yes"
    quartet.dev/component: client-service
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-client
  namespace: blue
spec:
  ports:
  - name: client
    port: 3379
    protocol: TCP
    targetPort: client
  - name: server
    port: 3380
    protocol: TCP
    targetPort: server
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: db
  trafficDistribution: PreferClose
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-peer-service
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-peer
    app.kubernetes.io/part-of: db
    quartet.dev/component: peer-service
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-peer
  namespace: blue
spec:
  clusterIP: None
  ports:
  - name: peer
    port: 3380
    protocol: TCP
    targetPort: server
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: db
  type: ClusterIP
