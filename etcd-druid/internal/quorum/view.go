package quorum

import (
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// view is a cluster whose member list is known from a linearizable read.
type view struct {
	Cluster
	// source gave the list. It is the leader, if that answered.
	source Slot
	// entries are the listed members by ordinal, and strangers those that match no slot.
	entries   map[int]member.Peer
	strangers []member.Peer
}

// view is nil without a quorum.
func (c Cluster) view() *view {
	var v *view
	for _, slot := range c.Slots {
		if c.serves(slot) && (v == nil || slot.Report.Leader) {
			v = &view{Cluster: c, source: slot, entries: map[int]member.Peer{}}
		}
	}

	if v == nil {
		return nil
	}

	for _, peer := range v.members() {
		ordinal := c.ordinalOf(peer)
		if _, taken := v.entries[ordinal]; ordinal < 0 || taken {
			v.strangers = append(v.strangers, peer)
		} else {
			v.entries[ordinal] = peer
		}
	}

	return v
}

func (c Cluster) ordinalOf(peer member.Peer) int {
	i := slices.IndexFunc(c.Slots, func(s Slot) bool { return s.Report != nil && s.Report.ID == peer.ID })
	if i >= 0 {
		return i
	}

	return slices.IndexFunc(c.Slots, func(s Slot) bool {
		return peer.Name == s.Name || overlap(peer.PeerURLs, s.PeerURLs) || s.Report != nil && overlap(peer.PeerURLs, s.Report.PeerURLs)
	})
}

// Members returns the slots' entries in the member list by ordinal, or nil without a quorum.
func (c Cluster) Members() map[int]member.Peer {
	if v := c.view(); v != nil {
		return v.entries
	}

	return nil
}

func (v *view) members() []member.Peer { return v.source.Report.Members }

func (v *view) voters() int {
	return len(slices.DeleteFunc(slices.Clone(v.members()), func(p member.Peer) bool { return p.Learner }))
}

func (v *view) hasLearner() bool { return v.voters() < len(v.members()) }

// hasLeft is true of a slot that was scaled away ahead of a higher one, and so still has its pod.
func (v *view) hasLeft(slot Slot) bool {
	_, listed := v.entries[slot.Ordinal]
	return !listed && slot.Ordinal >= v.Replicas
}

// maySpare reports whether the voters that stay would be a healthy quorum without the slot's member.
func (v *view) maySpare(slot Slot) bool {
	if entry, listed := v.entries[slot.Ordinal]; !listed || entry.Learner {
		return true
	}

	if len(v.hosts()) > 0 && !slot.running() {
		// The hosts' health is not known, but there is a quorum, and this member has no part in it.
		return true
	}

	others := count(v.Slots, func(s Slot) bool { return s.Ordinal != slot.Ordinal && v.Healthy(s) })

	return others >= Quorum(v.voters()-1)
}

// call is a step that the source's etcd takes, about the slot's member.
func (v *view) call(verb Verb, slot Slot) Step {
	return Step{
		Verb:    verb,
		Ordinal: slot.Ordinal,
		ID:      v.entries[slot.Ordinal].ID,
		Via:     v.source.Ordinal,
		Expect:  v.members(),
	}
}

// handOver moves the leadership from a slot to a healthy member that will stay, if there is one.
func (v *view) handOver(from Slot, reason string) (Decision, bool) {
	if !from.Report.Leader {
		return Decision{}, false
	}

	for _, to := range v.Slots[:v.Replicas] {
		if to.Ordinal != from.Ordinal && v.Healthy(to) {
			return take(v.call(MoveLeader, to), reason, "moving the leadership from %s to %s", from.Name, to.Name), true
		}
	}

	return Decision{}, false
}

// overlap ignores the scheme, which changes when TLS is turned on.
func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(url string) bool {
		return slices.ContainsFunc(b, func(other string) bool { return withoutScheme(url) == withoutScheme(other) })
	})
}

func withoutScheme(url string) string { return url[strings.IndexByte(url, ':')+1:] }

func sameURLs(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
