---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop
  namespace: team
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
      - 192.168.0.0/16
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    name: shop-control-plane
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AWSCluster
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop
  namespace: team
spec:
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
  region: ap-northeast-2
  sshKeyName: ""
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-master-d9ab3631
  namespace: team
spec:
  template:
    spec:
      iamInstanceProfile: control-plane.cluster-api-provider-aws.sigs.k8s.io
      imageLookupOrg: "123456789012"
      instanceType: t3.medium
      rootVolume:
        size: 20
      sshKeyName: ""
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-worker-a724b72d
  namespace: team
spec:
  template:
    spec:
      iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
      imageLookupOrg: "123456789012"
      instanceType: t3.medium
      rootVolume:
        size: 20
      sshKeyName: ""
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-md-0-f87d018a
  namespace: team
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
          - name: cloud-provider
            value: external
          name: '{{ ds.meta_data.local_hostname }}'
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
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
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: cloud-provider
          value: external
        name: '{{ ds.meta_data.local_hostname }}'
    joinConfiguration:
      nodeRegistration:
        kubeletExtraArgs:
        - name: cloud-provider
          value: external
        name: '{{ ds.meta_data.local_hostname }}'
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: shop-master-d9ab3631
  replicas: 1
  rollout:
    before:
      certificatesExpiryDays: 30
  version: v1.33.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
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
          name: shop-md-0-f87d018a
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: shop-worker-a724b72d
      version: v1.33.0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  annotations:
    quartet.dev/owner: ClusterManager.cluster.tmax.io/team/shop
  labels:
    app.kubernetes.io/managed-by: cluster-claim-operator
    claims.quartet.dev/cluster-id: 2b2cc0354b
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
    claims.quartet.dev/cluster-id: 2b2cc0354b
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
    claims.quartet.dev/cluster-id: 2b2cc0354b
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
    claims.quartet.dev/cluster-id: 2b2cc0354b
    cluster.x-k8s.io/cluster-name: shop
    quartet.dev/component: cluster-api
    quartet.dev/owner: 277c9e3a1173b80c11c2
  name: shop-add-ons
  namespace: team
spec:
  clusterSelector:
    matchLabels:
      claims.quartet.dev/cluster-id: 2b2cc0354b
  resources:
  - kind: ConfigMap
    name: shop-add-on-cni
  strategy: Reconcile
