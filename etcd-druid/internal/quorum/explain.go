package quorum

import (
	"fmt"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The reasons that several files use to describe the state of the members.
const (
	reasonStarting      = "MemberStarting"
	reasonStopping      = "MemberStopping"
	reasonDataDamaged   = "DataDamaged"
	reasonVolumeDeleted = "VolumeDeleted"
	reasonQuorumLost    = "QuorumLost"
)

const fixOrRevertRemedy = "Remove the cause, or revert the edit that brought it"

// explain says why a slot has no healthy, ready member. The outcome is never done.
func (c Cluster) explain(slot Slot) outcome.Outcome {
	pod := slot.Pod

	switch {
	case !pod.Exists:
		missing := outcome.Waiting("PodMissing", "waiting for pod %s to be created", pod.Name)

		return c.blockIfOverdue(slot, missing, "See the StatefulSet's events for the cause")

	case pod.Terminating:
		stopping := outcome.Waiting(reasonStopping, "waiting for pod %s to stop", pod.Name)
		remedy := "If its node is gone for good, delete the node. Also delete claim " + slot.Claim.Name +
			" if the volume was lost with the node"

		return c.blockIfOverdue(slot, stopping, remedy)

	case slot.Report == nil:
		return c.explainMissingReport(slot)

	default:
		return c.explainReport(slot)
	}
}

// explainMissingReport says why a pod exists and its agent does not answer.
func (c Cluster) explainMissingReport(slot Slot) outcome.Outcome {
	pod := slot.Pod

	switch {
	case pod.Problem != "":
		return c.explainPodNotRunning(slot)

	case !pod.Started:
		starting := outcome.Waiting(reasonStarting, "waiting for pod %s to start", pod.Name)

		return c.blockIfOverdue(slot, starting, "See the pod's events")

	default:
		unreachable := outcome.Waiting("MemberUnreachable", "pod %s does not answer the operator", pod.Name)
		remedy := "Check its node, and that network policies let the operator reach spec.etcd.wrapperPort"

		return c.blockIfOverdue(slot, unreachable, remedy)
	}
}

// explainPodNotRunning passes on the reason that Kubernetes gives for a pod that does not run.
func (c Cluster) explainPodNotRunning(slot Slot) outcome.Outcome {
	pod := slot.Pod
	notRunning := outcome.Waiting("PodNotRunning", "pod %s does not run: %s", pod.Name, pod.Problem)

	if !pod.Scheduled {
		remedy := "Make room for it, or revert the edit that caused this. " +
			"If its volume was on a node that is gone for good, delete claim " + slot.Claim.Name + " and the pod"

		return c.blockIfOverdue(slot, notRunning, remedy)
	}

	if pod.Fatal {
		return block(notRunning, fixOrRevertRemedy)
	}

	return c.blockIfOverdue(slot, notRunning, fixOrRevertRemedy)
}

// explainReport says why the member of an agent that answers is not healthy and ready.
func (c Cluster) explainReport(slot Slot) outcome.Outcome {
	report := slot.Report

	switch {
	case report.Volume == member.VolumeDamaged:
		return outcome.Waiting(reasonDataDamaged,
			"the data in claim %s is damaged: %s", slot.Claim.Name, report.Problem)

	case report.Problem != "":
		return c.explainEtcdFailing(slot)

	case slot.isFrozen():
		return outcome.Waiting(reasonRecovering, "%s is stopped for a recovery", slot.Name)

	case report.Chores.Busy == member.Defragment:
		return outcome.Waiting(reasonDefragmenting, "%s is being defragmented", slot.Name)

	case report.Learner:
		catchingUp := outcome.Waiting(reasonJoining, "waiting for learner %s to catch up", slot.Name)
		remedy := "If its log shows no progress, check that the members can reach each other"

		return c.blockIfOverdue(slot, catchingUp, remedy)

	case report.Volume == member.VolumeEmpty:
		return outcome.Waiting(reasonJoining, "%s waits to join the cluster", slot.Name)

	case !report.Serving():
		return c.explainNotServing(slot)

	default:
		return outcome.Waiting(reasonStarting, "waiting for pod %s to pass its readiness probe", slot.Pod.Name)
	}
}

func (c Cluster) explainEtcdFailing(slot Slot) outcome.Outcome {
	failing := outcome.Waiting("EtcdFailing", "etcd fails in pod %s: %s", slot.Pod.Name, slot.Report.Problem)

	// A first start gets more time. It can fail for temporary reasons, such as a name that DNS does not serve yet.
	isFirstStart := slot.volumeIs(member.VolumeEmpty)
	if !isFirstStart && slot.Pod.UnreadyFor > electionGrace {
		return block(failing, fixOrRevertRemedy)
	}

	return c.blockIfOverdue(slot, failing, fixOrRevertRemedy)
}

// explainNotServing is for a member that has data and reports no problem, but has no quorum.
func (c Cluster) explainNotServing(slot Slot) outcome.Outcome {
	if slot.Report.MovedFrom != "" && !c.Quorate() {
		return outcome.Blocked("VolumesMoved",
			"the data in claim %s looks for its peers in namespace %s. "+
				"Apply an EtcdOpsTask with config.recoverQuorum, "+
				"which starts a new cluster here from the newest volume",
			slot.Claim.Name, slot.Report.MovedFrom)
	}

	noQuorum := outcome.Waiting(reasonStarting, "waiting for %s to reach a quorum", slot.Name)
	remedy := "Check its log, the peer certificates, and that the members can reach each other"

	return c.blockIfOverdue(slot, noQuorum, remedy)
}

// ExplainRefusal returns the outcome of a decision whose step etcd has refused with ErrNotYet.
func (c Cluster) ExplainRefusal(decision Decision, refusal error) outcome.Outcome {
	slot := c.Slots[decision.Step.Ordinal]
	refused := outcome.Waiting(decision.Reason, "%s: %v", decision.Message, refusal)

	return c.blockIfOverdue(slot, refused, "The operator keeps retrying; the members' logs say why etcd refuses")
}

// blockIfOverdue returns the wait as it is, until the slot's pod has been unready for too long. Then it blocks.
func (c Cluster) blockIfOverdue(slot Slot, wait outcome.Outcome, remedy string) outcome.Outcome {
	if slot.Pod.UnreadyFor > c.NotReadyThreshold {
		return block(wait, remedy)
	}

	return wait
}

// block turns a wait into a blocked outcome with the same reason, and adds the remedy to its message.
func block(wait outcome.Outcome, remedy string) outcome.Outcome {
	return outcome.Blocked(wait.Reason, "%s. %s", wait.Message, remedy)
}

// explainNoQuorum says why there is no quorum, and whether it can come back without a recovery.
func (c Cluster) explainNoQuorum() outcome.Outcome {
	slots := c.activeSlots()
	hasInactiveVolumes := c.sizeOfAllVolumes() > len(slots)

	switch {
	case c.lostAllVolumes():
		return c.explainAllVolumesEmpty()
	case hasInactiveVolumes && all(slots, c.volumeIsWiped):
		return c.explainOnlyInactiveVolumesLeft()
	case c.lostMostVolumes() && all(slots, c.hadTimeToJoinQuorum):
		return c.explainMostVolumesLost()
	}

	// Of equally bad outcomes the first is reported. A member that is down is the most likely cause, so it goes first.
	down := filter(slots, func(slot Slot) bool { return !slot.isRunning() && !c.volumeIsUnusable(slot) })
	running := filter(slots, Slot.isRunning)

	return outcome.Worst(
		c.explainWorst(down),
		c.explainWorst(running),
		c.explainDamage(),
		outcome.Waiting(reasonStarting, "waiting for a quorum"),
	)
}

// explainWorst returns the worst explanation among the slots. It is done if there are no slots.
func (c Cluster) explainWorst(slots []Slot) outcome.Outcome {
	worst := outcome.Done()
	for _, slot := range slots {
		worst = outcome.Worst(worst, c.explain(slot))
	}

	return worst
}

// explainDamage describes a damaged volume. It is done if no volume is damaged.
func (c Cluster) explainDamage() outcome.Outcome {
	damaged := filter(c.activeSlots(), func(slot Slot) bool { return slot.volumeIs(member.VolumeDamaged) })

	return c.explainWorst(damaged)
}

func (c Cluster) explainMostVolumesLost() outcome.Outcome {
	slots := c.activeSlots()

	var details string
	if damage := c.explainDamage(); !damage.Done() {
		details = " (" + damage.Message + ")"
	}

	loss := fmt.Sprintf(
		"%d of %d volumes are empty, damaged, outdated or gone%s, so no quorum can form",
		count(slots, c.volumeIsUnusable), len(slots), details)

	if c.RecoverAfter != nil {
		return outcome.Waiting(reasonQuorumLost,
			"%s. Unless they are put back, recovery begins after %s", loss, *c.RecoverAfter)
	}

	return outcome.Blocked(reasonQuorumLost,
		"%s. The others are left as they are. "+
			"Put the volumes back, or apply an EtcdOpsTask with config.recoverQuorum, which may lose the last writes",
		loss)
}

// explainOnlyInactiveVolumesLeft is for a cluster whose members' volumes are all empty, and which still has claims from
// before it was scaled in.
func (c Cluster) explainOnlyInactiveVolumesLeft() outcome.Outcome {
	var claims []string

	for _, slot := range c.inactiveSlots() {
		if slot.Claim.Bound {
			claims = append(claims, slot.Claim.Name)
		}
	}

	return outcome.Blocked(reasonQuorumLost,
		"every member's volume is empty. Nothing is restored automatically, because the claims of members that were "+
			"scaled away (%s) may hold newer data than the backup; their pods run only to inspect them. "+
			"Apply an EtcdOpsTask with config.recoverQuorum, which takes the newest of those and the backup",
		strings.Join(claims, ", "))
}

// explainAllVolumesEmpty says why a cluster without any data is not restored from its store.
func (c Cluster) explainAllVolumesEmpty() outcome.Outcome {
	const reason = "AllVolumesEmpty"

	_, survey, reading := c.newestSurvey()
	if !reading.Done() {
		return reading
	}

	hasBackups := survey.Latest > 0
	if hasBackups && survey.Owner != 0 {
		return outcome.Blocked(reason,
			"all volumes are empty, and the store holds the history of cluster %s, which is not in this Etcd's "+
				"records. The records may be from before a restore. "+
				"To get that data back, up to revision %d, delete the Etcd and apply it again. "+
				"Its claims and its CAs stay",
			survey.Owner, survey.Latest)
	}

	aboutBackups := "it has no backups"
	if hasBackups {
		aboutBackups = "it has not written the backups in its store " +
			"(if they are its own, apply an EtcdOpsTask with config.restore)"
	}

	return outcome.Blocked(reason,
		"this cluster has been founded before, now all its volumes are empty, and %s. "+
			"It is not founded again, which would hide the loss. "+
			"Put the volumes back, or delete the Etcd and create it again, which keeps its CAs",
		aboutBackups)
}
