package membermodel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// contactTicks stands for five seconds. etcd counts on a peer only after it has been connected for that long.
const contactTicks = 3

// Change carries out one of the steps that call etcd, under etcd's rules for changing members.
func (m *Model) Change(_ context.Context, endpoint quorum.Server, step quorum.Step) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	server, err := m.podAt(endpoint.Address)
	if err != nil {
		return err
	}

	if !m.canListMembers(server) {
		return errors.New("listing the members: the member has no quorum, or no vote")
	}

	cluster := m.volumeOf(server).cluster
	if !cluster.hasMembers(step.Expect) {
		return notYet(errors.New("the member list has changed"))
	}

	switch step.Verb {
	case quorum.AddLearner:
		return m.addLearner(cluster, server, step.PeerURLs)

	case quorum.MoveLeader:
		return m.moveLeader(cluster, m.volumeOf(server).memberID, cluster.entry(step.ID))

	case quorum.Compact:
		cluster.historyBytes = 0
		return nil

	case quorum.Disarm:
		m.disarm(cluster, step.Alarm)
		return nil

	default:
		return m.changeMember(cluster, server, step)
	}
}

// canListMembers reports whether the pod's etcd answers a linearizable read of the member list.
func (m *Model) canListMembers(pod *podState) bool {
	if !m.runs(pod) {
		return false
	}

	volume := m.volumeOf(pod)

	return m.hasQuorum(volume.cluster) && !volume.entry().Learner
}

// hasMembers reports whether the cluster has exactly the expected members, with the same learners.
func (c *clusterState) hasMembers(expected []member.Peer) bool {
	if len(c.entries) != len(expected) {
		return false
	}

	for _, entry := range c.entries {
		isExpected := slices.ContainsFunc(expected, func(peer member.Peer) bool {
			return peer.ID == entry.ID && peer.Learner == entry.Learner
		})

		if !isExpected {
			return false
		}
	}

	return true
}

// changeMember carries out a step about a member that has to be in the list.
func (m *Model) changeMember(cluster *clusterState, server *podState, step quorum.Step) error {
	target := cluster.entry(step.ID)
	if target == nil {
		return rpctypes.ErrMemberNotFound
	}

	switch step.Verb {
	case quorum.Promote:
		return promote(target)

	case quorum.Remove:
		return step.RemoveOne(func(id member.ID) error {
			return m.removeMember(cluster, server, cluster.entry(id))
		})

	case quorum.UpdatePeerURLs:
		if cluster.otherMemberUses(step.PeerURLs, target) {
			return rpctypes.ErrPeerURLExist
		}

		target.PeerURLs = step.PeerURLs

		return nil

	default:
		return fmt.Errorf("%s is not a call to etcd", step.Verb)
	}
}

func (m *Model) addLearner(cluster *clusterState, server *podState, urls []string) error {
	voters := cluster.voters()

	if voters > 1 && m.votersInContact(cluster, server) < quorum.Quorum(voters+1) {
		return notYet(rpctypes.ErrUnhealthy)
	}

	if cluster.otherMemberUses(urls, nil) {
		return rpctypes.ErrPeerURLExist
	}

	if voters < len(cluster.entries) {
		return rpctypes.ErrTooManyLearners
	}

	learner := member.Peer{ID: m.newID(), PeerURLs: urls, Learner: true}
	cluster.entries = append(cluster.entries, &memberEntry{Peer: learner})

	return nil
}

// promote makes a learner a voter. Like etcd, it does not check that a learner which has caught up still runs.
func promote(target *memberEntry) error {
	if !target.Learner {
		return rpctypes.ErrMemberNotLearner
	}

	if !target.caughtUp {
		return notYet(rpctypes.ErrMemberLearnerNotReady)
	}

	target.Learner = false

	return nil
}

func (m *Model) removeMember(cluster *clusterState, server *podState, target *memberEntry) error {
	if !target.Learner {
		otherVoters := cluster.voters() - 1
		if otherVoters == 0 {
			return notYet(rpctypes.ErrMemberNotEnoughStarted)
		}

		// etcd always lets a member go that is down.
		othersInContact := m.votersInContact(cluster, server) - 1
		if m.isUp(cluster, target.ID) && othersInContact < quorum.Quorum(otherVoters) {
			return notYet(rpctypes.ErrUnhealthy)
		}
	}

	cluster.removeEntry(target)

	return nil
}

// moveLeader handles a call to the member with serverID. The target is nil if no member has the requested ID.
func (m *Model) moveLeader(cluster *clusterState, serverID member.ID, target *memberEntry) error {
	leader := m.electLeader(cluster)

	switch {
	case leader != serverID:
		return notYet(rpctypes.ErrNotLeader)
	case target == nil || target.Learner:
		return rpctypes.ErrBadLeaderTransferee
	case !m.isUp(cluster, target.ID):
		return context.DeadlineExceeded
	}

	cluster.leader = target.ID

	return nil
}

// votersInContact counts the server's own member, and the voters that it has been connected to for long enough.
func (m *Model) votersInContact(cluster *clusterState, server *podState) int {
	voters := 0

	for _, pod := range m.runningPods(cluster) {
		if m.volumeOf(pod).entry().Learner {
			continue
		}

		connectedFor := min(pod.uptime, server.uptime)
		if pod == server || connectedFor == contactTicks {
			voters++
		}
	}

	return voters
}

func notYet(cause error) error {
	return fmt.Errorf("%w: %w", quorum.ErrNotYet, cause)
}
