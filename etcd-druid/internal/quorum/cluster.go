package quorum

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Cluster is all that is known about one cluster at one moment. It is the only input of the decisions.
type Cluster struct {
	// Replicas is how many members the spec asks for.
	Replicas int
	// Slots are indexed by ordinal. They cover every pod, claim and member that exists or should exist.
	Slots []Slot
	// Intent is what earlier decisions have recorded.
	Intent Intent
	// Existed is true if the Etcd's status shows that the cluster has been founded. It still does if Intent is lost.
	Existed bool
	// HasStatefulSet is true while a StatefulSet exists that would replace a deleted pod.
	HasStatefulSet bool
	// Task is the task that the cluster has to carry out, or nil if there is no unfinished one.
	Task *Task

	// NotReadyThreshold is how long a pod may stay unready before the status asks a person to act.
	NotReadyThreshold time.Duration
	// RecoverAfter is how long most volumes may be lost before a recovery starts without a task. Nil means never.
	RecoverAfter *time.Duration
	// Existing is the cluster that the spec says to join, or nil.
	Existing *Existing
	// Quota is the size limit of the database that the spec asks for, in bytes.
	Quota int64
	// Maintenance holds the spec's settings for defragmentation and compaction.
	Maintenance MaintenanceSettings
	// Release is the etcd that the spec asks for.
	Release Release

	// Store is where the backups are kept. It is nil for a cluster without backups.
	Store *store.Location
	// SnapshotTimeout is how long a full snapshot may take to reach the store.
	SnapshotTimeout time.Duration
	// BackupImage is the image for the backup containers in pods that an earlier release of the operator created. It
	// is empty if the spec names its own image.
	BackupImage string
	// Retention is the retention for those same containers.
	Retention member.Retention
}

// Quorum returns the smallest majority of the given number of voters.
func Quorum(voters int) int {
	return voters/2 + 1
}

// Quorate reports whether the cluster has a quorum, which means that a member serves linearizable reads.
func (c Cluster) Quorate() bool {
	return c.view() != nil
}

// Healthy reports whether the slot's member votes in this cluster's quorum, has an intact volume, and is not stopping.
func (c Cluster) Healthy(slot Slot) bool {
	return c.serves(slot) && slot.volumeIs(member.VolumeData) && !slot.Pod.Terminating
}

// isHealthyAndReady reports whether the slot's member is healthy, and its pod also passes the readiness probe.
func (c Cluster) isHealthyAndReady(slot Slot) bool {
	return c.Healthy(slot) && slot.Pod.Ready
}

// serves reports whether the slot's member answers linearizable reads for this cluster.
func (c Cluster) serves(slot Slot) bool {
	if slot.Report == nil || !slot.Report.Serving() {
		return false
	}

	return !c.isForeign(slot) && !c.isSuperseded(slot)
}

// leads reports whether the slot's member is this cluster's leader.
func (c Cluster) leads(slot Slot) bool {
	return c.serves(slot) && slot.Report.Leader
}

// isForeign reports whether the slot's volume holds the data of an unrelated cluster.
func (c Cluster) isForeign(slot Slot) bool {
	if c.Intent.ClusterID == 0 || slot.clusterID() == 0 {
		return false
	}

	return slot.clusterID() != c.Intent.ClusterID && !c.isSuperseded(slot)
}

// isSuperseded reports whether the slot's volume holds the data of a cluster that a recovery has replaced.
func (c Cluster) isSuperseded(slot Slot) bool {
	return slices.Contains(c.Intent.Former, slot.clusterID())
}

// countHealthyExcept counts the healthy members other than the slot's.
func (c Cluster) countHealthyExcept(slot Slot) int {
	return count(c.Slots, func(other Slot) bool {
		return other.Ordinal != slot.Ordinal && c.Healthy(other)
	})
}
