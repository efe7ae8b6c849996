package quorum

import (
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// An Etcd can take over a cluster that runs elsewhere. The original members of that cluster are called hosts. They have
// no agents, so the operator does not know their health, and calls them only through the agents of its own pods.
//
//  1. One pod inspects the existing cluster, and its member joins it (existing_join.go). The ordinary membership rules
//     then add the other members.
//  2. One of the new members becomes the leader. Each host is removed when the spec stops listing it
//     (existing_takeover.go).
//
// If the Etcd is deleted before the last host is gone, its members leave the cluster (existing_leave.go).

const existingField = "spec.etcd.bootstrapWithExistingCluster"

// Existing is a cluster that runs elsewhere, as the spec describes it.
type Existing struct {
	// Endpoints are its client URLs.
	Endpoints []string
	// Members are its members. They have names and peer URLs, but no IDs.
	Members []member.Peer
}

// String lists the members, for a message.
func (e *Existing) String() string {
	var members []string
	for _, peer := range e.Members {
		members = append(members, peer.Name+" ("+joinURLs(peer.PeerURLs)+")")
	}

	return strings.Join(members, ", ")
}

// lists reports whether the spec lists a member of that name. A nil Existing lists none.
func (e *Existing) lists(peer member.Peer) bool {
	if e == nil {
		return false
	}

	return slices.ContainsFunc(e.Members, func(listed member.Peer) bool { return listed.Name == peer.Name })
}

// Move is the record of an existing cluster that the Etcd has begun to join. The operator needs it after the user has
// removed that cluster from the spec.
type Move struct {
	// Endpoints are the client URLs of the existing cluster.
	Endpoints []string `json:"endpoints"`
	// Hosts are the original members that the cluster still has.
	Hosts []member.Peer `json:"hosts"`
	// Joined is true once every slot has had a healthy voter.
	Joined bool `json:"joined,omitempty"`
}

// isJoiningExisting reports whether the Etcd is about to join an existing cluster, or still shares one with hosts.
func (c Cluster) isJoiningExisting() bool {
	if c.Intent.Move != nil {
		return true
	}

	return c.Existing != nil && !c.Founded()
}

// existingEndpoints returns the client URLs of the existing cluster, from the spec or else from the record.
func (c Cluster) existingEndpoints() []string {
	if c.Existing != nil {
		return c.Existing.Endpoints
	}

	return c.Intent.Move.Endpoints
}

// orderForExisting returns an order that has an agent call the existing cluster.
func (c Cluster) orderForExisting(verb member.Verb) member.Order {
	return member.Order{
		Verb:      verb,
		Endpoints: strings.Join(c.existingEndpoints(), ","),
		ClusterID: c.Intent.ClusterID,
	}
}

// isHost reports whether the spec or the record lists the peer as an original member of the existing cluster.
func (c Cluster) isHost(peer member.Peer) bool {
	if c.Existing.lists(peer) {
		return true
	}

	if c.Intent.Move == nil {
		return false
	}

	return slices.ContainsFunc(c.Intent.Move.Hosts, func(host member.Peer) bool { return host.ID == peer.ID })
}

// hosts returns the hosts that are still in the member list.
func (v *view) hosts() []member.Peer {
	return filter(v.unmatched, v.isHost)
}

func (v *view) hasHosts() bool {
	return len(v.hosts()) > 0
}

// hostIDs returns the value for member.Order.Hosts. It is empty unless a Move is recorded.
func (c Cluster) hostIDs() string {
	if c.Intent.Move == nil {
		return ""
	}

	var ids []string
	for _, host := range c.Intent.Move.Hosts {
		ids = append(ids, host.ID.String())
	}

	return strings.Join(ids, ",")
}

// moveToRecord returns the Move that fits the member list. It is nil once no host is left.
func (v *view) moveToRecord() *Move {
	if !v.hasHosts() {
		return nil
	}

	joinedBefore := v.Intent.Move != nil && v.Intent.Move.Joined

	return &Move{
		Endpoints: v.existingEndpoints(),
		Hosts:     v.hosts(),
		Joined:    joinedBefore || v.allWantedReady(),
	}
}
