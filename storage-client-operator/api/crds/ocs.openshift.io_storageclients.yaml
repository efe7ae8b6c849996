---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: storageclients.ocs.openshift.io
spec:
  group: ocs.openshift.io
  names:
    kind: StorageClient
    listKind: StorageClientList
    plural: storageclients
    singular: storageclient
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.storageProviderEndpoint
      name: Provider
      type: string
    - jsonPath: .status.used
      name: Used
      type: string
    - jsonPath: .status.quota
      name: Quota
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: StorageClient connects this cluster to one storage provider.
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
            description: StorageClientSpec says where the provider is, and how the
              client and the provider authenticate each other.
            properties:
              onboardingTicket:
                description: The ticket that the provider's administrator has issued.
                  It is needed only until the client is connected.
                maxLength: 16384
                type: string
              onboardingTicketSecretRef:
                description: A Secret in the operator's namespace that holds the ticket.
                properties:
                  key:
                    default: ticket
                    description: The key in the Secret's data.
                    type: string
                  name:
                    description: The name of the Secret.
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              storageProviderEndpoint:
                description: The provider's host and port, such as storage.example:31659.
                maxLength: 300
                type: string
              tls:
                description: |-
                  How the provider's certificate is verified. It is needed unless the ticket has a pin, as those of
                  storage-provider do.
                properties:
                  caBundle:
                    description: The CAs to trust, in PEM.
                    maxLength: 262144
                    type: string
                  pin:
                    description: 'The SHA-256 of the provider''s public key, as sha256:
                      and 64 hexadecimal digits.'
                    pattern: ^sha256:[0-9a-fA-F]{64}$
                    type: string
                  serverName:
                    description: The name that the certificate must have, if that
                      is not the endpoint's host.
                    type: string
                  trustOnFirstUse:
                    description: |-
                      If there is neither a CA nor a pin, pin the key of the first server that answers. If that is an impostor, it
                      gets the ticket.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set only one of caBundle and pin
                  rule: '!has(self.caBundle) || !has(self.pin)'
                - message: serverName needs caBundle
                  rule: '!has(self.serverName) || has(self.caBundle)'
            required:
            - storageProviderEndpoint
            type: object
            x-kubernetes-validations:
            - message: set only one of onboardingTicket and onboardingTicketSecretRef
              rule: self.?onboardingTicket.orValue("") == "" || !has(self.onboardingTicketSecretRef)
          status:
            default: {}
            description: StorageClientStatus is the observed state of a client.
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
              id:
                description: |-
                  The consumer's ID, if Red Hat's operator has stored it here. It is a credential, so this operator moves it
                  to a Secret.
                type: string
              monitors:
                description: Ceph's monitors, as the provider last gave them.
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
              phase:
                description: Connected means that the client is onboarded. The condition
                  Ready says whether the provider answers now.
                type: string
              providerVersion:
                description: The version of the protocol that the provider uses.
                type: string
              provisioned:
                anyOf:
                - type: integer
                - type: string
                description: The sum of the volumes' sizes at the provider, if the
                  provider reports that.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              quota:
                anyOf:
                - type: integer
                - type: string
                description: The quota that the provider has set.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              used:
                anyOf:
                - type: integer
                - type: string
                description: How much data the client stores, if the provider reports
                  that.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
            type: object
        type: object
        x-kubernetes-validations:
        - message: metadata.name must have at most 244 characters, to leave room for
            the names of its claims
          rule: self.metadata.name.size() <= 244
        - fieldPath: .spec
          message: is missing; give at least storageProviderEndpoint and a ticket
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
