apiVersion: cluster.tmax.io/v1alpha1
kind: ClusterManager
metadata:
  annotations:
    claims.quartet.dev/decision: '{"claim":"wish","uid":"401c9420-8c99-4c7d-b163-e87bbed43608","requester":"alice","approver":"bob","time":"2026-12-31T01:15:22Z","updates":[{"claim":"newer","uid":"bc6ec042-1634-408c-be79-926404950881","requester":"alice","approver":"bob","time":"2026-12-31T01:15:24Z"}],"seal":"+G5alJgbKCvmjIB547FZHPAxlP25HYOu7RQfijiHEtY"}'
    claims.quartet.dev/stages: '{"controlPlane":{"version":"v1.34.0","image":"newer"},"rest":{"version":"v1.33.0","image":"image"}}'
    creator: alice
    owner: alice
  creationTimestamp: "2026-12-31T01:15:23Z"
  finalizers:
  - clustermanager.cluster.tmax.io/finalizer
  generation: 2
  labels:
    clustermanager.cluster.tmax.io/clc-name: wish
    clustermanager.cluster.tmax.io/cluster-type: created
  name: shop
  namespace: team
  uid: 7b4286b5-f34e-42ad-8c38-b763115ff8ad
spec:
  masterNum: 1
  provider: vSphere
  version: v1.34.0
  workerNum: 1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: waiting for the KubeadmControlPlane to have 1 ready machines with v1.34.0
    observedGeneration: 2
    reason: MachinesChanging
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: waiting for the KubeadmControlPlane to have 1 ready machines with v1.34.0
    observedGeneration: 2
    reason: MachinesChanging
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-31T01:15:23Z"
    message: ""
    observedGeneration: 2
    reason: NotStalled
    status: "False"
    type: Stalled
  - lastTransitionTime: "2026-12-31T01:15:23Z"
    message: every field that is set takes effect
    observedGeneration: 2
    reason: AllSupported
    status: "True"
    type: FieldsSupported
  - lastTransitionTime: "2026-12-31T01:15:23Z"
    message: the administrator has named no add-ons. Nodes stay unready until the
      cluster has a CNI and a cloud controller
    observedGeneration: 2
    reason: NoneConfigured
    status: "False"
    type: AddOns
  controlPlaneReady: true
  masterNum: 1
  masterRun: 1
  observedGeneration: 2
  pendingSteps:
  - lastTransitionTime: "2026-12-31T01:15:24Z"
    message: waiting for the KubeadmControlPlane to have 1 ready machines with v1.34.0
    reason: MachinesChanging
    status: Unknown
    type: cluster
  phase: Upgrading
  provider: vSphere
  version: v1.33.0
  workerNum: 1
  workerRun: 1
vsphereSpec:
  podCidr: 10.0.0.0/16
  vcenterCpuNum: 2
  vcenterDiskSize: 20
  vcenterFolder: vm
  vcenterIp: vcenter.test
  vcenterKcpIp: 192.0.2.9
  vcenterMemSize: 4096
  vcenterNetwork: VM Network
  vcenterTemplate: newer
  vcenterThumbprint: AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB:AB
  vmPassword: a <sample> & password
