---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterupdateclaims.claim.tmax.io
spec:
  group: claim.tmax.io
  names:
    kind: ClusterUpdateClaim
    listKind: ClusterUpdateClaimList
    plural: clusterupdateclaims
    shortNames:
    - cuc
    singular: clusterupdateclaim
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
          ClusterUpdateClaim requests a change to a cluster. It applies to the cluster's current generation. If the cluster
          changes first, the claim fails, and you create a new one.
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
            description: UpdateSpec describes the requested change. A field that is
              omitted keeps its current value.
            properties:
              clusterName:
                description: The name of the ClusterManager to change, in the same
                  namespace.
                type: string
              updateSettings:
                description: |-
                  Gives the cluster the administrator's current settings, which may replace every machine or pod. A new version
                  does that too.
                type: boolean
              updatedMasterNum:
                description: The new number of masters. It must be odd.
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
              updatedVcenterTemplate:
                description: The new VM image. On vSphere, it must change whenever
                  the version does.
                type: string
              updatedVersion:
                description: |-
                  The new Kubernetes version: a later patch, or the next minor version. After an upgrade that never started, it can
                  also be the previous version.
                type: string
              updatedWorkerNum:
                description: The new number of workers.
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
            required:
            - clusterName
            type: object
          status:
            default: {}
            description: UpdateStatus is the state of an update claim and of its approval.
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
              currentMasterNum:
                description: The number of masters that the cluster had when the claim
                  was written.
                format: int32
                type: integer
              currentWorkerNum:
                description: The number of workers that the cluster had when the claim
                  was written.
                format: int32
                type: integer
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
        type: object
    served: true
    storage: true
    subresources:
      status: {}
