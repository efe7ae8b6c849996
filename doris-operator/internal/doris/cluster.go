package doris

import "time"

// Cluster is everything that is known about one cluster at one moment. It is the input of every decision.
type Cluster struct {
	Namespace string
	Mode      Mode

	// Groups also include a group that was removed from the spec, for as long as its StatefulSet exists.
	Groups []Group
	Survey Survey
	Intent Intent

	// Guarded is true if the FEs run behind doris-guard, so that an empty fe-0 founds a cluster only when the
	// operator allows it.
	Guarded bool
	// NeverHadVolumes is true if no FE has ever had a volume, so that there is no earlier cluster to lose.
	NeverHadVolumes bool

	// Account is the account with which the pods add themselves. It is nil if they use root.
	Account *Account
	// AdminPassword, if set, is given to the built-in account admin while that has no password.
	AdminPassword string

	// Consent is the value that ConsentAnnotation must have before a restart may erase data.
	Consent string
	// Consented is true if the annotation has that value.
	Consented bool
	// BrokenTablets are the IDs in BrokenTabletsAnnotation. No restart waits for these tablets to heal.
	BrokenTablets []int64
}

// Group is one StatefulSet and its pods.
type Group struct {
	Role Role
	// Name is the name of the StatefulSet.
	Name string
	// Field is the path of the group in the resource, such as spec.beSpec. It is used in messages.
	Field string

	// Replicas is how many nodes the spec wants.
	Replicas int
	// Size is how many replicas the StatefulSet has now.
	Size int

	// Exists is true if the StatefulSet exists.
	Exists bool
	// Current is true once the StatefulSet would create pods from the template that is wanted now.
	Current bool
	// Removed is true if the group was removed from the spec.
	Removed bool
	// Held is true while the group keeps its old image, because other groups must be upgraded first.
	Held bool
	// Autoscaled is true if an autoscaler controls the size of the StatefulSet.
	Autoscaled bool

	// Pods are indexed by ordinal.
	Pods map[int]Pod
}

// Pod is the state of a pod, according to Kubernetes.
type Pod struct {
	UID string
	IP  string

	Ready       bool
	Terminating bool
	// Outdated is true if the pod needs a restart to match the spec.
	Outdated bool
	// Ephemeral is true if deleting the pod would erase data that may exist nowhere else.
	Ephemeral bool
	// LacksClaim is true if a volume claim template was added to the StatefulSet after the pod was created.
	LacksClaim bool

	// Failure says why the pod does not run, such as an image that cannot be pulled. It is empty if nothing is wrong.
	Failure string
	// Fatal is true if that cause is unlikely to go away by itself.
	Fatal bool
	// Overdue is true if the pod has been unready for longer than StartTime.
	Overdue bool

	// StartTime is how long the pod may take to start.
	StartTime time.Duration
	// StopTime is the grace period of a pod that is being deleted.
	StopTime time.Duration

	// MayFound is true if an FE's pod has the annotation that allows it to found a cluster.
	MayFound bool
	// Recovers is true if an FE's pod has RecoveryAnnotation.
	Recovers bool
}

// isSurveyTrusted reports whether the Survey describes the recorded cluster, and no FE is in another one.
func (c Cluster) isSurveyTrusted() bool {
	if !c.Survey.Known() || len(c.Survey.InOtherCluster) > 0 {
		return false
	}

	return c.Survey.ClusterID == c.Intent.ClusterID
}
