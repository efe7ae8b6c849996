---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clustermanagers.cluster.tmax.io
spec:
  group: cluster.tmax.io
  names:
    kind: ClusterManager
    listKind: ClusterManagerList
    plural: clustermanagers
    shortNames:
    - clm
    singular: clustermanager
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.provider
      name: Provider
      type: string
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .spec.masterNum
      name: Masters
      type: integer
    - jsonPath: .spec.workerNum
      name: Workers
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterManager represents a cluster that has been approved. Claims create and change it. Deleting it deletes the
          cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          awsSpec:
            description: AWS holds the settings of a cluster on EC2.
            properties:
              masterDiskSize:
                description: The disk size of each master in GB, at least 8. The default
                  is 20.
                format: int32
                type: integer
              masterType:
                description: The instance type of the masters. The default is t3.medium.
                type: string
              region:
                description: The region. The default is ap-northeast-2.
                type: string
              sshKey:
                description: The name of an EC2 key pair. Without it, the machines
                  have no SSH key.
                type: string
              workerDiskSize:
                description: The disk size of each worker in GB, at least 8. The default
                  is 20.
                format: int32
                type: integer
              workerType:
                description: The instance type of the workers. The default is t3.medium.
                type: string
            type: object
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Shape holds the settings that clusters of every provider
              have.
            properties:
              masterNum:
                description: How many control-plane machines, or replicas of a hosted
                  control plane. It must be odd.
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
              provider:
                description: AWS, vSphere or Hosted. A hosted control plane runs as
                  pods, and the owner's machines join it.
                type: string
              version:
                description: The Kubernetes version, such as v1.34.3.
                type: string
              workerNum:
                default: 0
                description: 'How many workers to create: at least 1, and 0 for Hosted.'
                format: int32
                maximum: 2147483647
                minimum: -2147483648
                type: integer
            required:
            - masterNum
            - provider
            - version
            type: object
          status:
            default: {}
            description: ManagerStatus is the observed state of the cluster.
            properties:
              applicationLink:
                type: string
              argoReady:
                type: boolean
              authClientReady:
                type: boolean
              conditions:
                description: Reconciling means that a change is under way, and Stalled
                  that a person has to act.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              controlPlaneEndpoint:
                description: The API server's URL.
                type: string
              controlPlaneReady:
                description: True while at least one master is ready.
                type: boolean
              gatewayReady:
                type: boolean
              gatewayReadyMigration:
                type: boolean
              masterNum:
                description: The number of masters after the last completed change.
                format: int32
                type: integer
              masterRun:
                description: The number of ready masters.
                format: int32
                type: integer
              nodeInfo:
                items:
                  description: NodeSystemInfo is a set of ids/uuids to uniquely identify
                    the node.
                  properties:
                    architecture:
                      description: The Architecture reported by the node
                      type: string
                    bootID:
                      description: Boot ID reported by the node.
                      type: string
                    containerRuntimeVersion:
                      description: ContainerRuntime Version reported by the node through
                        runtime remote API (e.g. containerd://1.4.2).
                      type: string
                    kernelVersion:
                      description: Kernel Version reported by the node from 'uname
                        -r' (e.g. 3.16.0-0.bpo.4-amd64).
                      type: string
                    kubeProxyVersion:
                      description: 'Deprecated: KubeProxy Version reported by the
                        node.'
                      type: string
                    kubeletVersion:
                      description: Kubelet Version reported by the node.
                      type: string
                    machineID:
                      description: |-
                        MachineID reported by the node. For unique machine identification
                        in the cluster this field is preferred. Learn more from man(5)
                        machine-id: http://man7.org/linux/man-pages/man5/machine-id.5.html
                      type: string
                    operatingSystem:
                      description: The Operating System reported by the node
                      type: string
                    osImage:
                      description: OS Image reported by the node from /etc/os-release
                        (e.g. Debian GNU/Linux 7 (wheezy)).
                      type: string
                    runningInUserNamespace:
                      description: Whether the node is running in a user namespace.
                      type: boolean
                    swap:
                      description: Swap Info reported by the node.
                      properties:
                        capacity:
                          description: Total amount of swap memory in bytes.
                          format: int64
                          type: integer
                      type: object
                    systemUUID:
                      description: |-
                        SystemUUID reported by the node. For unique machine identification
                        MachineID is preferred. This field is specific to Red Hat hosts
                        https://access.redhat.com/documentation/en-us/red_hat_subscription_management/1/html/rhsm/uuid
                      type: string
                  required:
                  - architecture
                  - bootID
                  - containerRuntimeVersion
                  - kernelVersion
                  - kubeProxyVersion
                  - kubeletVersion
                  - machineID
                  - operatingSystem
                  - osImage
                  - systemUUID
                  type: object
                type: array
              observedGeneration:
                default: -1
                description: The metadata.generation that this status describes; -1
                  until the operator has seen the resource.
                format: int64
                type: integer
              openSearchReady:
                type: boolean
              pendingSteps:
                description: The operator's steps that are not done, in order, each
                  with what it waits for.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              phase:
                description: Processing, Ready, Scaling, Upgrading or Deleting.
                type: string
              prometheusReady:
                type: boolean
              provider:
                type: string
              ready:
                description: True while the cluster is available and matches its spec.
                type: boolean
              traefikReady:
                type: boolean
              version:
                description: The Kubernetes version after the last completed change.
                type: string
              workerNum:
                description: The number of workers after the last completed change.
                format: int32
                type: integer
              workerRun:
                description: The number of ready workers.
                format: int32
                type: integer
            type: object
          vsphereSpec:
            description: VSphere holds the settings of a cluster on vSphere. The sizes
              apply to both masters and workers.
            properties:
              podCidr:
                description: The pod network. The default is 10.0.0.0/16.
                type: string
              vcenterCpuNum:
                description: The number of CPUs of each machine, at least 2. The default
                  is 2.
                format: int32
                type: integer
              vcenterDataCenter:
                description: The data center of the machines.
                type: string
              vcenterDataStore:
                description: The datastore of the machines.
                type: string
              vcenterDiskSize:
                description: The disk size of each machine in GiB, at least 20. The
                  default is 20.
                format: int32
                type: integer
              vcenterFolder:
                description: The folder of the machines. The default is vm.
                type: string
              vcenterId:
                description: Unsupported. The administrator provides the credentials
                  for vCenter.
                type: string
              vcenterIp:
                description: The address of a vCenter that the administrator has allowed.
                type: string
              vcenterKcpIp:
                description: A free IPv4 address for the API server.
                type: string
              vcenterMemSize:
                description: The memory of each machine in MiB, at least 2048. The
                  default is 4096.
                format: int32
                type: integer
              vcenterNetwork:
                description: The network of the machines. The default is "VM Network".
                type: string
              vcenterPassword:
                description: Unsupported. The administrator provides the credentials
                  for vCenter.
                type: string
              vcenterResourcePool:
                description: The resource pool of the machines.
                type: string
              vcenterTemplate:
                description: The VM image. It must contain the cluster's version of
                  Kubernetes.
                type: string
              vcenterThumbprint:
                description: The SHA-1 or SHA-256 thumbprint of the vCenter's certificate.
                  It is needed only if the administrator has set none.
                type: string
              vmPassword:
                description: The root password for the machines' consoles. Without
                  it, root has no password. It is stored encrypted.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
