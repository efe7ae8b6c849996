package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EtcdStatus is what the operator last saw. It is rewritten only when something in it changes.
type EtcdStatus struct {
	// The metadata.generation that this status describes; -1 until the operator has seen the Etcd.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
	// Ready means that a quorum of members serves requests. Reconciling means that a change is in progress. Stalled
	// means that a person has to act. The other conditions give detail.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []Condition `json:"conditions,omitempty"`
	// The operator's steps that are not done, in order, each with what it waits for.
	// +optional
	// +listType=atomic
	PendingSteps []metav1.Condition `json:"pendingSteps,omitempty"`
	// What the operator is doing, or did last.
	// +optional
	LastOperation *LastOperation `json:"lastOperation,omitempty"`
	// The errors of the last operation.
	// +optional
	LastErrors []LastError `json:"lastErrors,omitempty"`

	// True when every member that the spec asks for serves requests.
	// +optional
	Ready *bool `json:"ready,omitempty"`
	// Number of members.
	// +optional
	Replicas int32 `json:"replicas"`
	// Number of members whose pods are up to date.
	// +optional
	CurrentReplicas int32 `json:"currentReplicas"`
	// Number of members that serve requests.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`
	// Each member's identity, role and health.
	// +optional
	Members []EtcdMemberStatus `json:"members,omitempty"`
	// The ID that etcd gave the cluster, in hexadecimal.
	// +optional
	ClusterID string `json:"clusterID,omitempty"`
	// The oldest version of etcd among the members, as of the last time that they served requests.
	// +optional
	Version string `json:"version,omitempty"`
	// The actual size of the members' volumes. It is less than spec.storageCapacity until an expansion has finished.
	// +optional
	StorageCapacity *resource.Quantity `json:"storageCapacity,omitempty"`
	// True when members talk to each other over TLS.
	// +optional
	PeerURLTLSEnabled *bool `json:"peerUrlTLSEnabled,omitempty"`
	// The existing cluster that this Etcd joined, if it did not start as a new one.
	// +optional
	BootstrapWithExistingCluster *JoinedCluster `json:"bootstrapWithExistingCluster,omitempty"`

	// The StatefulSet that runs the members.
	// +optional
	Etcd *CrossVersionObjectReference `json:"etcd,omitempty"`
	// Selects the members' pods, in the form that `kubectl get pods -l` takes.
	// +optional
	Selector *string `json:"selector,omitempty"`
	// Selects the members' pods, in structured form.
	// +optional
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// EtcdMemberStatus describes one member.
type EtcdMemberStatus struct {
	// The member's name in etcd.
	Name string `json:"name"`
	// The member's ID in hexadecimal, as etcdctl shows it. A replaced member gets a new one.
	// +optional
	ID *string `json:"id,omitempty"`
	// Leader, Member (it follows and votes) or Learner (it is catching up and has no vote yet).
	// +optional
	Role *EtcdRole `json:"role,omitempty"`
	// The version of etcd in the member's pod.
	// +optional
	Version string `json:"version,omitempty"`
	// The space on the member's volume that is used by data set aside from earlier members. That data stays until a
	// backup covers it.
	// +optional
	SetAside *resource.Quantity `json:"setAside,omitempty"`
	// Ready, NotReady or Unknown.
	Status MemberHealth `json:"status"`
	// The cause of that status, as one CamelCase word.
	Reason string `json:"reason"`
	// When the status or the reason last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
}

// EtcdRole is a member's role in Raft.
type EtcdRole string

// The values of EtcdRole.
const (
	EtcdRoleLeader  EtcdRole = "Leader"
	EtcdRoleMember  EtcdRole = "Member"
	EtcdRoleLearner EtcdRole = "Learner"
)

// MemberHealth says whether a member serves requests.
type MemberHealth string

// The values of MemberHealth.
const (
	MemberReady    MemberHealth = "Ready"
	MemberNotReady MemberHealth = "NotReady"
	MemberUnknown  MemberHealth = "Unknown"
)

// LastOperation summarises what the operator is doing, or did last.
type LastOperation struct {
	// Create, Reconcile or Delete.
	Type LastOperationType `json:"type"`
	// Processing, Succeeded, Error, or Requeue while it waits for something.
	State LastOperationState `json:"state"`
	// The state of the operation, as a sentence.
	Description string `json:"description"`
	// An ID by which you can find the operation in the operator's log.
	RunID string `json:"runID"`
	// When this summary last changed.
	LastUpdateTime metav1.Time `json:"lastUpdateTime"`
}

// LastOperationType is the kind of an operation.
type LastOperationType string

// The values of LastOperationType.
const (
	LastOperationTypeCreate    LastOperationType = "Create"
	LastOperationTypeReconcile LastOperationType = "Reconcile"
	LastOperationTypeDelete    LastOperationType = "Delete"
)

// LastOperationState is the progress of an operation.
type LastOperationState string

// The values of LastOperationState.
const (
	LastOperationStateProcessing LastOperationState = "Processing"
	LastOperationStateSucceeded  LastOperationState = "Succeeded"
	LastOperationStateError      LastOperationState = "Error"
	LastOperationStateRequeue    LastOperationState = "Requeue"
)

// LastError is one failure of the last operation.
type LastError struct {
	// A stable name for alerts to match, such as ERR_SYNC_STATEFULSET.
	Code string `json:"code"`
	// What failed, and why.
	Description string `json:"description"`
	// When the error occurred.
	ObservedAt metav1.Time `json:"observedAt"`
}

// JoinedCluster describes the existing cluster that an Etcd has joined.
type JoinedCluster struct {
	// When the last of this Etcd's members had joined.
	JoinedAt metav1.Time `json:"joinedAt"`
	// The members that the other cluster had.
	// +listType=atomic
	Members []JoinedMember `json:"members"`
}

// JoinedMember is a member of a JoinedCluster.
type JoinedMember struct {
	// The member's name in the other cluster.
	Name string `json:"name"`
	// The URLs that the member advertises to other members.
	// +listType=atomic
	PeerURLs []string `json:"peerUrls"`
}

// CrossVersionObjectReference names an object in the Etcd's namespace.
type CrossVersionObjectReference struct {
	// The object's group and version.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
	// The object's kind.
	Kind string `json:"kind"`
	// The object's name.
	Name string `json:"name"`
}
