package quorum

const reasonUpdatingSidecar = "UpdatingBackupContainer"

// SidecarState says whether a pod's backup container runs the image of this release of the operator.
type SidecarState int

const (
	// SidecarCurrent needs no update. It is also the state of a pod that has no backup container.
	SidecarCurrent SidecarState = iota
	// SidecarOutdated runs version 0.1.0, which keeps too few snapshots and does not show that its store is in use.
	SidecarOutdated
	// SidecarUpdating has been given the new image, and does not run it yet.
	SidecarUpdating
	// SidecarUpdated has been given the new image, and runs it.
	SidecarUpdated
	// SidecarReverted could not run the new image, and keeps the old one until the pod is replaced.
	SidecarReverted
)

// updateSidecars gives the backup containers the new image, one at a time. It changes the pods in place, so etcd keeps
// running.
func (c Cluster) updateSidecars() Decision {
	if c.BackupImage == "" || c.Store == nil || c.Intent.Recovery != nil {
		return Decision{}
	}

	slots := without(c.activeSlots(), func(slot Slot) bool { return slot.Pod.Terminating })

	for _, slot := range slots {
		if slot.Pod.Sidecar == SidecarUpdating {
			return awaitSidecarUpdate(slot)
		}
	}

	due := filter(slots, c.sidecarMayBeUpdated)
	if len(due) == 0 {
		return Decision{}
	}

	// The leader's backup container goes first, because it is the only one that deletes snapshots.
	next := due[0]
	if leader, isDue := find(due, c.leads); isDue {
		next = leader
	}

	return takeStep(Step{Verb: UpdateSidecar, Ordinal: next.Ordinal}, reasonUpdatingSidecar,
		"restarting the backup container of pod %s with %s; etcd goes on running", next.Pod.Name, c.BackupImage)
}

// sidecarMayBeUpdated reports whether the slot's backup container is outdated and ready for the new image. The new
// image must find the right retention in its request when it starts.
func (c Cluster) sidecarMayBeUpdated(slot Slot) bool {
	if slot.Pod.Sidecar != SidecarOutdated {
		return false
	}

	return slot.Pod.Started && slot.Pod.Request.Retention == c.Retention
}

// awaitSidecarUpdate waits for a backup container to run its new image, and reverts the update if it cannot.
func awaitSidecarUpdate(slot Slot) Decision {
	if slot.Pod.Problem == "" {
		return waiting(reasonUpdatingSidecar, "waiting for the backup container of pod %s to restart", slot.Pod.Name)
	}

	// A container that does not run keeps its whole pod out of the Service.
	step := Step{Verb: RevertSidecar, Ordinal: slot.Ordinal, WarningEvent: true}

	return takeStep(step, reasonUpdatingSidecar,
		"reverting the backup container of pod %s to its previous image, because %s", slot.Pod.Name, slot.Pod.Problem)
}
