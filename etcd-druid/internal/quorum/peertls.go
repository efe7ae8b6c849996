package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// TLS is turned on between running members in two stages:
//
//  1. A rollout gives every pod its certificates. Each member can then call its peers over TLS. It still listens
//     without TLS, because the member list has its http URLs.
//  2. One member at a time, the member list gets its https URLs, and the member restarts to listen with TLS.

const (
	reasonSecuringPeers  = "SecuringPeers"
	reasonPeerTLSFailing = "PeerTLSFailing"

	peerTLSRemedy = "Check that the peer certificate names every member, " +
		"or set spec.etcd.peerUrlTls.skipClientSANVerification"
)

// syncPeerURLs updates a member's URLs in the member list, once its pod really has the new ones. It leaves the change
// from http to https to securePeers.
func (v *view) syncPeerURLs(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	if !listed || slot.Report == nil {
		return Decision{}
	}

	holdsMember := slot.Report.ID == entry.ID
	willStartMember := entry.Learner && slot.canStartNewMember()

	if !holdsMember && !willStartMember {
		return Decision{}
	}

	podURLs := slot.Report.PeerURLs
	if len(podURLs) == 0 || sameURLs(entry.PeerURLs, podURLs) {
		return Decision{}
	}

	if v.awaitsTLSURLs(slot) {
		return Decision{}
	}

	return v.updatePeerURLs(slot)
}

// updatePeerURLs lists the slot's member under the URLs that its pod reports.
func (v *view) updatePeerURLs(slot Slot) Decision {
	step := v.etcdCall(UpdatePeerURLs, slot)
	step.PeerURLs = slot.Report.PeerURLs

	return takeStep(step, "UpdatingPeerURLs", "announcing member %s at %s", slot.Name, joinURLs(step.PeerURLs))
}

// securePeers lists the next member under its https URLs. Rollout then restarts that member.
func (v *view) securePeers() Decision {
	pending := filter(v.Slots, v.awaitsTLSURLs)
	if len(pending) == 0 {
		return Decision{}
	}

	// While a member is down or has yet to restart, calls to it are expected to fail. After that, a failure means that
	// the certificates do not work, and a second member with TLS could not talk to the first.
	lastChangeIsComplete := v.isFullyHealthy() && !slices.ContainsFunc(v.Slots, v.mustRestartForTLS)

	for _, slot := range pending {
		if lastChangeIsComplete && slot.Report.PeerProblem != "" {
			return blocked(reasonPeerTLSFailing,
				"no further member changes to TLS, because it fails for %s, %s. %s",
				slot.Name, slot.Report.PeerProblem, peerTLSRemedy)
		}
	}

	if !v.isFullyHealthy() || slices.ContainsFunc(v.Slots, v.holdsUpChangeToTLS) {
		return waiting(reasonSecuringPeers, "%d members wait for their turn to listen for peers with TLS", len(pending))
	}

	slot := firstInRestartOrder(pending)

	if move := v.moveLeadershipFrom(slot, reasonSecuringPeers); move.Step != nil {
		return move
	}

	return v.updatePeerURLs(slot)
}

// holdsUpChangeToTLS reports whether the slot's member has to restart before the next member gets its https URLs.
func (v *view) holdsUpChangeToTLS(slot Slot) bool {
	if !v.Healthy(slot) {
		return false
	}

	lacksCertificates := member.ArePlain(slot.Report.PeerURLs)

	return lacksCertificates || slot.needsRestart() || v.mustRestartForTLS(slot)
}

// awaitsTLSURLs reports whether the slot is between the two stages: its pod has certificates, but its member is listed
// without TLS, and listens that way.
func (v *view) awaitsTLSURLs(slot Slot) bool {
	listedWithoutTLS := member.ArePlain(v.entries[slot.Ordinal].PeerURLs)
	hasCertificates := slot.Report != nil && !member.ArePlain(slot.Report.PeerURLs)

	if !listedWithoutTLS || !hasCertificates {
		return false
	}

	// A member that has yet to start will listen as it is listed.
	hasStarted := slot.isRunning() && slot.volumeIs(member.VolumeData)

	return slot.Report.PlainPeer || !hasStarted
}

// mustRestartForTLS reports whether the slot's member is listed with TLS, and still listens without it.
func (v *view) mustRestartForTLS(slot Slot) bool {
	entry, listed := v.entries[slot.Ordinal]
	if !listed || member.ArePlain(entry.PeerURLs) {
		return false
	}

	return slot.Report != nil && slot.Report.ID == entry.ID && slot.Report.PlainPeer
}

func (v *view) hasVoterWithoutTLS() bool {
	return slices.ContainsFunc(v.members(), func(peer member.Peer) bool {
		return !peer.Learner && member.ArePlain(peer.PeerURLs)
	})
}

// withPlainListenersOutdated returns a copy of the cluster in which the pods that must restart for TLS are Outdated.
func (c Cluster) withPlainListenersOutdated() Cluster {
	v := c.view()
	if v == nil {
		return c
	}

	c.Slots = slices.Clone(c.Slots)

	for i, slot := range c.Slots {
		if v.mustRestartForTLS(slot) {
			c.Slots[i].Pod.Outdated = true
		}
	}

	return c
}

// cannotCallTLSPeers reports whether the member uses TLS, and fails to call a peer. Agents check that while the peer CA
// changes.
func (s Slot) cannotCallTLSPeers() bool {
	return s.Report != nil && s.Report.PeerProblem != "" && !s.Report.PlainPeer
}

// blockedByNewPeerCA explains that the rollout of a new peer CA has stopped, because the slot cannot call a peer.
func blockedByNewPeerCA(slot Slot) Decision {
	return blocked(reasonPeerTLSFailing,
		"no further member changes to the CA of spec.etcd.peerUrlTls, because it fails for %s, %s. %s",
		slot.Name, slot.Report.PeerProblem, peerTLSRemedy)
}
