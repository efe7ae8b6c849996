package membermodel

import (
	"cmp"
	"maps"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

type cluster struct {
	id      member.ID
	origin  string
	entries []*entry
	leader  member.ID
	// kept is the revision that a restore has started the cluster from.
	revision, kept int64
	// minor is the version that the members have agreed on.
	minor int
	// live and history are the bytes that keys take at present, and at earlier revisions.
	live, history int64
	alarms        []member.Alarm
}

type entry struct {
	member.Peer
	// name becomes the Peer's once the member has announced it.
	name              string
	started, caughtUp bool
}

// Voters counts the newest cluster's voters, and those of them that are up and have finished starting.
func (m *Model) Voters() (voters, up int) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if len(m.clusters) == 0 {
		return 0, 0
	}

	c := m.newest()
	voters, up = m.count(c, nil)
	for _, p := range m.pods {
		if v := m.volumes[p.Volume]; v.cluster == c && m.runs(p) && p.age == 0 && !c.entry(v.id).Learner {
			up--
		}
	}

	return voters, up
}

// Members is the newest cluster's member list, with or without a quorum.
func (m *Model) Members() []member.Peer {
	m.mu.Lock()
	defer m.mu.Unlock()

	if len(m.clusters) == 0 {
		return nil
	}

	return m.newest().peers()
}

// advance lets a learner announce its name, and a tick later catch up.
func (m *Model) advance(c *cluster) (moved bool) {
	m.replicate(c)

	for _, e := range c.entries {
		if !e.caughtUp && m.isUp(c, e.ID) && m.quorate(c) {
			e.Name, e.caughtUp, moved = e.name, e.Name != "", true
		}
	}

	return moved
}

// leader elects the newest voter when it has to, which is the one most likely to be in the way.
func (m *Model) leader(c *cluster) member.ID {
	for _, e := range slices.Backward(c.entries) {
		if !m.isUp(c, c.leader) && !e.Learner {
			c.leader = e.ID
		}
	}

	return c.leader
}

func (m *Model) isUp(c *cluster, id member.ID) bool {
	return slices.ContainsFunc(m.pods, func(p *pod) bool {
		v := m.volumes[p.Volume]
		return v.cluster == c && v.id == id && m.runs(p)
	})
}

func (m *Model) count(c *cluster, except *entry) (voters, up int) {
	for _, e := range c.entries {
		if e != except && !e.Learner {
			voters++

			if m.isUp(c, e.ID) {
				up++
			}
		}
	}

	return voters, up
}

func (m *Model) quorate(c *cluster) bool {
	voters, up := m.count(c, nil)
	return up >= quorum.Quorum(voters)
}

func (c *cluster) entry(id member.ID) *entry {
	return find(c.entries, func(e *entry) bool { return e.ID == id })
}

func (c *cluster) peers() (peers []member.Peer) {
	for _, e := range c.entries {
		peers = append(peers, e.Peer)
	}

	slices.SortFunc(peers, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) })

	return peers
}

func (c *cluster) usesAny(urls []string, except *entry) bool {
	return slices.ContainsFunc(c.entries, func(e *entry) bool {
		return e != except && slices.ContainsFunc(e.PeerURLs, func(url string) bool { return slices.Contains(urls, url) })
	})
}

// hasURLs is true if the members are exactly those listed, as etcd requires of one that joins.
func (c *cluster) hasURLs(listed map[string][]string) bool {
	all := slices.Collect(maps.Values(listed))
	unlisted := func(e *entry) bool {
		return !slices.ContainsFunc(all, func(urls []string) bool { return slices.Equal(urls, e.PeerURLs) })
	}

	return len(all) == len(c.entries) && !slices.ContainsFunc(c.entries, unlisted)
}
