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

// contactTicks stands for the five seconds that etcd wants to have been in touch with a peer before it
// counts on it.
const contactTicks = 3

// Change implements quorum.Members, with etcd's rules for reconfiguration.
func (m *Model) Change(_ context.Context, server quorum.Server, step quorum.Step) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	via, err := m.podAt(server.Address)
	if err != nil {
		return err
	}

	v := m.volumes[via.Volume]
	c := v.cluster
	if !m.runs(via) || !m.quorate(c) || c.entry(v.id).Learner {
		return errors.New("listing the members: the member has no quorum, or no vote")
	}

	changed := func(e *entry) bool {
		return !slices.ContainsFunc(step.Expect, func(p member.Peer) bool { return p.ID == e.ID && p.Learner == e.Learner })
	}
	if len(c.entries) != len(step.Expect) || slices.ContainsFunc(c.entries, changed) {
		return notYet(errors.New("the member list has changed"))
	}

	target := c.entry(step.ID)
	switch {
	case step.Verb == quorum.AddLearner:
		return m.addLearner(c, via, step.PeerURLs)
	case step.Verb == quorum.MoveLeader:
		return m.moveLeader(c, v.id, target)
	case step.Verb == quorum.Compact:
		c.history = 0
		return nil
	case step.Verb == quorum.Disarm:
		m.disarm(c, step.Alarm)
		return nil
	case target == nil:
		return rpctypes.ErrMemberNotFound
	case step.Verb == quorum.Promote:
		return promote(target)
	case step.Verb == quorum.Remove:
		return step.RemoveOne(func(id member.ID) error { return m.remove(c, via, c.entry(id)) })
	case step.Verb != quorum.UpdatePeerURLs:
		return fmt.Errorf("%s is not a call to etcd", step.Verb)
	case c.usesAny(step.PeerURLs, target):
		return rpctypes.ErrPeerURLExist
	default:
		target.PeerURLs = step.PeerURLs
		return nil
	}
}

func (m *Model) addLearner(c *cluster, via *pod, urls []string) error {
	voters, _ := m.count(c, nil)
	switch {
	case voters > 1 && m.inContact(c, via) < quorum.Quorum(voters+1):
		return notYet(rpctypes.ErrUnhealthy)
	case c.usesAny(urls, nil):
		return rpctypes.ErrPeerURLExist
	case voters < len(c.entries):
		return rpctypes.ErrTooManyLearners
	}

	c.entries = append(c.entries, &entry{Peer: member.Peer{ID: m.newID(), PeerURLs: urls, Learner: true}})

	return nil
}

// promote does not ask whether a learner that once caught up is still there, and neither does etcd.
func promote(target *entry) error {
	switch {
	case !target.Learner:
		return rpctypes.ErrMemberNotLearner
	case !target.caughtUp:
		return notYet(rpctypes.ErrMemberLearnerNotReady)
	}

	target.Learner = false

	return nil
}

func (m *Model) remove(c *cluster, via *pod, target *entry) error {
	others, _ := m.count(c, target)
	switch {
	case target.Learner:
	case others == 0:
		return notYet(rpctypes.ErrMemberNotEnoughStarted)
	case m.isUp(c, target.ID) && m.inContact(c, via)-1 < quorum.Quorum(others):
		return notYet(rpctypes.ErrUnhealthy)
	}

	c.entries = slices.DeleteFunc(c.entries, func(e *entry) bool { return e == target })

	return nil
}

func (m *Model) moveLeader(c *cluster, via member.ID, target *entry) error {
	switch {
	case m.leader(c) != via:
		return notYet(rpctypes.ErrNotLeader)
	case target == nil || target.Learner:
		return rpctypes.ErrBadLeaderTransferee
	case !m.isUp(c, target.ID):
		return context.DeadlineExceeded
	}

	c.leader = target.ID

	return nil
}

// inContact counts the pod's own member, and the voters that it has been in touch with for long enough.
func (m *Model) inContact(c *cluster, via *pod) (voters int) {
	for _, p := range m.pods {
		v := m.volumes[p.Volume]
		if v.cluster == c && m.runs(p) && !c.entry(v.id).Learner && (p == via || min(p.age, via.age) == contactTicks) {
			voters++
		}
	}

	return voters
}

func notYet(cause error) error { return fmt.Errorf("%w: %w", quorum.ErrNotYet, cause) }
