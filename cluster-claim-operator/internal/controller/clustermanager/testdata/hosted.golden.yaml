---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    linkerd.io/inject: disabled
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 3d11acd73b
    istio-injection: disabled
    pod-security.kubernetes.io/enforce: restricted
    quartet.dev/component: namespace
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: hosted-3d11acd73b
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: namespace
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-apiserver
  namespace: hosted-3d11acd73b
spec:
  ports:
  - name: https
    port: 6443
  - name: konnectivity
    port: 8132
  selector:
    app: kube-apiserver
  type: ClusterIP
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: namespace
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-apiserver
  namespace: hosted-3d11acd73b
spec:
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector: {}
  podSelector:
    matchLabels:
      app: kube-apiserver
  policyTypes:
  - Egress
---
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: namespace
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: etcd
  namespace: hosted-3d11acd73b
spec:
  certificates:
    client: true
    peer: true
  etcd:
    quota: 2Gi
  replicas: 1
  storageCapacity: 8Gi
---
apiVersion: v1
data:
  keys.json: sha256:ce97693af7d84776
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: hosted-3d11acd73b-keyring
  namespace: operator
---
apiVersion: v1
data:
  ca.crt: sha256:348e6c42b614aff6
  kubeconfig: sha256:8a127fc090b0b85c
  serving.crt: sha256:a9dc16a7a3875d17
  serving.key: sha256:a9dc16a7a3875d17
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: konnectivity-server
  namespace: hosted-3d11acd73b
---
apiVersion: v1
data:
  ca.crt: sha256:348e6c42b614aff6
  egress.yaml: sha256:16eec01ca4621d42
  kubelet.crt: sha256:2344941819bd14ba
  kubelet.key: sha256:7c11f30036a2bc04
  proxy-ca.crt: sha256:51e80ef9bc17e7c4
  proxy.crt: sha256:834af50c8e6e428a
  proxy.key: sha256:10c811ad1e02698e
  serving.crt: sha256:e20cffab6be9e85a
  serving.key: sha256:cf85832a13a606d8
  tokens.key: sha256:846660fd9e43d4d0
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-apiserver
  namespace: hosted-3d11acd73b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-apiserver
  namespace: hosted-3d11acd73b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: kube-apiserver
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        claims.quartet.dev/revision: e7926d9eab656a56
      labels:
        app: kube-apiserver
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --etcd-servers=https://etcd-client.hosted-3d11acd73b.svc:2379
        - --etcd-cafile=/etcd/ca.crt
        - --etcd-certfile=/etcd/tls.crt
        - --etcd-keyfile=/etcd/tls.key
        - --client-ca-file=/keys/ca.crt
        - --tls-cert-file=/keys/serving.crt
        - --tls-private-key-file=/keys/serving.key
        - --service-account-issuer=https://kubernetes.default.svc.cluster.local
        - --service-account-key-file=/keys/tokens.key
        - --service-account-signing-key-file=/keys/tokens.key
        - --service-cluster-ip-range=10.96.0.0/16
        - --advertise-address=$(POD_IP)
        - --endpoint-reconciler-type=none
        - --shutdown-delay-duration=5s
        - --authorization-mode=Node,RBAC
        - --enable-admission-plugins=NodeRestriction
        - --enable-bootstrap-token-auth
        - --allow-privileged
        - --kubelet-client-certificate=/keys/kubelet.crt
        - --kubelet-client-key=/keys/kubelet.key
        - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
        - --egress-selector-config-file=/keys/egress.yaml
        - --proxy-client-cert-file=/keys/proxy.crt
        - --proxy-client-key-file=/keys/proxy.key
        - --requestheader-client-ca-file=/keys/proxy-ca.crt
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-username-headers=X-Remote-User
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        command:
        - kube-apiserver
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: registry.k8s.io/kube-apiserver:v1.33.0
        livenessProbe:
          failureThreshold: 15
          httpGet:
            path: /livez?exclude=etcd
            port: 6443
            scheme: HTTPS
          periodSeconds: 20
          timeoutSeconds: 10
        name: kube-apiserver
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 6443
            scheme: HTTPS
          periodSeconds: 3
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 50m
            memory: 384Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /etcd
          name: etcd
          readOnly: true
        - mountPath: /keys
          name: keys
          readOnly: true
        - mountPath: /tunnel
          name: tunnel
      enableServiceLinks: false
      initContainers:
      - args:
        - --mode=grpc
        - --uds-name=/tunnel/socket
        - --server-port=0
        - --agent-port=8132
        - --health-port=8092
        - --cluster-cert=/keys/serving.crt
        - --cluster-key=/keys/serving.key
        - --kubeconfig=/keys/kubeconfig
        - --agent-namespace=kube-system
        - --agent-service-account=konnectivity-agent
        - --authentication-audience=system:konnectivity-server
        - --enable-lease-controller
        - --proxy-strategies=destHost,defaultRoute
        - --keepalive-time=30s
        command:
        - /proxy-server
        image: registry.k8s.io/kas-network-proxy/proxy-server:v0.37.3
        livenessProbe:
          failureThreshold: 15
          httpGet:
            path: /healthz
            port: 8092
            scheme: HTTP
          periodSeconds: 20
          timeoutSeconds: 10
        name: konnectivity-server
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        restartPolicy: Always
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /keys
          name: tunnel-keys
          readOnly: true
        - mountPath: /tunnel
          name: tunnel
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: kube-apiserver
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - name: etcd
        secret:
          secretName: etcd-client-tls
      - name: keys
        secret:
          secretName: kube-apiserver
      - name: tunnel-keys
        secret:
          secretName: konnectivity-server
      - emptyDir: {}
        name: tunnel
