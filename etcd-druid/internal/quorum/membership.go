package quorum

import (
	"cmp"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonJoining   = "MemberJoining"
	reasonReplacing = "ReplacingMember"
	reasonScalingIn = "ScalingIn"
)

// Membership decides the next step towards a healthy voter in each of the spec's slots, and no others.
func Membership(c Cluster) Decision {
	if c.Replicas == 0 {
		return wait(outcome.Worst(c.mayHibernate(), each(c.Slots, awaitStop)().Outcome))
	}

	if early := first(c.beginRecovery, c.thawAll); early.Step != nil {
		return early
	}

	if c.Intent.Recovery != nil {
		return c.recover()
	}

	v := c.view()
	if retry := each(c.Slots, c.clearForNewMove)(); v == nil && !retry.Done() {
		return retry
	}

	if v == nil && c.movingIn() {
		return c.moveIn()
	}

	if !c.Founded() || c.foundingIsObsolete() {
		return c.authorise()
	}

	early := first(each(c.Slots, c.fence), func() Decision { return c.startFounders(v) })
	if early.Step != nil {
		return early
	}

	switch {
	case v == nil:
		return wait(outcome.Worst(c.Mismatch(), c.explainNoQuorum()))
	case c.Intent.ClusterID == 0:
		return v.adopt()
	}

	wanted := c.Slots[:c.Replicas]
	surplus := slices.Clone(c.Slots[c.Replicas:])
	slices.Reverse(surplus)

	// Dead weight goes first, because etcd refuses to add a member while too many are missing, and the
	// healthy surplus last, because it may hold the quorum until then.
	return first(
		v.updateIntent,
		each(surplus, v.removeIfNotVoting),
		each(wanted, v.removeIfLost),
		each(wanted, v.clearVolume),
		each(c.Slots, v.syncPeerURLs),
		each(wanted, v.advanceLearner),
		each(wanted, v.addIfMissing),
		each(surplus, v.removeVoter),
		v.takeOver,
		v.securePeers,
		v.reportOutsiders,
		each(wanted, v.awaitHealth),
		each(surplus, awaitStop),
	)
}

func (v *view) removeIfNotVoting(slot Slot) Decision {
	if _, listed := v.entries[slot.Ordinal]; !listed || v.Healthy(slot) {
		return Decision{}
	}

	return v.remove(slot, reasonScalingIn, "")
}

// removeIfLost acts only on positive evidence: a member that merely does not answer may come back.
// One that has forgotten its log must not, since it could vote twice, so it is removed and added anew.
func (v *view) removeIfLost(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	neverStarted := entry.Learner && entry.Name == ""
	var why string
	switch {
	case !listed || neverStarted && !slot.holds(member.VolumeDamaged) || v.isUnstartedFounder(slot) && !entry.Learner:
		return Decision{}
	case slot.idle():
		why = "its volume is empty"
	case slot.holds(member.VolumeDamaged):
		why = "its data is damaged (" + slot.Report.Problem + ")"
	case slot.holds(member.VolumeData) && slot.Report.ID != entry.ID:
		why = "its volume holds another member's data"
	case slot.Claim.Lost && !slot.running():
		why = "its volume no longer exists"
	case v.isOutvoted(slot):
		why = "etcd has found its data to differ from the others'"
	default:
		return Decision{}
	}

	return v.remove(slot, reasonReplacing, ", because "+why)
}

func (v *view) remove(slot Slot, reason, because string) Decision {
	if !v.maySpare(slot) && v.serves(slot) && slot.holds(member.VolumeDamaged) {
		return wait(outcome.Blocked("DataDamaged",
			"member %s still serves, but will not start again%s, and the cluster cannot do without it. "+
				"Keep its pod running, take a snapshot, and raise spec.replicas to at least 3", slot.Name, because))
	}

	if !v.maySpare(slot) {
		return wait(outcome.Waiting(reason,
			"member %s has to be removed%s, but too few of the others are healthy", slot.Name, because))
	}

	if v.serves(slot) {
		if decision, moving := v.handOver(slot, reason); moving {
			return decision
		}
	}

	return take(v.call(Remove, slot), reason, "removing member %s%s", slot.Name, because)
}

// clearVolume readies a slot whose volume holds nothing that the cluster still counts on.
func (v *view) clearVolume(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	if listed && (!entry.Learner || entry.Name != "") || v.isForeign(slot) {
		return Decision{}
	}

	switch {
	case slot.Claim.Lost && !slot.Claim.Deleted && !slot.running():
		return take(Step{Verb: DeleteClaim, Ordinal: slot.Ordinal}, reasonReplacing,
			"deleting claim %s, whose volume no longer exists", slot.Claim.Name)
	case slot.holds(member.VolumeDamaged) && !listed, slot.holds(member.VolumeData) && slot.Report.ID != entry.ID:
		return order(slot, member.Order{Verb: member.Discard}, reasonReplacing,
			"setting aside the data of the removed member %s", slot.Name)
	}

	return Decision{}
}

