package quorum

import (
	"cmp"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonMovingIn = "JoiningExistingCluster"
	existingField  = "spec.etcd.bootstrapWithExistingCluster"
)

// Existing is a cluster that runs elsewhere, as the spec describes it. Its Members have no IDs.
type Existing struct {
	Endpoints []string
	Members   []member.Peer
}

// Move is what has to be known of a joined cluster once the spec no longer says.
type Move struct {
	Endpoints []string `json:"endpoints"`
	// Hosts are its own members, which are removed once the spec has dropped them.
	Hosts []member.Peer `json:"hosts"`
	// Joined is true once every slot has had a vote.
	Joined bool `json:"joined,omitempty"`
}

func (c Cluster) movingIn() bool {
	return c.Intent.Move != nil || c.Existing != nil && !c.Founded()
}

func (c Cluster) endpoints() []string {
	if c.Existing != nil {
		return c.Existing.Endpoints
	}

	return c.Intent.Move.Endpoints
}

func (c Cluster) errand(verb member.Verb) member.Order {
	return member.Order{Verb: verb, Endpoints: strings.Join(c.endpoints(), ","), ClusterID: c.Intent.ClusterID}
}

// clearForNewMove sets aside the data of a member that has left the cluster which is to be joined.
func (c Cluster) clearForNewMove(slot Slot) Decision {
	beforeMove := c.Existing != nil && c.Intent.ClusterID == 0
	if !slot.wasRemoved() || !beforeMove && c.Intent.Move == nil {
		return Decision{}
	}

	return order(slot, member.Order{Verb: member.Discard}, reasonMovingIn,
		"setting aside the data of the removed member %s", slot.Name)
}

func (s Slot) wasRemoved() bool {
	return s.holds(member.VolumeData) && strings.Contains(s.Report.Problem, member.RemovalNotice)
}

// moveIn gets one member a vote in the other cluster. From then on there is a view, and the ordinary
// rules add the rest.
func (c Cluster) moveIn() Decision {
	if c.Intent.Move == nil {
		return c.approach()
	}

	pods := c.Slots[:c.Size()]
	i := slices.IndexFunc(pods, func(s Slot) bool { return s.holds(member.VolumeData) && !c.isForeign(s) })
	if i >= 0 {
		if scout := pods[i]; scout.Report.Learner {
			return c.follow(scout, c.errand(member.Promote), "promoting learner %s in the existing cluster")
		}

		return wait(outcome.Worst(c.explain(pods[i]), c.Mismatch()))
	}

	scout, listed := pickScout(pods)
	if scout.holds(member.VolumeDamaged) && !scout.running() {
		return order(scout, member.Order{Verb: member.Discard}, reasonMovingIn, "setting aside the damaged data of %s", scout.Name)
	}
	if !scout.idle() {
		return wait(c.explain(scout))
	}

	if slices.ContainsFunc(listed, func(p member.Peer) bool {
		return p.Learner && p.Name == "" && sameURLs(p.PeerURLs, scout.Report.PeerURLs)
	}) {
		join := c.errand(member.Join)
		join.InitialCluster = c.initialClusterOf(listed)
		join.Hosts = c.hostIDs()

		return c.follow(scout, join, "starting %s as a learner of the existing cluster")
	}

	return c.follow(scout, c.errand(member.Enlist), "adding %s to the existing cluster as a learner")
}

// pickScout takes the first slot, unless that has found another listed as a learner: etcd takes one at a
// time. It also returns the member list that was found.
func pickScout(pods []Slot) (Slot, []member.Peer) {
	if pods[0].Report == nil || pods[0].Report.Host == nil {
		return pods[0], nil
	}

	listed := pods[0].Report.Host.Members
	learner := slices.IndexFunc(pods, func(s Slot) bool {
		return slices.ContainsFunc(listed, func(p member.Peer) bool { return p.Learner && sameURLs(p.PeerURLs, s.PeerURLs) })
	})

	return pods[max(learner, 0)], listed
}

