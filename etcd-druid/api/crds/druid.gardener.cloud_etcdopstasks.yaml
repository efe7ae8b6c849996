---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: etcdopstasks.druid.gardener.cloud
spec:
  group: druid.gardener.cloud
  names:
    kind: EtcdOpsTask
    listKind: EtcdOpsTaskList
    plural: etcdopstasks
    shortNames:
    - eot
    singular: etcdopstask
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .spec.etcdName
      name: Etcd
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.lastOperation.description
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          EtcdOpsTask runs one operation on an Etcd, once. A cluster runs one task at a time. Deleting a task cancels it,
          unless it has begun to replace the cluster's data.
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
            description: What to do. It cannot be edited.
            properties:
              config:
                description: The operation to run.
                properties:
                  defragment:
                    description: Defragments every member now, one at a time. A member
                      is defragmented only while it is not the leader.
                    properties:
                      timeoutSeconds:
                        default: 3600
                        description: Seconds after which the task fails. It then starts
                          no further member's defragmentation.
                        format: int32
                        maximum: 2147483647
                        minimum: 10
                        type: integer
                    type: object
                  onDemandSnapshot:
                    description: Takes a snapshot now.
                    properties:
                      isFinal:
                        description: Marks the snapshot as the last one before a migration.
                          An EtcdCopyBackupsTask can wait for such a snapshot.
                        type: boolean
                      timeoutSecondsDelta:
                        default: 60
                        description: Seconds after which a delta snapshot counts as
                          failed.
                        format: int32
                        maximum: 2147483647
                        minimum: 10
                        type: integer
                      timeoutSecondsFull:
                        default: 900
                        description: Seconds after which a full snapshot counts as
                          failed.
                        format: int32
                        maximum: 2147483647
                        minimum: 120
                        type: integer
                      type:
                        description: A full snapshot holds the whole database. A delta
                          snapshot holds the changes that are not in the store yet.
                        enum:
                        - full
                        - delta
                        type: string
                    required:
                    - type
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .isFinal
                      message: only a full snapshot can be final; set type to full,
                        or remove isFinal
                      rule: self.type == 'full' || !self.?isFinal.orValue(false)
                  recoverQuorum:
                    description: |-
                      Recovers a cluster that has lost its quorum, from the newest data in its surviving volumes and its backup. The
                      last writes may be lost. The old data is set aside on each volume.
                    properties:
                      skipBackup:
                        description: |-
                          Recovers from the surviving volumes only. Use it when the store is unreachable or damaged. If the backup has
                          newer writes than those volumes, these writes are lost.
                        type: boolean
                    type: object
                  restore:
                    description: |-
                      Replaces the cluster's data with the data of its backup. The cluster serves requests until the backup has been
                      downloaded and verified. The old data is set aside on each volume.
                    properties:
                      toRevision:
                        description: The last revision to keep.
                        format: int64
                        minimum: 1
                        type: integer
                      toTime:
                        description: The point in time to restore, in RFC 3339, such
                          as 2026-03-01T14:05:00Z. It may have a fraction of a second.
                        format: date-time
                        maxLength: 64
                        pattern: ^[0-9-]{10}T[0-9:]{8}(\.[0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: give toRevision or toTime, not both
                      rule: '!has(self.toRevision) || !has(self.toTime)'
                type: object
                x-kubernetes-validations:
                - message: must have exactly one of onDemandSnapshot, restore, recoverQuorum
                    and defragment; write {} for one that needs no settings
                  rule: '[has(self.onDemandSnapshot), has(self.restore), has(self.recoverQuorum),
                    has(self.defragment)].exists_one(set, set)'
              etcdName:
                description: The name of an Etcd in the task's namespace.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: must be an Etcd's name alone, with no namespace
                  rule: self.matches('^[-.a-z0-9]*$')
              ttlSecondsAfterFinished:
                default: 3600
                description: |-
                  The task is deleted this many seconds after it has finished. A restore or recovery that has not succeeded is
                  kept, so that no deployment tool creates it again.
                format: int32
                maximum: 2147483647
                minimum: 1
                type: integer
            required:
            - config
            type: object
            x-kubernetes-validations:
            - message: cannot be edited; delete the task, and apply a new one
              rule: self == oldSelf
            - fieldPath: .etcdName
              message: is missing; name an Etcd in the task's namespace
              rule: has(self.etcdName) && self.etcdName != ""
          status:
            default: {}
            description: The progress of the task.
            properties:
              conditions:
                description: Ready means that the task has succeeded. Stalled means
                  that it has failed, been rejected or needs help.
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
              lastErrors:
                description: Why the task has failed or been rejected.
                items:
                  description: LastError is one failure of the last operation.
                  properties:
                    code:
                      description: A stable name for alerts to match, such as ERR_SYNC_STATEFULSET.
                      type: string
                    description:
                      description: What failed, and why.
                      type: string
                    observedAt:
                      description: When the error occurred.
                      format: date-time
                      type: string
                  required:
                  - code
                  - description
                  - observedAt
                  type: object
                type: array
              lastOperation:
                description: What the task is doing, or how it has ended. The type
                  is Admit, Execution or Cleanup.
                properties:
                  description:
                    description: The state of the operation, as a sentence.
                    type: string
                  lastUpdateTime:
                    description: When this summary last changed.
                    format: date-time
                    type: string
                  runID:
                    description: An ID by which you can find the operation in the
                      operator's log.
                    type: string
                  state:
                    description: Processing, Succeeded, Error, or Requeue while it
                      waits for something.
                    type: string
                  type:
                    description: Create, Reconcile or Delete.
                    type: string
                required:
                - description
                - lastUpdateTime
                - runID
                - state
                - type
                type: object
              lastTransitionTime:
                description: When the state last changed.
                format: date-time
                type: string
              observedGeneration:
                default: -1
                description: The metadata.generation that this status describes; -1
                  until the operator has seen the task.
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
              revision:
                description: The last revision in the snapshot, or the last revision
                  that the restore or recovery has kept.
                format: int64
                type: integer
              startedAt:
                description: When the task was admitted.
                format: date-time
                type: string
              state:
                description: Pending, InProgress, Succeeded, Failed, or Rejected.
                  A rejected task was never started.
                enum:
                - Pending
                - InProgress
                - Succeeded
                - Failed
                - Rejected
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
