---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: storageclaims.ocs.openshift.io
spec:
  group: ocs.openshift.io
  names:
    kind: StorageClaim
    listKind: StorageClaimList
    plural: storageclaims
    singular: storageclaim
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: StorageType
      type: string
    - jsonPath: .spec.storageProfile
      name: StorageProfile
      type: string
    - jsonPath: .spec.storageClient
      name: StorageClientName
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: StorageClaim asks a provider for storage of one type, and becomes
          a StorageClass of the same name.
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
            description: StorageClaimSpec describes the storage. It cannot be changed,
              because volumes depend on all of its fields.
            properties:
              encryptionMethod:
                description: The ID of an entry in the ConfigMap ceph-csi-kms-config,
                  with which volumes are encrypted.
                maxLength: 253
                type: string
              storageClient:
                default: ""
                description: The name of the StorageClient. If it is empty, the claim
                  uses the only client, or else the default one.
                maxLength: 253
                type: string
              storageProfile:
                description: The provider's pool to use. If it is empty, the provider
                  uses its default pool.
                maxLength: 253
                type: string
              type:
                description: 'The type of storage: block or sharedfile.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be block or sharedfile
                  rule: self.lowerAscii() in ["block", "sharedfile"]
            required:
            - type
            type: object
            x-kubernetes-validations:
            - message: a claim cannot change; make another
              rule: '[self.type, self.storageClient, self.?encryptionMethod.orValue(""),
                self.?storageProfile.orValue("")] == [oldSelf.type, oldSelf.storageClient,
                oldSelf.?encryptionMethod.orValue(""), oldSelf.?storageProfile.orValue("")]'
            - fieldPath: .encryptionMethod
              message: only block storage can be encrypted
              rule: self.?encryptionMethod.orValue("") == "" || self.type.lowerAscii()
                == "block"
          status:
            default: {}
            description: StorageClaimStatus is the observed state of a claim.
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
              location:
                description: What the CSI driver needs to find the claim's volumes.
                properties:
                  kernelMountOptions:
                    description: The options with which the kernel mounts file volumes.
                    type: string
                  monitors:
                    description: The addresses of Ceph's monitors.
                    items:
                      type: string
                    type: array
                  nodeSecretName:
                    description: The Secret with which nodes mount volumes.
                    type: string
                  radosNamespace:
                    description: The RADOS namespace with the images. For a file system,
                      it has the driver's journal.
                    type: string
                  secretName:
                    description: The Secret with which the driver detaches volumes.
                    type: string
                  subvolumeGroup:
                    description: The CephFS subvolume group with the volumes.
                    type: string
                required:
                - monitors
                type: object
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
                description: A summary of the conditions. It stays Ready during an
                  outage of the provider, which volumes do not need.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec
          message: is missing; give at least type
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