// follow gives an order, and passes on why it is not getting anywhere.
func (c Cluster) follow(slot Slot, errand member.Order, format string) Decision {
	decision := order(slot, errand, reasonMovingIn, format, slot.Name)

	problem := slot.Report.Problem
	if slot.Report.Host != nil {
		problem = cmp.Or(slot.Report.Host.Problem, problem)
	}

	if decision.Step == nil && problem != "" {
		waiting := outcome.Waiting(reasonMovingIn, "%s: %s", decision.Message, problem)
		decision.Outcome = stuckIf(slot.Pod.UnreadyFor > c.Patience, waiting,
			"Check that the members of both clusters can reach each other")
	}

	return decision
}

// approach changes nothing in the other cluster until it has been found to be the one that the spec describes.
func (c Cluster) approach() Decision {
	if unseen := c.allIdle(); !unseen.Done() {
		return wait(unseen)
	}

	scout := c.Slots[0]
	host := scout.Report.Host
	visit := order(scout, c.errand(member.Visit), reasonMovingIn, "looking at the existing cluster")
	if visit.Step != nil || host == nil {
		return visit
	}

	if host.Problem != "" {
		return wait(outcome.Blocked("ExistingClusterUnreachable",
			"%s.clientEndpoints: pod %s finds no quorum of %s: %s. Correct them, or let the pod reach them",
			existingField, scout.Pod.Name, c.Existing, host.Problem))
	}

	if unfit := c.checkHost(scout, *host); !unfit.Done() {
		return wait(unfit)
	}

	hosts := slices.DeleteFunc(slices.Clone(host.Members), func(p member.Peer) bool { return !c.Existing.names(p) })
	intent := Intent{
		ClusterID: host.ClusterID,
		Size:      c.Replicas,
		Move:      &Move{Endpoints: c.Existing.Endpoints, Hosts: hosts},
	}

	return take(Step{
		Verb:      Record,
		Intent:    intent,
		Announced: true,
	}, reasonMovingIn, "joining the existing cluster %s", host.ClusterID)
}

func (c Cluster) checkHost(scout Slot, host member.Host) outcome.Outcome {
	const reason = "ExistingClusterMismatch"
	for _, peer := range host.Members {
		// An earlier Etcd of this name may have left a learner behind.
		leftOver := peer.Learner && sameURLs(peer.PeerURLs, scout.PeerURLs)
		if !leftOver && !c.Existing.names(peer) {
			return outcome.Blocked(reason,
				"%s.members lacks member %q at %s. List every member as `etcdctl member list` shows it",
				existingField, peer.Name, strings.Join(peer.PeerURLs, ", "))
		}
	}

	for _, stated := range c.Existing.Members {
		if !slices.ContainsFunc(host.Members, func(p member.Peer) bool { return p.Name == stated.Name && sameURLs(p.PeerURLs, stated.PeerURLs) }) {
			return outcome.Blocked(reason,
				"%s.members: the cluster has no member %q at %s. List every member as `etcdctl member list` shows it",
				existingField, stated.Name, strings.Join(stated.PeerURLs, ", "))
		}
	}

	theirs := member.ParseVersion(host.Version)
	switch {
	case theirs.Minor < 5 || theirs.Minor > 7:
		return outcome.Blocked(reason,
			"%s runs etcd %s, and only 3.5, 3.6 or 3.7 can be joined. "+
				"Upgrade it first, or move its data through a snapshot", existingField, host.Version)
	case theirs.Minor != member.ParseVersion(scout.Report.Version).Minor:
		return outcome.Blocked(reason,
			"spec.etcd.image runs etcd %s, and the existing cluster %s. "+
				"Join with an image of 3.%d, and upgrade afterwards", scout.Report.Version, host.Version, theirs.Minor)
	case isFull(host.Size, c.Quota):
		return outcome.Blocked(reason,
			"spec.etcd.quota is too small for the existing database, and would stop all its writes. Raise it")
	}

	return outcome.Done()
}

func (e *Existing) String() string {
	var members []string
	for _, stated := range e.Members {
		members = append(members, stated.Name+" ("+strings.Join(stated.PeerURLs, ", ")+")")
	}

	return strings.Join(members, ", ")
}

func (e *Existing) names(peer member.Peer) bool {
	return e != nil && slices.ContainsFunc(e.Members, func(stated member.Peer) bool { return stated.Name == peer.Name })
}
