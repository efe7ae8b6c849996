---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterclaims.claim.tmax.io
spec:
  group: claim.tmax.io
  names:
    kind: ClusterClaim
    listKind: ClusterClaimList
    plural: clusterclaims
    shortNames:
    - cc
    singular: clusterclaim
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .metadata.annotations.creator
      name: Requester
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterClaim requests a cluster. Once it has been carried out, it cannot change, and it stays as the record of the
          approval.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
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
            description: ClaimSpec describes the requested cluster. The operator writes
              defaults to the ClusterManager, and never here.
            properties:
              clusterName:
                description: 'The ClusterManager''s name: up to 47 lower-case letters,
                  digits and hyphens.'
                type: string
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
              providerAwsSpec:
                description: The settings for the provider AWS.
                properties:
                  masterDiskSize:
                    description: The disk size of each master in GB, at least 8. The
                      default is 20.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  masterType:
                    description: The instance type of the masters. The default is
                      t3.medium.
                    type: string
                  region:
                    description: The region. The default is ap-northeast-2.
                    type: string
                  sshKey:
                    description: The name of an EC2 key pair. Without it, the machines
                      have no SSH key.
                    type: string
                  workerDiskSize:
                    description: The disk size of each worker in GB, at least 8. The
                      default is 20.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  workerType:
                    description: The instance type of the workers. The default is
                      t3.medium.
                    type: string
                type: object
              providerVsphereSpec:
                description: The settings for the provider vSphere.
                properties:
                  podCidr:
                    description: The pod network. The default is 10.0.0.0/16.
                    type: string
                  vcenterCpuNum:
                    description: The number of CPUs of each machine, at least 2. The
                      default is 2.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  vcenterDataCenter:
                    description: The data center of the machines.
                    type: string
                  vcenterDataStore:
                    description: The datastore of the machines.
                    type: string
                  vcenterDiskSize:
                    description: The disk size of each machine in GiB, at least 20.
                      The default is 20.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  vcenterFolder:
                    description: The folder of the machines. The default is vm.
                    type: string
                  vcenterId:
                    description: Unsupported. The administrator provides the credentials
                      for vCenter.
                    type: string
                  vcenterIp:
                    description: The address of a vCenter that the administrator has
                      allowed.
                    type: string
                  vcenterKcpIp:
                    description: A free IPv4 address for the API server.
                    type: string
                  vcenterMemSize:
                    description: The memory of each machine in MiB, at least 2048.
                      The default is 4096.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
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
                    description: The VM image. It must contain the cluster's version
                      of Kubernetes.
                    type: string
                  vcenterThumbprint:
                    description: The SHA-1 or SHA-256 thumbprint of the vCenter's
                      certificate. It is needed only if the administrator has set
                      none.
                    type: string
                  vmPassword:
                    description: The root password for the machines' consoles. Without
                      it, root has no password. It is stored encrypted.
                    type: string
                type: object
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
            - clusterName
            - masterNum
            - provider
            - version
            type: object
          status:
            default: {}
            description: ClaimStatus is the state of a claim and of its approval.
            properties:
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
              decision:
                description: Who approved or rejected the claim. The admission webhook
                  sets it, and ignores a value that a user sends.
                properties:
                  by:
                    description: The authenticated user who decided.
                    type: string
                  phase:
                    description: Approved or Rejected.
                    enum:
                    - Awaiting
                    - Admitted
                    - Approved
                    - Rejected
                    - Error
                    - ClusterDeleted
                    - Cluster Deleted
                    type: string
                  reason:
                    description: The reason that the user gave.
                    type: string
                  seal:
                    description: The signature which shows that the admission webhook
                      wrote this decision.
                    type: string
                  time:
                    description: When the user decided.
                    format: date-time
                    type: string
                required:
                - by
                - phase
                - seal
                - time
                type: object
              message:
                description: What the claim waits for.
                type: string
              observedGeneration:
                default: -1
                description: The metadata.generation that this status describes; -1
                  until the operator has seen the resource.
                format: int64
                type: integer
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
                description: Phase is the state of a claim's approval. An approver
                  sets it to Approved or Rejected.
                enum:
                - Awaiting
                - Admitted
                - Approved
                - Rejected
                - Error
                - ClusterDeleted
                - Cluster Deleted
                type: string
              reason:
                description: Why the claim is in this phase, from the approver or
                  from the operator.
                maxLength: 4096
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
