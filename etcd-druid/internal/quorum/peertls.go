package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonSecuringPeers = "SecuringPeers"

// securePeers turns TLS on between members. A rollout first gives each the certificates to call with, while
// it goes on listening as it is listed. Then, one member at a time, the list changes and the member restarts.
func (v *view) securePeers() Decision {
	waiting := slices.DeleteFunc(slices.Clone(v.Slots), func(s Slot) bool { return !v.awaitsTLS(s) })
	if len(waiting) == 0 {
		return Decision{}
	}

	for _, slot := range waiting {
		problem := slot.Report.PeerProblem
		if problem != "" && v.isWhole() && !slices.ContainsFunc(v.Slots, v.listensPlainly) {
			return wait(outcome.Blocked("PeerTLSFailing",
				"no further member changes to TLS, because it fails for %s, %s. "+
					"Check that the peer certificate names every member, "+
					"or set spec.etcd.peerUrlTls.skipClientSANVerification", slot.Name, problem))
		}
	}

	lacksCertificates := func(s Slot) bool { return s.Report != nil && member.ArePlain(s.Report.PeerURLs) }
	if !v.isWhole() || slices.ContainsFunc(v.Slots, func(s Slot) bool { return v.Healthy(s) && (s.stale() || lacksCertificates(s) || v.listensPlainly(s)) }) {
		return wait(outcome.Waiting(reasonSecuringPeers,
			"%d members wait for their turn to listen for peers with TLS", len(waiting)))
	}

	slot := RestartOrder(waiting, func(s Slot) bool { return s.Report.Leader })[0]
	if decision, moving := v.handOver(slot, reasonSecuringPeers); moving {
		return decision
	}

	return v.announce(slot)
}

// awaitsTLS is true of a member that has its certificate, and is listed, and would listen, without it.
func (v *view) awaitsTLS(slot Slot) bool {
	if slot.Report == nil || !member.ArePlain(v.entries[slot.Ordinal].PeerURLs) || member.ArePlain(slot.Report.PeerURLs) {
		return false
	}

	return slot.Report.PlainPeer || !slot.running() || !slot.holds(member.VolumeData)
}

// listensPlainly is true of a member that is listed with TLS, and has to restart to use it.
func (v *view) listensPlainly(slot Slot) bool {
	entry, listed := v.entries[slot.Ordinal]
	return listed && slot.Report != nil && slot.Report.PlainPeer && slot.Report.ID == entry.ID && !member.ArePlain(entry.PeerURLs)
}

func (v *view) hasPlainVoter() bool {
	return slices.ContainsFunc(v.members(), func(p member.Peer) bool { return !p.Learner && member.ArePlain(p.PeerURLs) })
}

// markPlainListeners hands those members to the rollout.
func (c Cluster) markPlainListeners() Cluster {
	if v := c.view(); v != nil {
		c.Slots = slices.Clone(c.Slots)
		for i, slot := range c.Slots {
			c.Slots[i].Pod.Outdated = slot.Pod.Outdated || v.listensPlainly(slot)
		}
	}

	return c
}

// provenPeers holds back the members that cannot call one which has changed its CA before them. That one is
// still restarted, since the edit may be its cure.
func (v *view) provenPeers(stale []Slot) ([]Slot, outcome.Outcome) {
	cannotCall := func(s Slot) bool { return s.Report.PeerProblem != "" && !s.Report.PlainPeer }

	proven := slices.DeleteFunc(slices.Clone(stale), cannotCall)
	if len(proven) > 0 {
		return proven, outcome.Done()
	}

	return nil, outcome.Blocked("PeerTLSFailing", "no further member changes to the CA of spec.etcd.peerUrlTls, because it fails for %s, %s. "+
		"Check that the peer certificate names every member, or set spec.etcd.peerUrlTls.skipClientSANVerification",
		stale[0].Name, stale[0].Report.PeerProblem)
}
