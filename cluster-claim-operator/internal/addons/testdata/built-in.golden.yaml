---
apiVersion: v1
data:
  kubeconfig: |
    apiVersion: v1
    clusters:
    - cluster:
        certificate-authority-data: dGhlIENB
        server: https://nodes.test:30001
      name: ""
    kind: Config
kind: ConfigMap
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: cluster-info
  namespace: kube-public
---
apiVersion: v1
data:
  ClusterConfiguration: |
    apiVersion: kubeadm.k8s.io/v1beta4
    controlPlaneEndpoint: nodes.test:30001
    kind: ClusterConfiguration
    kubernetesVersion: v1.34.3
    networking:
      dnsDomain: cluster.local
      podSubnet: 10.120.0.0/16
      serviceSubnet: 10.121.0.0/16
kind: ConfigMap
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: kubeadm-config
  namespace: kube-system
---
apiVersion: v1
data:
  kubelet: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    authentication:
      anonymous:
        enabled: false
      webhook:
        enabled: true
      x509:
        clientCAFile: /etc/kubernetes/pki/ca.crt
    authorization:
      mode: Webhook
    cgroupDriver: systemd
    clusterDNS:
    - 10.121.0.10
    clusterDomain: cluster.local
    healthzBindAddress: 127.0.0.1
    healthzPort: 10248
    kind: KubeletConfiguration
    rotateCertificates: true
    staticPodPath: /etc/kubernetes/manifests
kind: ConfigMap
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: kubelet-config
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:request-node-certificates
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-bootstrapper
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:bootstrappers:kubeadm:default-node-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:approve-new-nodes
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:nodeclient
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:bootstrappers:kubeadm:default-node-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:renew-node-certificates
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:selfnodeclient
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:call-kubelets
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:kubelet-api-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: kube-apiserver-kubelet-client
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:read-cluster-info
  namespace: kube-public
rules:
- apiGroups:
  - ""
  resourceNames:
  - cluster-info
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:read-cluster-info
  namespace: kube-public
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: quartet:read-cluster-info
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:anonymous
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:read-node-settings
  namespace: kube-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - kubeadm-config
  - kubelet-config
  - kube-proxy
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:read-node-settings
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: quartet:read-node-settings
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:bootstrappers:kubeadm:default-node-token
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:check-node-names
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:check-node-names
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: quartet:check-node-names
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: system:bootstrappers:kubeadm:default-node-token
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.1
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    endpointslice.kubernetes.io/managed-by: cluster-claim-operator
    kubernetes.io/service-name: kubernetes
  name: kubernetes
  namespace: default
ports:
- name: https
  port: 30001
  protocol: TCP
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: kube-proxy
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:kube-proxy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-proxier
subjects:
- kind: ServiceAccount
  name: kube-proxy
  namespace: kube-system
---
apiVersion: v1
data:
  config.conf: |
    apiVersion: kubeproxy.config.k8s.io/v1alpha1
    clientConnection:
      kubeconfig: /var/lib/kube-proxy/kubeconfig.conf
    clusterCIDR: 10.120.0.0/16
    conntrack:
      maxPerCore: 0
    kind: KubeProxyConfiguration
    mode: iptables
  kubeconfig.conf: |
    apiVersion: v1
    clusters:
    - cluster:
        certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        server: https://nodes.test:30001
      name: hosted
    contexts:
    - context:
        cluster: hosted
        user: hosted
      name: hosted
    current-context: hosted
    kind: Config
    users:
    - name: hosted
      user:
        tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
kind: ConfigMap
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: kube-proxy
  namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    k8s-app: kube-proxy
  name: kube-proxy
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kube-proxy
  template:
    metadata:
      annotations:
        claims.quartet.dev/settings: d6b82534b6e98820
      labels:
        k8s-app: kube-proxy
    spec:
      containers:
      - command:
        - kube-proxy
        - --config=/var/lib/kube-proxy/config.conf
        - --hostname-override=$(NODE_NAME)
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        image: registry.k8s.io/kube-proxy:v1.34.3
        name: kube-proxy
        resources:
          requests:
            cpu: 20m
            memory: 32Mi
        securityContext:
          privileged: true
        volumeMounts:
        - mountPath: /var/lib/kube-proxy
          name: kube-proxy
        - mountPath: /run/xtables.lock
          name: iptables-lock
        - mountPath: /lib/modules
          name: kernel-modules
          readOnly: true
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      serviceAccountName: kube-proxy
      tolerations:
      - operator: Exists
      volumes:
      - configMap:
          name: kube-proxy
        name: kube-proxy
      - hostPath:
          path: /run/xtables.lock
          type: FileOrCreate
        name: iptables-lock
      - hostPath:
          path: /lib/modules
        name: kernel-modules
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:coredns
rules:
- apiGroups:
  - ""
  resources:
  - services
  - endpoints
  - pods
  - namespaces
  verbs:
  - list
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:coredns
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: quartet:coredns
subjects:
- kind: ServiceAccount
  name: coredns
  namespace: kube-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: coredns
  namespace: kube-system
---
apiVersion: v1
data:
  Corefile: |
    .:53 {
        kubernetes cluster.local in-addr.arpa ip6.arpa {
            fallthrough in-addr.arpa ip6.arpa
            pods insecure
        }
        forward . /etc/resolv.conf
        cache 30
        loadbalance
        loop
        reload
        errors
        health :8080
        ready :8181
    }
