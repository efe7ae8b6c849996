package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonJoiningExisting  = "JoiningExistingCluster"
	reasonExistingMismatch = "ExistingClusterMismatch"
)

// The minor versions of etcd 3 that an existing cluster may run.
const (
	oldestJoinableMinor = 5
	newestJoinableMinor = 7
)

// discardBeforeJoining sets aside the data of a member that the existing cluster has removed, so that the slot can join
// again.
func (c Cluster) discardBeforeJoining(slot Slot) Decision {
	aboutToJoin := c.Existing != nil && c.Intent.ClusterID == 0
	if !aboutToJoin && c.Intent.Move == nil {
		return Decision{}
	}

	if !slot.wasRemoved() {
		return Decision{}
	}

	return giveOrder(slot, member.Order{Verb: member.Discard}, reasonJoiningExisting,
		"setting aside the data of the removed member %s", slot.Name)
}

// joinExisting makes one slot's member a voter in the existing cluster. That member then reports the member list, and
// the ordinary rules add the others.
func (c Cluster) joinExisting() Decision {
	if c.Intent.Move == nil {
		return c.inspectExisting()
	}

	for _, slot := range c.activeSlots() {
		if slot.volumeIs(member.VolumeData) && !c.isForeign(slot) {
			return c.promoteFirstMember(slot)
		}
	}

	return c.startFirstMember()
}

// inspectExisting has the first pod look at the existing cluster, and records a Move if that is the cluster which the
// spec describes. Nothing changes in the existing cluster before then.
func (c Cluster) inspectExisting() Decision {
	if volumes := c.awaitEmptyVolumes(); !volumes.Done() {
		return noStep(volumes)
	}

	slot := c.Slots[0]
	found := slot.Report.Host

	visit := giveOrder(slot, c.orderForExisting(member.Visit), reasonJoiningExisting, "looking at the existing cluster")
	if visit.Step != nil || found == nil {
		return visit
	}

	if found.Problem != "" {
		return blocked("ExistingClusterUnreachable",
			"%s.clientEndpoints: pod %s finds no quorum of %s: %s. "+
				"Correct the endpoints, or let the pod reach them",
			existingField, slot.Pod.Name, c.Existing, found.Problem)
	}

	if mismatch := c.checkExistingMembers(slot, found.Members); !mismatch.Done() {
		return noStep(mismatch)
	}

	if mismatch := c.checkExistingDatabase(slot, *found); !mismatch.Done() {
		return noStep(mismatch)
	}

	intent := Intent{
		ClusterID: found.ClusterID,
		Size:      c.Replicas,
		Move: &Move{
			Endpoints: c.Existing.Endpoints,
			Hosts:     filter(found.Members, c.Existing.lists),
		},
	}

	step := Step{Verb: Record, Intent: intent, NormalEvent: true}

	return takeStep(step, reasonJoiningExisting, "joining the existing cluster %s", found.ClusterID)
}

// checkExistingMembers is blocked unless the spec lists exactly the members that the slot's agent has found.
func (c Cluster) checkExistingMembers(slot Slot, found []member.Peer) outcome.Outcome {
	for _, peer := range found {
		// An earlier Etcd of the same name may have left a learner behind.
		if isLearnerAt(peer, slot.PeerURLs) {
			continue
		}

		if !c.Existing.lists(peer) {
			return outcome.Blocked(reasonExistingMismatch,
				"%s.members lacks member %q at %s. List every member as `etcdctl member list` shows it",
				existingField, peer.Name, joinURLs(peer.PeerURLs))
		}
	}

	for _, listed := range c.Existing.Members {
		exists := slices.ContainsFunc(found, func(peer member.Peer) bool {
			return peer.Name == listed.Name && sameURLs(peer.PeerURLs, listed.PeerURLs)
		})

		if !exists {
			return outcome.Blocked(reasonExistingMismatch,
				"%s.members: the cluster has no member %q at %s. List every member as `etcdctl member list` shows it",
				existingField, listed.Name, joinURLs(listed.PeerURLs))
		}
	}

	return outcome.Done()
}

