---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: storageconsumers.storage.quartet.dev
spec:
  group: storage.quartet.dev
  names:
    kind: StorageConsumer
    listKind: StorageConsumerList
    plural: storageconsumers
    shortNames:
    - consumer
    singular: storageconsumer
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .status.used
      name: Used
      type: string
    - jsonPath: .status.provisioned
      name: Provisioned
      type: string
    - jsonPath: .spec.quota
      name: Quota
      type: string
    - jsonPath: .status.conditions[?(@.type=="Heard")].status
      name: Heard
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          StorageConsumer is one client cluster, as its provider knows it. `storage-provider ticket` creates it.
          Deleting it ends the cluster's access, and keeps the data.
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
            description: StorageConsumerSpec holds everything about a consumer that
              must survive a restore. It holds no credential.
            properties:
              allowUnfencing:
                description: |-
                  Allow the provisioner keys of its block shares to lift the fence of a node in its networks. The administrator of
                  a client with fenceLostNodes can then bring that node back.
                type: boolean
              clientName:
                description: The name that the client cluster gave when it used the
                  ticket.
                maxLength: 253
                type: string
              networks:
                description: |-
                  The addresses from which Ceph sees its nodes and pods, such as 10.8.0.0/16. Its keys can then blocklist only
                  these, and can fence a whole node among them. So list no address that another cluster shares.
                items:
                  format: cidr
                  maxLength: 49
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              quota:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  How much all its shares may hold together, and how large their volumes may be in total. Without a quota
                  there is no limit.
                maxLength: 64
                pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?0*[0-9]{1,2})?$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a size above zero, such as 100Gi
                  rule: isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0'))
              state:
                description: Only an Active consumer has access. Set it to Offboarded
                  to end the client's access.
                enum:
                - Invited
                - Onboarding
                - Active
                - Offboarded
                type: string
              tenant:
                description: A random ID that ties shares to this consumer, and not
                  to a later one of the same name.
                maxLength: 16
                pattern: ^[0-9a-f]{16}$
                type: string
                x-kubernetes-validations:
                - message: cannot change
                  rule: self == oldSelf
              ticketID:
                description: The ID of the only ticket that is valid for this consumer.
                maxLength: 64
                minLength: 1
                type: string
            required:
            - state
            - tenant
            - ticketID
            type: object
            x-kubernetes-validations:
            - fieldPath: .state
              message: an offboarded consumer comes back only with a new ticket
              rule: oldSelf.state != 'Offboarded' || self.state == 'Offboarded' ||
                self.ticketID != oldSelf.ticketID
            - fieldPath: .allowUnfencing
              message: needs spec.networks, which hold the nodes that it may unfence
              rule: '!self.?allowUnfencing.orValue(false) || self.?networks.orValue([]).size()
                > 0'
          status:
            default: {}
            description: StorageConsumerStatus is the observed state of a consumer.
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
              monitors:
                description: The monitors that its client is given, as NAME=HOST:PORT.
                items:
                  type: string
                type: array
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
                description: The sum of the sizes of the volumes in its shares, revoked
                  ones included.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              used:
                anyOf:
                - type: integer
                - type: string
                description: How much data its shares hold, revoked ones included.
                  While that is unknown, it is absent and not zero.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