// syncPeerURLs tells the cluster where a member listens once its pod really does.
func (v *view) syncPeerURLs(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	isIt := slot.Report != nil && (slot.Report.ID == entry.ID || slot.idle() && entry.Learner)
	if !listed || !isIt || len(slot.Report.PeerURLs) == 0 || sameURLs(entry.PeerURLs, slot.Report.PeerURLs) || v.awaitsTLS(slot) {
		return Decision{}
	}

	return v.announce(slot)
}

func (v *view) announce(slot Slot) Decision {
	step := v.call(UpdatePeerURLs, slot)
	step.PeerURLs = slot.Report.PeerURLs

	return take(step, "UpdatingPeerURLs", "announcing member %s at %s", slot.Name, strings.Join(step.PeerURLs, ", "))
}

func (v *view) advanceLearner(slot Slot) Decision {
	entry := v.entries[slot.Ordinal]
	switch {
	case !entry.Learner:
	case slot.idle() && entry.Name == "":
		return order(slot, member.Order{
			Verb:           member.Join,
			InitialCluster: v.initialClusterOf(v.members()),
			Hosts:          v.hostIDs(),
		}, reasonJoining, "starting %s as a learner", slot.Name)
	case slot.holds(member.VolumeData) && slot.Report.ID == entry.ID && slot.Report.Learner && slot.Report.Problem == "" && entry.Name != "" && !slot.Pod.Terminating:
		return take(v.call(Promote, slot), reasonJoining, "promoting learner %s", slot.Name)
	}

	return Decision{}
}

func (v *view) addIfMissing(slot Slot) Decision {
	if _, listed := v.entries[slot.Ordinal]; listed || !slot.idle() || slot.Claim.Deleted {
		return Decision{}
	}

	if v.hasLearner() || v.soleVoterIsMoving() || !sameURLs(slot.Report.PeerURLs, slot.PeerURLs) {
		return Decision{}
	}

	// etcd would refuse, and asking it again and again would only hide which member is down.
	serving := count(v.Slots, v.serves) + len(v.hosts())
	if serving < v.voters() && serving < Quorum(v.voters()+1) {
		return Decision{}
	}

	step := v.call(AddLearner, slot)
	step.PeerURLs = slot.PeerURLs
	if v.hasPlainVoter() {
		// Some may have no certificate to call it with yet.
		step.PeerURLs = member.WithoutTLS(slot.PeerURLs)
	}

	return take(step, reasonJoining, "adding %s as a learner", slot.Name)
}

// soleVoterIsMoving is true until a lone member has the address and the CA that its new peers will have.
func (v *view) soleVoterIsMoving() bool {
	moving := v.source.Pod.OtherPeerCA || !sameURLs(v.entries[v.source.Ordinal].PeerURLs, v.source.PeerURLs)

	return v.voters() == 1 && moving
}

// removeVoter shrinks the cluster only when every member that stays has a vote, and a volume that will last.
func (v *view) removeVoter(slot Slot) Decision {
	if _, listed := v.entries[slot.Ordinal]; !listed {
		return Decision{}
	}

	for _, staying := range v.Slots[:v.Replicas] {
		if entry, listed := v.entries[staying.Ordinal]; !listed || entry.Learner || staying.Claim.Deleted {
			return Decision{}
		}
	}

	return v.remove(slot, reasonScalingIn, "")
}

func (v *view) reportOutsiders() Decision {
	i := slices.IndexFunc(v.strangers, func(p member.Peer) bool { return !v.isHost(p) })
	if i < 0 {
		return wait(v.Mismatch())
	}

	stranger := v.strangers[i]

	return wait(outcome.Blocked("UnknownMember",
		"member %s at %s was not added by the operator. Remove it with: etcdctl member remove %s",
		stranger.ID, strings.Join(stranger.PeerURLs, ", "), stranger.ID))
}

func (v *view) awaitHealth(slot Slot) Decision {
	if v.Healthy(slot) && slot.Pod.Ready {
		return Decision{}
	}

	return wait(v.explain(slot))
}

func awaitStop(slot Slot) Decision {
	if slot.Pod.Exists {
		return wait(outcome.Waiting("MemberStopping", "waiting for pod %s to stop", slot.Pod.Name))
	}

	return Decision{}
}

// initialClusterOf is the member list as a joining member must quote it.
func (c Cluster) initialClusterOf(members []member.Peer) string {
	var entries []string
	for _, peer := range members {
		name := cmp.Or(peer.Name, peer.ID.String())
		if ordinal := c.ordinalOf(peer); ordinal >= 0 {
			name = c.Slots[ordinal].Name
		}

		for _, url := range peer.PeerURLs {
			entries = append(entries, name+"="+url)
		}
	}

	return strings.Join(entries, ",")
}
