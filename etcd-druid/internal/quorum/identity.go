package quorum

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonMismatch = "ClusterIDMismatch"

// Mismatch is blocked if the volumes hold the data of another cluster than the recorded one, or of several clusters.
// Only a person can tell which data matters, so the operator discards none of it.
func (c Cluster) Mismatch() outcome.Outcome {
	recorded := c.Intent.ClusterID
	onVolumes := map[member.ID]bool{}

	var mismatches []string

	for _, slot := range c.Slots {
		id := slot.clusterID()
		if id == 0 || c.isSuperseded(slot) {
			continue
		}

		onVolumes[id] = true

		if id != recorded {
			mismatches = append(mismatches, fmt.Sprintf("claim %s holds cluster %s", slot.Claim.Name, id))
		}
	}

	details := strings.Join(mismatches, ", ")

	switch {
	case recorded == 0 && len(onVolumes) > 1:
		return outcome.Blocked(reasonMismatch,
			"%s. Delete the claims, and the pods, of the clusters that you do not want", details)

	case recorded == 0 || len(mismatches) == 0:
		return outcome.Done()

	case onVolumes[recorded]:
		return outcome.Blocked(reasonMismatch,
			"this is cluster %s, but %s, and is kept stopped. "+
				"Save that data if you need it, then delete the claim and its pod",
			recorded, details)

	default:
		return outcome.Blocked(reasonMismatch,
			"this is cluster %s, but %s. Put the right volumes back, or accept these by removing %s",
			recorded, details, intentLocation)
	}
}

// fence halts a member of another cluster, so that it does not answer clients behind this cluster's Service. It also
// withdraws that order from a member that turns out to belong here.
func (c Cluster) fence(slot Slot) Decision {
	if slot.Report == nil || slot.isFrozen() {
		return Decision{}
	}

	halt := member.Order{Verb: member.Halt, Token: slot.Report.Token}
	discard := member.Order{Verb: member.Discard, Token: slot.Report.Token}

	if slot.Pod.Order == halt {
		if c.isForeign(slot) || c.isSuperseded(slot) {
			return Decision{}
		}

		return withdrawOrder(slot, reasonStarting, "letting %s start again", slot.Name)
	}

	if c.mustStopAsForeign(slot) {
		return giveOrder(slot, halt, reasonMismatch, "stopping %s, whose volume holds another cluster", slot.Name)
	}

	// An order to discard the old data stops etcd too, and must not be replaced.
	if c.isSuperseded(slot) && slot.isRunning() && slot.Pod.Order != discard {
		return giveOrder(slot, halt, reasonRecovering, "stopping %s, whose volume is from before a recovery", slot.Name)
	}

	return Decision{}
}

// mustStopAsForeign reports whether the slot holds another cluster's data, while some volume holds the recorded
// cluster's. If none does, somebody has replaced all volumes, and stopping all members would do more harm than good.
func (c Cluster) mustStopAsForeign(slot Slot) bool {
	if !c.isForeign(slot) {
		return false
	}

	return c.isOnSomeVolume(c.Intent.ClusterID)
}

// isOnSomeVolume reports whether any volume holds the data of the cluster with that ID.
func (c Cluster) isOnSomeVolume(id member.ID) bool {
	return slices.ContainsFunc(c.Slots, func(slot Slot) bool { return slot.clusterID() == id })
}

// knownClusterID returns the recorded cluster ID. If the record is lost, it returns the first ID on a volume, or zero.
func (c Cluster) knownClusterID() member.ID {
	if c.Intent.ClusterID != 0 {
		return c.Intent.ClusterID
	}

	for _, slot := range c.Slots {
		if id := slot.clusterID(); id != 0 {
			return id
		}
	}

	return 0
}

// recordClusterID records the cluster's ID at its first quorum. It waits until most volumes have been inspected,
// because the first member to serve may be on a volume that is left from another cluster.
func (v *view) recordClusterID() Decision {
	if mismatch := v.Mismatch(); !mismatch.Done() {
		return noStep(mismatch)
	}

	slots := v.activeSlots()
	if count(slots, Slot.volumeIsKnown) < Quorum(len(slots)) {
		// This takes no step. It names a slot that is being waited for.
		return firstStepAmong(slots, v.awaitHealth)
	}

	return v.updateIntent()
}
