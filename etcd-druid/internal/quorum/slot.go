package quorum

import (
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Slot is one ordinal of the StatefulSet: its volume claim, its pod, and what the agent in that pod reports.
type Slot struct {
	Ordinal int
	// Name and PeerURLs are what the accepted spec gives the slot's member.
	Name     string
	PeerURLs []string

	Claim Claim
	Pod   Pod
	// Report is nil if there is no pod, or if its agent did not answer.
	Report *member.Report

	// DefragmentationDue is the time, in Unix seconds, of a scheduled defragmentation that is due. It is zero if none is.
	DefragmentationDue int64
	// SinceDefragmented is the time since the member's last defragmentation, or else since its first start.
	SinceDefragmented time.Duration
}

// Claim is the state of a slot's PersistentVolumeClaim.
type Claim struct {
	Name string
	// Bound is true if the claim has a volume, which may hold data.
	Bound bool
	// Lost is true if Kubernetes has found that the volume does not exist any more.
	Lost bool
	// Deleted is true if the claim is being deleted. Its volume goes as soon as its pod does.
	Deleted bool
}

// Pod is the state of a slot's pod, according to Kubernetes.
type Pod struct {
	Name        string
	Exists      bool
	Scheduled   bool
	Terminating bool
	// Started is true while the agent's container runs.
	Started bool
	// Ready is true while the pod passes its readiness probe.
	Ready bool
	// UnreadyFor is how long the pod has been unready or missing.
	UnreadyFor time.Duration

	// Problem says why the pod does not run. It is empty if no reason is known.
	Problem string
	// Fatal is true if the pod does not run, and waiting is unlikely to help.
	Fatal bool

	// Outdated is true if the StatefulSet would create the pod differently today.
	Outdated bool
	// OtherPeerCA is true if the pod's peer certificate comes from another issuer than a new pod's would.
	OtherPeerCA bool
	// Image is the etcd image that the pod was rendered with. An admission webhook may have given the pod another.
	Image string
	// Sidecar is the state of the pod's backup container.
	Sidecar SidecarState

	// Order is the last order for the pod's agent. The agent may not have seen it yet.
	Order member.Order
	// Request is the last request for the pod's backup container.
	Request member.BackupRequest
}

// The methods below return false or zero for a slot without a report. So if one returns true, Report is not nil.

// clusterID returns the ID of the cluster whose data is on the volume.
func (s Slot) clusterID() member.ID {
	if s.Report == nil {
		return 0
	}

	return s.Report.ClusterID
}

func (s Slot) volumeIs(volume member.Volume) bool {
	return s.Report != nil && s.Report.Volume == volume
}

// volumeIsKnown reports whether the agent has inspected the volume.
func (s Slot) volumeIsKnown() bool {
	return s.Report != nil && s.Report.Volume != member.VolumeUnknown
}

// isRunning reports whether the etcd process runs. It may have no quorum.
func (s Slot) isRunning() bool {
	return s.Report != nil && s.Report.Running
}

// isFrozen reports whether a recovery keeps etcd from starting on the volume.
func (s Slot) isFrozen() bool {
	return s.Report != nil && s.Report.Frozen != ""
}

// isEmpty reports whether the volume is empty, and no etcd is starting on it.
func (s Slot) isEmpty() bool {
	return s.volumeIs(member.VolumeEmpty) && !s.isRunning()
}

// canStartNewMember reports whether the agent could carry out an order to found or join a cluster.
func (s Slot) canStartNewMember() bool {
	return s.isEmpty() && !s.isFrozen()
}

// hasSpecPeerURLs reports whether the pod runs with the peer URLs of the accepted spec, and not of an earlier one.
func (s Slot) hasSpecPeerURLs() bool {
	return s.Report != nil && sameURLs(s.Report.PeerURLs, s.PeerURLs)
}

// holdsOtherMemberThan reports whether the volume holds the data of a member with another ID than the entry's.
func (s Slot) holdsOtherMemberThan(entry member.Peer) bool {
	return s.volumeIs(member.VolumeData) && s.Report.ID != entry.ID
}

// wasRemoved reports whether etcd has told the member on this volume that it was removed from its cluster.
func (s Slot) wasRemoved() bool {
	return s.volumeIs(member.VolumeData) && strings.Contains(s.Report.Problem, member.RemovalNotice)
}

// reportsLeader reports whether the member says that it is a leader, of whichever cluster.
func (s Slot) reportsLeader() bool {
	return s.Report != nil && s.Report.Leader
}

// database returns what etcd has said about the member's database.
func (s Slot) database() *member.Database {
	if s.Report == nil {
		return nil
	}

	return s.Report.Database
}

// backupReport returns the report of the pod's backup container.
func (s Slot) backupReport() *member.BackupReport {
	if s.Report == nil {
		return nil
	}

	return s.Report.Backup
}

// lastDefragmentation returns how the member's last defragmentation ended.
func (s Slot) lastDefragmentation() member.Chore {
	if s.Report == nil {
		return member.Chore{}
	}

	return s.Report.Chores.Defragmented
}