// checkExistingDatabase is blocked unless the slot's etcd fits the existing cluster's version and size.
func (c Cluster) checkExistingDatabase(slot Slot, found member.Host) outcome.Outcome {
	existingMinor := member.ParseVersion(found.Version).Minor
	ownMinor := member.ParseVersion(slot.Report.Version).Minor

	switch {
	case existingMinor < oldestJoinableMinor || existingMinor > newestJoinableMinor:
		return outcome.Blocked(reasonExistingMismatch,
			"%s runs etcd %s, and only 3.5, 3.6 or 3.7 can be joined. "+
				"Upgrade it first, or move its data through a snapshot",
			existingField, found.Version)

	case existingMinor != ownMinor:
		return outcome.Blocked(reasonExistingMismatch,
			"spec.etcd.image runs etcd %s, and the existing cluster %s. "+
				"Join with an image of 3.%d, and upgrade afterwards",
			slot.Report.Version, found.Version, existingMinor)

	case isFull(found.Size, c.Quota):
		return outcome.Blocked(reasonExistingMismatch,
			"spec.etcd.quota is too small for the existing database, and would stop all its writes. Raise it")

	default:
		return outcome.Done()
	}
}

// startFirstMember has one slot's agent add its member to the existing cluster as a learner, and then start it.
func (c Cluster) startFirstMember() Decision {
	members := c.existingMemberList()
	slot := c.chooseFirstMember(members)

	if slot.volumeIs(member.VolumeDamaged) && !slot.isRunning() {
		return giveOrder(slot, member.Order{Verb: member.Discard}, reasonJoiningExisting,
			"setting aside the damaged data of %s", slot.Name)
	}

	if !slot.canStartNewMember() {
		return noStep(c.explain(slot))
	}

	isAdded := slices.ContainsFunc(members, func(peer member.Peer) bool {
		return isUnstartedLearner(peer) && sameURLs(peer.PeerURLs, slot.Report.PeerURLs)
	})

	if !isAdded {
		enlist := c.orderForExisting(member.Enlist)

		return c.giveJoiningOrder(slot, enlist, "adding "+slot.Name+" to the existing cluster as a learner")
	}

	join := c.orderForExisting(member.Join)
	join.InitialCluster = c.initialClusterForJoining(members)
	join.Hosts = c.hostIDs()

	return c.giveJoiningOrder(slot, join, "starting "+slot.Name+" as a learner of the existing cluster")
}

// existingMemberList returns the member list that the first pod has found in the existing cluster, or nil.
func (c Cluster) existingMemberList() []member.Peer {
	report := c.Slots[0].Report
	if report == nil || report.Host == nil {
		return nil
	}

	return report.Host.Members
}

// chooseFirstMember returns the slot that the existing cluster already lists as a learner, because etcd allows only one
// learner at a time. If there is none, it returns the first slot.
func (c Cluster) chooseFirstMember(members []member.Peer) Slot {
	for _, slot := range c.activeSlots() {
		for _, peer := range members {
			if isLearnerAt(peer, slot.PeerURLs) {
				return slot
			}
		}
	}

	return c.Slots[0]
}

func isLearnerAt(peer member.Peer, peerURLs []string) bool {
	return peer.Learner && sameURLs(peer.PeerURLs, peerURLs)
}

// promoteFirstMember has the agent of a member that has started ask the existing cluster to promote it.
func (c Cluster) promoteFirstMember(slot Slot) Decision {
	if !slot.Report.Learner {
		return noStep(outcome.Worst(c.explain(slot), c.Mismatch()))
	}

	promote := c.orderForExisting(member.Promote)

	return c.giveJoiningOrder(slot, promote, "promoting learner "+slot.Name+" in the existing cluster")
}

// giveJoiningOrder gives an order for the existing cluster to the slot's agent. Once the pod has the order, any problem
// that the agent reports is added to the message.
func (c Cluster) giveJoiningOrder(slot Slot, order member.Order, message string) Decision {
	decision := giveOrder(slot, order, reasonJoiningExisting, "%s", message)
	if decision.Step != nil {
		return decision
	}

	problem := slot.Report.Problem
	if found := slot.Report.Host; found != nil && found.Problem != "" {
		problem = found.Problem
	}

	if problem == "" {
		return decision
	}

	failing := outcome.Waiting(reasonJoiningExisting, "%s: %s", message, problem)

	return noStep(c.blockIfOverdue(slot, failing, "Check that the members of both clusters can reach each other"))
}
