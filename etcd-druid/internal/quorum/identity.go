package quorum

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonMismatch = "ClusterIDMismatch"

// Mismatch is blocked if the volumes hold data of another cluster than the recorded one, or of several.
// Only a person can tell which data matters, so none of it is ever discarded.
func (c Cluster) Mismatch() outcome.Outcome {
	var holdings []string
	ids := map[member.ID]bool{}
	for _, slot := range c.Slots {
		if id := slot.clusterID(); id != 0 && !c.isSuperseded(slot) {
			ids[id] = true

			if id != c.Intent.ClusterID {
				holdings = append(holdings, fmt.Sprintf("claim %s holds cluster %s", slot.Claim.Name, id))
			}
		}
	}

	list := strings.Join(holdings, ", ")
	recorded := c.Intent.ClusterID
	switch {
	case recorded == 0 && len(ids) > 1:
		return outcome.Blocked(reasonMismatch,
			"%s. Delete the claims, and the pods, of the clusters that you do not want", list)
	case recorded == 0 || len(holdings) == 0:
		return outcome.Done()
	case ids[recorded]:
		return outcome.Blocked(reasonMismatch,
			"this is cluster %s, but %s, and is kept stopped. "+
				"Save that data if you need it, then delete the claim and its pod", recorded, list)
	default:
		return outcome.Blocked(reasonMismatch,
			"this is cluster %s, but %s. Put the right volumes back, or accept these by removing %s",
			recorded, list, intentRecord)
	}
}

// intentRecord says where a person finds a cluster's Intent.
const intentRecord = "the key cluster from the Etcd's ConfigMap NAME-etcd-records"

// fence stops another cluster's member from answering behind this one's Service. If no volume holds
// the recorded cluster, somebody has replaced them all, and stopping them would be the greater harm.
func (c Cluster) fence(slot Slot) Decision {
	if slot.Report == nil || slot.frozen() {
		return Decision{}
	}

	halted := slot.Pod.Order == member.Order{Verb: member.Halt, Token: slot.Report.Token}
	switch {
	case c.isForeign(slot) && c.oursExists() && !halted:
		return order(slot, member.Order{Verb: member.Halt}, reasonMismatch,
			"stopping %s, whose volume holds another cluster", slot.Name)
	case c.isSuperseded(slot) && slot.running() && !halted && slot.Pod.Order != member.Order{
		Verb:  member.Discard,
		Token: slot.Report.Token,
	}:
		return order(slot, member.Order{Verb: member.Halt}, reasonRecovering,
			"stopping %s, whose volume is from before a recovery", slot.Name)
	case !c.isForeign(slot) && !c.isSuperseded(slot) && halted:
		return take(Step{
			Verb:   GiveOrders,
			Orders: map[int]member.Order{slot.Ordinal: {}},
		}, "MemberStarting", "letting %s start again", slot.Name)
	}

	return Decision{}
}

// adopt records the cluster's ID at its first quorum. On volumes that were found with data, it waits to
// have seen most of them, in case the first to serve is a stray.
func (v *view) adopt() Decision {
	pods := v.Slots[:v.Size()]
	seen := count(pods, func(s Slot) bool { return s.Report != nil && s.Report.Volume != member.VolumeUnknown })

	if mismatch := v.Mismatch(); !mismatch.Done() {
		return wait(mismatch)
	}

	if seen < Quorum(len(pods)) {
		return each(pods, v.awaitHealth)()
	}

	return v.updateIntent()
}

// updateIntent keeps the record in step with the member list.
func (v *view) updateIntent() Decision {
	intent := v.Intent
	intent.ClusterID = v.source.clusterID()
	intent.Size = v.Replicas
	if v.soleVoterIsMoving() {
		// A cluster of one may still revert the move, which a larger one may not.
		intent.Size = 1
	}

	for ordinal := range v.entries {
		intent.Size = max(intent.Size, ordinal+1)
	}

	if count(v.Slots, v.Healthy) == len(v.members()) {
		intent.Founding = nil
	}

	intent.Move = v.move()
	if !v.upgrading() {
		intent.Snapshotted = ""
	}

	if reflect.DeepEqual(intent, v.Intent) {
		return Decision{}
	}

	return take(Step{Verb: Record, Intent: intent}, "Recording",
		"recording cluster %s, with room for %d members", intent.ClusterID, intent.Size)
}
