package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonUpdatingSidecar = "UpdatingBackupContainer"

// Sidecar is how a pod's backup container stands to this release's.
type Sidecar int

// The values of Sidecar.
const (
	// SidecarCurrent is also the state of a pod that has none.
	SidecarCurrent Sidecar = iota
	// SidecarReleased runs version 0.1.0, which keeps too little and does not show that its store is in use.
	SidecarReleased
	// SidecarUpdating has been given the new image, and SidecarUpdated runs it.
	SidecarUpdating
	SidecarUpdated
	// SidecarReverted could not run the new image, and keeps the old until the pod is replaced.
	SidecarReverted
)

// updateSidecars gives the backup containers the new image in place, one at a time, so that etcd goes on running.
func (c Cluster) updateSidecars() Decision {
	if c.BackupImage == "" || c.Store == nil || c.Intent.Recovery != nil {
		return Decision{}
	}

	var due []Slot
	for _, slot := range c.Slots[:c.Size()] {
		switch {
		case slot.Pod.Terminating:
		case slot.Pod.Sidecar == SidecarUpdating && slot.Pod.Trouble != "":
			// A container that does not run keeps its pod out of the Service.
			return take(Step{Verb: RevertSidecar, Ordinal: slot.Ordinal, Notable: true}, reasonUpdatingSidecar,
				"giving pod %s its backup image back, because %s", slot.Pod.Name, slot.Pod.Trouble)
		case slot.Pod.Sidecar == SidecarUpdating:
			return wait(outcome.Waiting(reasonUpdatingSidecar,
				"waiting for the backup container of pod %s to restart", slot.Pod.Name))
		case slot.Pod.Sidecar == SidecarReleased && slot.Pod.Started && slot.Pod.Request.Retention == c.Retention:
			due = append(due, slot)
		}
	}

	if len(due) == 0 {
		return Decision{}
	}

	// Only the leader's deletes anything.
	slot := due[max(slices.IndexFunc(due, c.leads), 0)]

	return take(Step{Verb: UpdateSidecar, Ordinal: slot.Ordinal}, reasonUpdatingSidecar,
		"restarting the backup container of pod %s with %s; etcd goes on running", slot.Pod.Name, c.BackupImage)
}