---
apiVersion: v1
data:
  ca.crt: sha256:348e6c42b614aff6
  kubeconfig: sha256:e72e6a69598fd6c9
  signer.crt: sha256:348e6c42b614aff6
  signer.key: sha256:cfbdfa555018a732
  tokens.key: sha256:846660fd9e43d4d0
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-controller-manager
  namespace: hosted-3d11acd73b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-controller-manager
  namespace: hosted-3d11acd73b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: kube-controller-manager
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        claims.quartet.dev/revision: 144ee145690503df
      labels:
        app: kube-controller-manager
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --kubeconfig=/keys/kubeconfig
        - --authentication-kubeconfig=/keys/kubeconfig
        - --authorization-kubeconfig=/keys/kubeconfig
        - --authentication-tolerate-lookup-failure
        - --leader-elect
        - --root-ca-file=/keys/ca.crt
        - --service-account-private-key-file=/keys/tokens.key
        - --use-service-account-credentials
        - --cluster-signing-cert-file=/keys/signer.crt
        - --cluster-signing-key-file=/keys/signer.key
        - --controllers=*,bootstrapsigner,tokencleaner
        - --allocate-node-cidrs
        - --cluster-cidr=10.244.0.0/16
        - --service-cluster-ip-range=10.96.0.0/16
        - --flex-volume-plugin-dir=/keys
        command:
        - kube-controller-manager
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: registry.k8s.io/kube-controller-manager:v1.33.0
        livenessProbe:
          failureThreshold: 15
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          periodSeconds: 20
          timeoutSeconds: 10
        name: kube-controller-manager
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          periodSeconds: 3
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /keys
          name: keys
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: kube-controller-manager
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - name: keys
        secret:
          secretName: kube-controller-manager
---
apiVersion: v1
data:
  ca.crt: sha256:348e6c42b614aff6
  kubeconfig: sha256:17c61b255d57da64
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-scheduler
  namespace: hosted-3d11acd73b
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    quartet.dev/component: control-plane
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: kube-scheduler
  namespace: hosted-3d11acd73b
spec:
  replicas: 1
  selector:
    matchLabels:
      app: kube-scheduler
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        claims.quartet.dev/revision: b5a681feccae1e50
      labels:
        app: kube-scheduler
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --kubeconfig=/keys/kubeconfig
        - --authentication-kubeconfig=/keys/kubeconfig
        - --authorization-kubeconfig=/keys/kubeconfig
        - --authentication-tolerate-lookup-failure
        - --leader-elect
        command:
        - kube-scheduler
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: registry.k8s.io/kube-scheduler:v1.33.0
        livenessProbe:
          failureThreshold: 15
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          periodSeconds: 20
          timeoutSeconds: 10
        name: kube-scheduler
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10259
            scheme: HTTPS
          periodSeconds: 3
          timeoutSeconds: 10
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /keys
          name: keys
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            app: kube-scheduler
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - name: keys
        secret:
          secretName: kube-scheduler
