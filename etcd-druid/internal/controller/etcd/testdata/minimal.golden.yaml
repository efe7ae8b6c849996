---
apiVersion: v1
data:
  ca.crt: ""
  tls.crt: null
  tls.key: null
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-certificate
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-peer-tls
    app.kubernetes.io/part-of: db
    quartet.dev/component: secrets
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-peer-tls
  namespace: blue
type: kubernetes.io/tls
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
  - from:
    - podSelector: {}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: etcd-druid
      podSelector:
        matchLabels:
          app.kubernetes.io/name: etcd-druid
    ports:
    - port: 2379
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: etcd-statefulset
          app.kubernetes.io/managed-by: etcd-druid
          app.kubernetes.io/part-of: db
    ports:
    - port: 2380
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
    - port: 9095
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
      port: 2379
    domain: db-peer.blue.svc
    keepVersion: true
    peer:
      port: 2380
      tls: true
    reportPort: 9095
  etcd.conf.yaml: |
    auto-compaction-mode: periodic
    auto-compaction-retention: 30m
    backend-bbolt-freelist-type: array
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
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  serviceName: db-peer
  template:
    metadata:
      annotations:
        checksum/etcd-configmap: a5904fbfd3b3bdc8950ce63a4b14309db7973cf8de3442309b5dbf68b2988b88
        config.alpha.linkerd.io/proxy-enable-native-sidecar: "true"
        config.beta.linkerd.io/proxy-enable-native-sidecar: "true"
        config.linkerd.io/proxy-enable-native-sidecar: "true"
        etcd.quartet.dev/defaults: "1"
        etcd.quartet.dev/image: example.invalid/etcd:v3.6.1
        etcd.quartet.dev/issued-peer: db-peer-tls
        kubectl.kubernetes.io/default-container: etcd
        sidecar.istio.io/nativeSidecar: "true"
      labels:
        app.kubernetes.io/component: etcd-statefulset
        app.kubernetes.io/managed-by: etcd-druid
        app.kubernetes.io/name: db
        app.kubernetes.io/part-of: db
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: etcd-statefulset
                  app.kubernetes.io/managed-by: etcd-druid
                  app.kubernetes.io/part-of: db
              topologyKey: kubernetes.io/hostname
            weight: 100
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: etcd-statefulset
                  app.kubernetes.io/managed-by: etcd-druid
                  app.kubernetes.io/part-of: db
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
          name: db
        - mountPath: /var/etcd/run
          name: etcd-agent-run
        - mountPath: /var/etcd/order
          name: etcd-agent-order
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-peer-ca
          name: etcd-peer-ca
          readOnly: true
        - mountPath: /var/etcd/ssl/etcd-peer-server-tls
          name: etcd-peer-server-tls
          readOnly: true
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
        - a5904fbfd3b3bdc8950ce63a4b14309db7973cf8de3442309b5dbf68b2988b88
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
      serviceAccountName: db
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
      - name: etcd-peer-ca
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          secretName: db-peer-tls
      - name: etcd-peer-server-tls
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: db-peer-tls
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      name: db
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
  minAvailable: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: etcd-statefulset
      app.kubernetes.io/managed-by: etcd-druid
      app.kubernetes.io/part-of: db
  unhealthyPodEvictionPolicy: IfHealthyBudget
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    quartet.dev/owner: Etcd.druid.gardener.cloud/blue/db
  labels:
    app.kubernetes.io/component: etcd-client-service
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/name: db-client
    app.kubernetes.io/part-of: db
    quartet.dev/component: client-service
    quartet.dev/owner: 4fa3114a39c3ddab83f8
  name: db-client
  namespace: blue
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
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: db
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
    port: 2380
    protocol: TCP
    targetPort: server
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: etcd-statefulset
    app.kubernetes.io/managed-by: etcd-druid
    app.kubernetes.io/part-of: db
  type: ClusterIP
