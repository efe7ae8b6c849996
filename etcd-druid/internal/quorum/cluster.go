// Package quorum decides how an etcd cluster gets from the members that it has to the members that it
// should have, one step at a time and never at the cost of its quorum, and speaks to those members.
//
// The decisions are pure functions of a Cluster. None depends on which step came before, so a crash
// or a change of mind between any two steps needs no handling of its own.
package quorum

import (
	"errors"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Cluster is all that is known about one cluster at one moment.
type Cluster struct {
	// Replicas is how many members the spec asks for.
	Replicas int
	Intent   Intent
	// Existed is other evidence than Intent that the cluster has been founded.
	Existed bool
	// Slots are by ordinal, and cover every pod, claim and member that exists or should.
	Slots []Slot
	// Patience is how long a pod may stay unready before that takes a person.
	Patience time.Duration
	// Store is nil for a cluster without backups.
	Store *store.Location
	// SnapshotTimeout is how long a full snapshot may take on its way there.
	SnapshotTimeout time.Duration
	// Task is the one that a person has asked for, if it is not finished.
	Task *Task
	// RecoverAfter, if set, is how long a loss of most volumes may last before it is recovered from unasked.
	RecoverAfter *time.Duration
	// Existing is the cluster that the spec says to join, if any.
	Existing *Existing
	Quota    int64
	Care     Care
	Release  Release
	// Retention and BackupImage are for the pods that an earlier release has made. BackupImage is empty if the
	// spec names its own.
	Retention   member.Retention
	BackupImage string
	// PodsReturn is true while a StatefulSet would replace a pod that has gone.
	PodsReturn bool
}

// Intent is what cannot be observed while the members are down. It is recorded before it is acted on.
type Intent struct {
	// Founding is the one authorisation to start a new cluster. It goes once the cluster is whole.
	Founding *Founding `json:"founding,omitempty"`
	// ClusterID is that of the cluster's first quorum.
	ClusterID member.ID `json:"clusterID,omitempty"`
	// Size bounds the members' ordinals. It rises before a member is added and falls after one is
	// removed, so this many pods can always form the quorum.
	Size int `json:"size,omitempty"`

	// Recovery is the one under way, and Recovered the last that has finished.
	Recovery  *Recovery `json:"recovery,omitempty"`
	Recovered *Recovery `json:"recovered,omitempty"`
	// Bumped is the revision that the last Plan has started from, of which no volume or store may know.
	Bumped int64 `json:"bumped,omitempty"`
	// Former are the clusters that recoveries have replaced, and Restores the keys of the tasks that did.
	Former   []member.ID `json:"former,omitempty"`
	Restores []string    `json:"restores,omitempty"`

	// Borrowed is set once data has been restored from a store whose owner may be running elsewhere.
	Borrowed *Borrowed `json:"borrowed,omitempty"`
	// Move lasts for as long as the cluster has members from before it was joined.
	Move *Move `json:"move,omitempty"`
	// Snapshotted is the ID of the Release whose snapshot has been taken.
	Snapshotted string `json:"snapshotted,omitempty"`
}

// Check finds what no decision would have recorded, and the decisions could not work with.
func (i Intent) Check() error {
	if r := i.Recovery; r != nil && r.Plan != nil && (r.Plan.Seed < 0 || r.Plan.Seed >= i.Size) {
		return errors.New("the recovery's seed is not a member")
	}

	if i.Recovered != nil && i.Recovered.Plan == nil {
		return errors.New("the last recovery has no plan")
	}

	return nil
}

// Borrowed is how a store stood when its data was restored.
type Borrowed struct {
	Owner       member.ID `json:"owner,omitempty"`
	LastWritten int64     `json:"lastWritten,omitempty"`
}

// Founding names the very volumes that may found the cluster. A wiped one has a new token, and may not.
type Founding struct {
	Tokens         []string `json:"tokens"`
	InitialCluster string   `json:"initialCluster"`
}

// Slot is one ordinal: its volume, its pod, and what the agent in that pod says.
type Slot struct {
	Ordinal int
	// Name and PeerURLs are what the accepted spec gives the slot's member.
	Name     string
	PeerURLs []string
	Claim    Claim
	Pod      Pod
	// Report is nil if there is no pod, or its agent did not answer.
	Report *member.Report
	// Scheduled is the time, in Unix seconds, of a scheduled defragmentation that the member has missed.
	Scheduled int64
	// SinceDefragmented counts from its last one, or from its first start.
	SinceDefragmented time.Duration
}

// Claim is the state of a slot's volume claim.
type Claim struct {
	Name string
	// Bound means that there is a volume, which may hold data.
	Bound bool
	// Lost means that Kubernetes has found the volume gone.
	Lost bool
	// Deleted means that the volume goes as soon as its pod does.
	Deleted bool
}

// Pod is the state of a slot's pod, according to Kubernetes.
type Pod struct {
	Name                           string
	Exists, Scheduled, Terminating bool
	// Started is true while the agent's container runs, and Ready while it passes its probe.
	Started, Ready bool
	UnreadyFor     time.Duration
	// Outdated is true if the StatefulSet would now create the pod differently.
	Outdated bool
	// OtherPeerCA is true if its peer certificate comes from another issuer than a new pod's would.
	OtherPeerCA bool
	// Sidecar is its backup container.
	Sidecar Sidecar
	// Image is the one of etcd that the pod was rendered with, whatever admission has made of it.
	Image string
	// Trouble is why the pod does not run, and Fatal that waiting is unlikely to help.
	Trouble string
	Fatal   bool
	// Order and Request are the last given to this pod's agent and its backup container.
	Order   member.Order
	Request member.BackupRequest
}

// Quorum is the smallest majority of so many voters.
func Quorum(voters int) int { return voters/2 + 1 }

// Quorate reports whether the cluster serves linearizable reads.
func (c Cluster) Quorate() bool { return c.view() != nil }

// Healthy reports whether the slot's member votes in this cluster's quorum, on an intact volume.
func (c Cluster) Healthy(slot Slot) bool {
	return c.serves(slot) && slot.holds(member.VolumeData) && !slot.Pod.Terminating
}

func (c Cluster) serves(slot Slot) bool {
	return slot.Report != nil && slot.Report.Serving() && !c.isForeign(slot) && !c.isSuperseded(slot)
}

func (c Cluster) isForeign(slot Slot) bool {
	return c.Intent.ClusterID != 0 && slot.clusterID() != 0 && slot.clusterID() != c.Intent.ClusterID && !c.isSuperseded(slot)
}

// isSuperseded is true of data from before a recovery.
func (c Cluster) isSuperseded(slot Slot) bool {
	return slices.Contains(c.Intent.Former, slot.clusterID())
}

func (s Slot) clusterID() member.ID {
	if s.Report == nil {
		return 0
	}

	return s.Report.ClusterID
}

func (s Slot) holds(volume member.Volume) bool {
	return s.Report != nil && s.Report.Volume == volume
}

func (s Slot) running() bool { return s.Report != nil && s.Report.Running }

func (s Slot) frozen() bool { return s.Report != nil && s.Report.Frozen != "" }

// empty is true of an empty volume on which etcd is not starting either, and idle if it could.
func (s Slot) empty() bool { return s.holds(member.VolumeEmpty) && !s.running() }
func (s Slot) idle() bool  { return s.empty() && !s.frozen() }

func count(slots []Slot, matches func(Slot) bool) (n int) {
	for _, slot := range slots {
		if matches(slot) {
			n++
		}
	}

	return n
}
