package quorum

import (
	"fmt"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// A member that has just started needs this long, at most, to find its peers and elect a leader.
const electionGrace = 20 * time.Second

// explain says why a slot has no healthy, ready member.
func (c Cluster) explain(slot Slot) outcome.Outcome {
	pod := slot.Pod
	report := slot.Report
	overdue := pod.UnreadyFor > c.Patience
	switch {
	case !pod.Exists:
		return stuckIf(overdue, outcome.Waiting("PodMissing", "waiting for pod %s to be created", pod.Name), "The StatefulSet's events say why it is not")
	case pod.Terminating:
		return stuckIf(overdue, outcome.Waiting("MemberStopping", "waiting for pod %s to stop", pod.Name),
			"If its node is gone for good, delete the node, and claim "+slot.Claim.Name+" if the volume went with it")
	case report == nil && pod.Trouble != "" && !pod.Scheduled:
		return stuckIf(overdue, outcome.Waiting("PodNotRunning", "pod %s does not run: %s", pod.Name, pod.Trouble),
			"Make room for it, or revert the edit that brought this. If its volume was on a node that is gone for good, delete claim "+slot.Claim.Name+" and the pod")
	case report == nil && pod.Trouble != "":
		return stuckIf(pod.Fatal || overdue, outcome.Waiting("PodNotRunning", "pod %s does not run: %s", pod.Name, pod.Trouble),
			"Remove the cause, or revert the edit that brought it")
	case report == nil && !pod.Started:
		return stuckIf(overdue, outcome.Waiting("MemberStarting", "waiting for pod %s to start", pod.Name), "See the pod's events")
	case report == nil:
		return stuckIf(overdue, outcome.Waiting("MemberUnreachable", "pod %s does not answer the operator", pod.Name),
			"Check its node, and that network policies let the operator reach spec.etcd.wrapperPort")
	case report.Volume == member.VolumeDamaged:
		return outcome.Waiting("DataDamaged", "the data in claim %s is damaged: %s", slot.Claim.Name, report.Problem)
	case report.Problem != "":
		// A first start can fail for passing reasons, such as a name that DNS does not serve yet.
		return stuckIf(report.Volume != member.VolumeEmpty && pod.UnreadyFor > electionGrace || overdue,
			outcome.Waiting("EtcdFailing", "etcd fails in pod %s: %s", pod.Name, report.Problem),
			"Remove the cause, or revert the edit that brought it")
	case slot.frozen():
		return outcome.Waiting(reasonRecovering, "%s is stopped for a recovery", slot.Name)
	case report.Chores.Busy == member.Defragment:
		return outcome.Waiting(reasonDefragmenting, "%s is being defragmented", slot.Name)
	case report.Learner:
		return stuckIf(overdue, outcome.Waiting(reasonJoining, "waiting for learner %s to catch up", slot.Name),
			"If its log shows no progress, check that the members can reach each other")
	case report.Volume == member.VolumeEmpty:
		return outcome.Waiting(reasonJoining, "%s waits to join the cluster", slot.Name)
	case !report.Serving() && report.MovedFrom != "" && !c.Quorate():
		return outcome.Blocked("VolumesMoved", "the data in claim %s looks for its peers in namespace %s. "+
			"Apply an EtcdOpsTask with config.recoverQuorum, which starts the cluster anew here from the newest volume", slot.Claim.Name, report.MovedFrom)
	case !report.Serving():
		return stuckIf(overdue, outcome.Waiting("MemberStarting", "waiting for %s to reach a quorum", slot.Name),
			"Check its log, the peer certificates, and that the members can reach each other")
	}

	return outcome.Waiting("MemberStarting", "waiting for pod %s to pass its readiness probe", pod.Name)
}

// Refused is the outcome of a decision whose step etcd will not take yet.
func (c Cluster) Refused(decision Decision, refusal error) outcome.Outcome {
	waiting := outcome.Waiting(decision.Reason, "%s: %v", decision.Message, refusal)
	return stuckIf(c.Slots[decision.Step.Ordinal].Pod.UnreadyFor > c.Patience, waiting,
		"The operator goes on trying; the members' logs say why etcd refuses")
}

func stuckIf(stuck bool, waiting outcome.Outcome, remedy string) outcome.Outcome {
	if stuck {
		return outcome.Blocked(waiting.Reason, "%s. %s", waiting.Message, remedy)
	}

	return waiting
}

// explainNoQuorum tells a quorum that may come back from one whose volumes are gone.
func (c Cluster) explainNoQuorum() outcome.Outcome {
	pods := c.Slots[:c.Size()]
	var cause, damage outcome.Outcome
	for _, slot := range pods {
		if slot.holds(member.VolumeDamaged) {
			damage = outcome.Worst(damage, c.explain(slot))
		} else if !c.isGone(slot) && !slot.running() {
			cause = outcome.Worst(cause, c.explain(slot))
		}
	}

	for _, slot := range pods {
		if slot.running() {
			cause = outcome.Worst(cause, c.explain(slot))
		}
	}

	switch {
	case c.lostAll():
		return c.explainAllEmpty()
	case count(pods, c.isLost) == len(pods) && c.volumes() > len(pods):
		return c.explainOldVolumes()
	case c.lostMost() && count(pods, c.hasHadItsChance) == len(pods):
		if !damage.Done() {
			damage.Message = " (" + damage.Message + ")"
		}

		loss := fmt.Sprintf(
			"%d of %d volumes are empty, damaged, outdated or gone%s, so no quorum can form",
			count(pods, c.isGone), len(pods), damage.Message)
		if c.RecoverAfter != nil {
			return outcome.Waiting("QuorumLost",
				"%s. Unless they are put back, recovery begins after %s", loss, *c.RecoverAfter)
		}

		return outcome.Blocked("QuorumLost",
			"%s. The others are left as they are. "+
				"Put the volumes back, or apply an EtcdOpsTask with config.recoverQuorum, "+
				"which may lose the last writes", loss)
	}

	return outcome.Worst(cause, damage, outcome.Waiting("MemberStarting", "waiting for a quorum"))
}

// explainOldVolumes is for members that are all empty, beside the claims of members that were scaled away.
func (c Cluster) explainOldVolumes() outcome.Outcome {
	var claims []string
	for _, slot := range c.Slots[c.Size():] {
		if slot.Claim.Bound {
			claims = append(claims, slot.Claim.Name)
		}
	}

	return outcome.Blocked("QuorumLost", "every member's volume is empty. Nothing is restored unasked, because the claims of members that were "+
		"scaled away (%s) may hold newer data than the backup; their pods run only to look. "+
		"Apply an EtcdOpsTask with config.recoverQuorum, which takes the newest of those and the backup", strings.Join(claims, ", "))
}

func (c Cluster) explainAllEmpty() outcome.Outcome {
	_, survey, unknown := c.newestBackup()
	backups := "it has no backups"
	switch {
	case !unknown.Done():
		return unknown
	case survey.Latest > 0 && survey.Owner == 0:
		backups = "it has not written the backups in its store (if they are its own, apply an EtcdOpsTask with config.restore)"
	case survey.Latest > 0:
		return outcome.Blocked("AllVolumesEmpty", "all volumes are empty, and the store holds the history of cluster %s, of which this Etcd's records "+
			"know nothing; they may be from before a restore. To get that data back, up to revision %d, delete the Etcd and apply it again. "+
			"Its claims and its CAs stay", survey.Owner, survey.Latest)
	}

	return outcome.Blocked("AllVolumesEmpty",
		"this cluster has been founded before, now all its volumes are empty, and %s. "+
			"It is not founded again, which would hide the loss. "+
			"Put the volumes back, or delete the Etcd and create it again, which keeps its CAs", backups)
}
