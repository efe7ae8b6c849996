---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: storageshares.storage.quartet.dev
spec:
  group: storage.quartet.dev
  names:
    kind: StorageShare
    listKind: StorageShareList
    plural: storageshares
    shortNames:
    - share
    singular: storageshare
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.consumer
      name: Consumer
      type: string
    - jsonPath: .spec.claim
      name: Claim
      type: string
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .status.used
      name: Used
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          StorageShare is the RBD namespace or subvolume group of one claim, and its keys. Deleting it ends the
          client's access, and keeps the data.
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
            description: StorageShareSpec describes the claim that a share is for,
              and the share's desired state.
            properties:
              claim:
                description: The StorageClaim's name in the client cluster.
                maxLength: 253
                type: string
              consumer:
                description: The StorageConsumer's name.
                maxLength: 253
                type: string
              encryptionMethod:
                description: The encryption method in the client's StorageClass. The
                  encryption keys stay in the client cluster.
                maxLength: 253
                type: string
              fileSystem:
                description: The CephFS file system. If it is empty, the share is
                  block storage.
                maxLength: 128
                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                type: string
              keyGeneration:
                description: |-
                  Raise it by one to get new keys. The keys of the previous generation stay valid, for volumes that are mounted.
                  Older keys are revoked, and their connections are ended.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              pool:
                description: The Ceph pool that holds the images, or the contents
                  of the files.
                maxLength: 128
                pattern: ^[A-Za-z0-9_][A-Za-z0-9_.-]*$
                type: string
              state:
                description: Granted gives the client keys. Revoked removes them,
                  and keeps the data. Purged erases the data.
                enum:
                - Granted
                - Revoked
                - Purged
                type: string
              tenant:
                description: The StorageConsumer's spec.tenant.
                maxLength: 16
                type: string
            required:
            - claim
            - consumer
            - pool
            - state
            - tenant
            type: object
            x-kubernetes-validations:
            - fieldPath: .state
              message: revoke a share before purging it
              rule: self.state != 'Purged' || oldSelf.state != 'Granted'
            - fieldPath: .state
              message: a purge cannot be called off
              rule: oldSelf.state != 'Purged' || self.state == 'Purged'
            - message: only state and keyGeneration can change
              rule: '[self.consumer, self.tenant, self.claim, self.pool, self.?fileSystem.orValue(""),
                self.?encryptionMethod.orValue("")] == [oldSelf.consumer, oldSelf.tenant,
                oldSelf.claim, oldSelf.pool, oldSelf.?fileSystem.orValue(""), oldSelf.?encryptionMethod.orValue("")]'
          status:
            default: {}
            description: StorageShareStatus is the observed state of a share.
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
              provisioned:
                anyOf:
                - type: integer
                - type: string
                description: The sum of its volumes' sizes.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              used:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  How much data it holds, snapshots included, rounded up to whole MiB. The condition Measured says whether this
                  is current.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              volumes:
                description: How many volumes it has, without their snapshots.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: metadata.name is also a name in Ceph, and must be share- and 20
            hexadecimal digits
          rule: self.metadata.name.matches('^share-[0-9a-f]{20}$')
    served: true
    storage: true
    subresources:
      status: {}