kind: ConfigMap
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: coredns
  namespace: kube-system
---
apiVersion: v1
kind: Service
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    k8s-app: kube-dns
  name: kube-dns
  namespace: kube-system
spec:
  clusterIP: 10.121.0.10
  ports:
  - name: dns
    port: 53
    protocol: UDP
  - name: dns-tcp
    port: 53
    protocol: TCP
  selector:
    k8s-app: kube-dns
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    k8s-app: kube-dns
  name: coredns
  namespace: kube-system
spec:
  replicas: 2
  selector:
    matchLabels:
      k8s-app: kube-dns
  template:
    metadata:
      labels:
        k8s-app: kube-dns
    spec:
      containers:
      - args:
        - -conf
        - /etc/coredns/Corefile
        image: registry.k8s.io/coredns/coredns:v1.12.1
        livenessProbe:
          failureThreshold: 9
          httpGet:
            path: /health
            port: 8080
          timeoutSeconds: 5
        name: coredns
        readinessProbe:
          httpGet:
            path: /ready
            port: 8181
          periodSeconds: 3
          timeoutSeconds: 5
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
        - mountPath: /etc/coredns
          name: coredns
          readOnly: true
      dnsPolicy: Default
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
      serviceAccountName: coredns
      topologySpreadConstraints:
      - labelSelector:
          matchLabels:
            k8s-app: kube-dns
        maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
      volumes:
      - configMap:
          name: coredns
        name: coredns
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:konnectivity-server
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - create
  - update
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:konnectivity-server
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: quartet:konnectivity-server
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:konnectivity-server
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:konnectivity-agent
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:konnectivity-agent
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: quartet:konnectivity-agent
subjects:
- kind: ServiceAccount
  name: konnectivity-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: quartet:konnectivity-server
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:konnectivity-server
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
  name: konnectivity-agent
  namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    k8s-app: konnectivity-kubelet-agent
  name: konnectivity-kubelet-agent
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: konnectivity-kubelet-agent
  template:
    metadata:
      annotations:
        claims.quartet.dev/settings: 56d66c4982cee7c9
      labels:
        k8s-app: konnectivity-kubelet-agent
    spec:
      containers:
      - args:
        - --proxy-server-host=nodes.test
        - --proxy-server-port=30002
        - --ca-cert=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        - --service-account-token-path=/var/run/secrets/konnectivity/token
        - --count-server-leases
        - --health-server-port=8093
        - --keepalive-time=45s
        - --agent-identifiers=ipv4=$(NODE_IP)
        - --health-server-host=127.0.0.1
        command:
        - /proxy-agent
        env:
        - name: KUBERNETES_SERVICE_HOST
          value: nodes.test
        - name: KUBERNETES_SERVICE_PORT
          value: "30001"
        - name: NODE_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.hostIP
        image: registry.k8s.io/kas-network-proxy/proxy-agent:v0.37.3
        livenessProbe:
          failureThreshold: 9
          httpGet:
            host: 127.0.0.1
            path: /healthz
            port: 8093
          timeoutSeconds: 5
        name: konnectivity-agent
        readinessProbe:
          httpGet:
            host: 127.0.0.1
            path: /readyz
            port: 8093
          periodSeconds: 3
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 65532
        volumeMounts:
        - mountPath: /var/run/secrets/konnectivity
          name: token
          readOnly: true
      dnsPolicy: Default
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      serviceAccountName: konnectivity-agent
      tolerations:
      - operator: Exists
      volumes:
      - name: token
        projected:
          sources:
          - serviceAccountToken:
              audience: system:konnectivity-server
              path: token
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    claims.quartet.dev/add-on: "true"
    k8s-app: konnectivity-agent
  name: konnectivity-agent
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: konnectivity-agent
  template:
    metadata:
      annotations:
        claims.quartet.dev/settings: 56d66c4982cee7c9
      labels:
        k8s-app: konnectivity-agent
    spec:
      containers:
      - args:
        - --proxy-server-host=nodes.test
        - --proxy-server-port=30002
        - --ca-cert=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        - --service-account-token-path=/var/run/secrets/konnectivity/token
        - --count-server-leases
        - --health-server-port=8093
        - --keepalive-time=45s
        - --agent-identifiers=default-route=true
        command:
        - /proxy-agent
        env:
        - name: KUBERNETES_SERVICE_HOST
          value: nodes.test
        - name: KUBERNETES_SERVICE_PORT
          value: "30001"
        image: registry.k8s.io/kas-network-proxy/proxy-agent:v0.37.3
        livenessProbe:
          failureThreshold: 9
          httpGet:
            path: /healthz
            port: 8093
          timeoutSeconds: 5
        name: konnectivity-agent
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8093
          periodSeconds: 3
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 65532
        volumeMounts:
        - mountPath: /var/run/secrets/konnectivity
          name: token
          readOnly: true
      dnsPolicy: Default
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      serviceAccountName: konnectivity-agent
      tolerations:
      - operator: Exists
      volumes:
      - name: token
        projected:
          sources:
          - serviceAccountToken:
              audience: system:konnectivity-server
              path: token
