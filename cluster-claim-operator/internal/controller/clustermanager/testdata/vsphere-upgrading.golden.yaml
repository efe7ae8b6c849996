---
apiVersion: v1
data:
  base64: sha256:67788cc4fb0c1a57
kind: Secret
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-root-password
  namespace: team
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop
  namespace: team
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 10.0.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: shop-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: VSphereCluster
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereCluster
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop
  namespace: team
spec:
  controlPlaneEndpoint:
    host: 192.0.2.9
    port: 6443
  server: vcenter.test
  thumbprint: AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-master-9148407e
  namespace: team
spec:
  template:
    spec:
      cloneMode: fullClone
      diskGiB: 20
      folder: vm
      memoryMiB: 4096
      network:
        devices:
        - dhcp4: true
          networkName: VM Network
      numCPUs: 2
      server: vcenter.test
      template: newer
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: VSphereMachineTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-worker-9148407e
  namespace: team
spec:
  template:
    spec:
      cloneMode: fullClone
      diskGiB: 20
      folder: vm
      memoryMiB: 4096
      network:
        devices:
        - dhcp4: true
          networkName: VM Network
      numCPUs: 2
      server: vcenter.test
      template: newer
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-md-0-2f922d9d
  namespace: team
spec:
  template:
    spec:
      files:
      - contentFrom:
          secret:
            key: base64
            name: shop-root-password
        encoding: base64
        path: /run/root-password
        permissions: "0600"
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - name: cloud-provider
            value: external
          name: '{{ local_hostname }}'
      preKubeadmCommands:
      - hostnamectl set-hostname "{{ ds.meta_data.hostname }}"
      - echo "127.0.0.1 {{ ds.meta_data.hostname }} {{ local_hostname }}" >>/etc/hosts
      - p=$(cat /run/root-password; echo x) && usermod -p "$(openssl passwd -6 --
        "${p%x}")" root; rm -f /run/root-password
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-control-plane
  namespace: team
spec:
  kubeadmConfigSpec:
    clusterConfiguration:
      controllerManager:
        extraArgs:
        - name: cloud-provider
          value: external
    files:
    - contentFrom:
        secret:
          key: base64
          name: shop-root-password
      encoding: base64
      path: /run/root-password
      permissions: "0600"
    - content: 127.0.0.1 localhost kubernetes
      path: /etc/kube-vip.hosts
      permissions: "0644"
    - content: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: kube-vip
          namespace: kube-system
        spec:
          containers:
          - args:
            - manager
            env:
            - name: address
              value: 192.0.2.9
            - name: cp_enable
              value: "true"
            - name: cp_namespace
              value: kube-system
            - name: port
              value: "6443"
            - name: svc_election
              value: "true"
            - name: svc_enable
              value: "true"
            - name: vip_arp
              value: "true"
            - name: vip_cidr
              value: "32"
            - name: vip_leaderelection
              value: "true"
            image: ghcr.io/kube-vip/kube-vip:v0.6.4
            name: kube-vip
            securityContext:
              capabilities:
                add:
                - NET_ADMIN
                - NET_RAW
            volumeMounts:
            - mountPath: /etc/kubernetes/admin.conf
              name: kubeconfig
            - mountPath: /etc/hosts
              name: hosts
          hostNetwork: true
          volumes:
          - hostPath:
              path: /etc/kubernetes/admin.conf
            name: kubeconfig
          - hostPath:
              path: /etc/kube-vip.hosts
              type: File
            name: hosts
      path: /etc/kubernetes/manifests/kube-vip.yaml
      permissions: "0644"
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: cloud-provider
          value: external
        name: '{{ local_hostname }}'
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: cloud-provider
          value: external
        name: '{{ local_hostname }}'
    postKubeadmCommands:
    - 'if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i ''s#path: /etc/kubernetes/super-admin.conf#path:
      /etc/kubernetes/admin.conf#'' /etc/kubernetes/manifests/kube-vip.yaml; fi'
    preKubeadmCommands:
    - hostnamectl set-hostname "{{ ds.meta_data.hostname }}"
    - echo "127.0.0.1 {{ ds.meta_data.hostname }} {{ local_hostname }}" >>/etc/hosts
    - p=$(cat /run/root-password; echo x) && usermod -p "$(openssl passwd -6 -- "${p%x}")"
      root; rm -f /run/root-password
    - 'if [ -f /run/kubeadm/kubeadm.yaml ]; then sed -i ''s#path: /etc/kubernetes/admin.conf#path:
      /etc/kubernetes/super-admin.conf#'' /etc/kubernetes/manifests/kube-vip.yaml;
      fi'
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: shop-master-9148407e
  replicas: 1
  rollout:
    before:
      certificatesExpiryDays: 30
  version: v1.34.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-md-0
  namespace: team
spec:
  clusterName: shop
  replicas: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
      cluster.x-k8s.io/deployment-name: shop-md-0
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: shop
        cluster.x-k8s.io/deployment-name: shop-md-0
    spec:
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: shop-md-0-2f922d9d
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: VSphereMachineTemplate
        name: shop-worker-9148407e
      version: v1.34.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-control-plane
  namespace: team
spec:
  checks:
    nodeStartupTimeoutSeconds: 1800
    unhealthyNodeConditions:
    - status: Unknown
      timeoutSeconds: 600
      type: Ready
    - status: "False"
      timeoutSeconds: 1800
      type: Ready
  clusterName: shop
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/control-plane: ""
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-md-0
  namespace: team
spec:
  checks:
    nodeStartupTimeoutSeconds: 1800
    unhealthyNodeConditions:
    - status: Unknown
      timeoutSeconds: 600
      type: Ready
    - status: "False"
      timeoutSeconds: 1800
      type: Ready
  clusterName: shop
  remediation:
    triggerIf:
      unhealthyLessThanOrEqualTo: 1
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
      cluster.x-k8s.io/deployment-name: shop-md-0
---
apiVersion: v1
data:
  cni.yaml: '{}'
kind: ConfigMap
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-add-on-cni
  namespace: team
---
apiVersion: addons.cluster.x-k8s.io/v1beta2
kind: ClusterResourceSet
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: e487b83717
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-add-ons
  namespace: team
spec:
  clusterSelector:
    matchLabels:
      claims.quartet.dev/cluster-id: e487b83717
  resources:
  - kind: ConfigMap
    name: shop-add-on-cni
  strategy: Reconcile
