---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterclaimpolicies.claims.quartet.dev
spec:
  group: claims.quartet.dev
  names:
    kind: ClusterClaimPolicy
    listKind: ClusterClaimPolicyList
    plural: clusterclaimpolicies
    shortNames:
    - ccp
    singular: clusterclaimpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.clusters
      name: Clusters
      type: integer
    - jsonPath: .status.nodes
      name: Nodes
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterClaimPolicy limits what the selected namespaces may claim. A claim must pass every policy that selects its
          namespace.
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
            description: PolicySpec holds the rules. A person decides any claim that
              they neither refuse nor approve.
            properties:
              allow:
                description: A claim outside these limits is refused.
                properties:
                  instanceTypes:
                    description: The allowed AWS instance types.
                    items:
                      type: string
                    type: array
                  maxCPUs:
                    description: The most CPUs that one vSphere machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxDiskGiB:
                    description: The largest disk that one machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxMasters:
                    description: The most masters that one cluster may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxMemoryMiB:
                    description: The most memory that one vSphere machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxWorkers:
                    description: The most workers that one cluster may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  providers:
                    description: The allowed providers.
                    items:
                      enum:
                      - AWS
                      - vSphere
                      - Hosted
                      type: string
                    type: array
                  regions:
                    description: The allowed AWS regions.
                    items:
                      type: string
                    type: array
                  vCenters:
                    description: The allowed vCenters.
                    items:
                      type: string
                    type: array
                  versions:
                    description: 'The allowed Kubernetes versions: minor versions
                      such as v1.34, or full versions.'
                    items:
                      pattern: ^v?\d+\.\d+(\.\d+)?$
                      type: string
                    type: array
                type: object
              allowSelfApproval:
                description: Lets a user approve a claim that they have written.
                type: boolean
              autoApprove:
                description: A claim within these limits is approved without a person.
                  {} approves every claim that is allowed.
                properties:
                  instanceTypes:
                    description: The allowed AWS instance types.
                    items:
                      type: string
                    type: array
                  maxCPUs:
                    description: The most CPUs that one vSphere machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxDiskGiB:
                    description: The largest disk that one machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxMasters:
                    description: The most masters that one cluster may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxMemoryMiB:
                    description: The most memory that one vSphere machine may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  maxWorkers:
                    description: The most workers that one cluster may have.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  providers:
                    description: The allowed providers.
                    items:
                      enum:
                      - AWS
                      - vSphere
                      - Hosted
                      type: string
                    type: array
                  regions:
                    description: The allowed AWS regions.
                    items:
                      type: string
                    type: array
                  vCenters:
                    description: The allowed vCenters.
                    items:
                      type: string
                    type: array
                  versions:
                    description: 'The allowed Kubernetes versions: minor versions
                      such as v1.34, or full versions.'
                    items:
                      pattern: ^v?\d+\.\d+(\.\d+)?$
                      type: string
                    type: array
                type: object
              namespaceSelector:
                description: The namespaces that the policy applies to. {} selects
                  every namespace.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              quota:
                description: Quota limits the clusters of a namespace. A cluster counts
                  from its approval until it has been deleted.
                properties:
                  clusters:
                    description: The most clusters.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  nodes:
                    description: The most nodes, counting masters and workers.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  shared:
                    description: Counts all selected namespaces together. By default,
                      each namespace has the whole quota.
                    type: boolean
                type: object
            required:
            - namespaceSelector
            type: object
          status:
            default: {}
            description: PolicyStatus shows what the selected namespaces use.
            properties:
              clusters:
                description: The number of clusters in all selected namespaces.
                format: int32
                type: integer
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
              nodes:
                description: The number of nodes in all selected namespaces.
                format: int32
                type: integer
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
