package membermodel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const removed = member.RemovalNotice

// runs is true while the pod's etcd is a live member of a cluster.
func (m *Model) runs(p *pod) bool {
	v := m.volumes[p.Volume]
	return v.cluster != nil && !v.damaged && v.frozen == "" && !m.halted(p) && v.cluster.entry(v.id) != nil && p.canOpen(v.cluster)
}

func (m *Model) halted(p *pod) bool {
	return p.order.Verb == member.Halt && p.order.Token == m.volumes[p.Volume].token
}

// supervise runs whatever data the volume holds, which for a removed member means again and again.
func (m *Model) supervise(p *pod) (moved bool) {
	if m.runs(p) {
		moved = p.age < contactTicks
		p.age = min(p.age+1, contactTicks)
		p.trying = false
		p.problem = ""

		return moved
	}

	p.age = 0
	v := m.volumes[p.Volume]
	switch {
	case v.cluster == nil:
	case v.damaged || v.frozen != "" || m.halted(p) || !p.canOpen(v.cluster):
		p.trying = false
	case p.trying:
		moved = p.problem != removed
		p.trying = false
		p.problem = removed
	default:
		moved = p.problem != removed
		p.trying = true
	}

	return moved
}

// obey takes a pod's order one stage further.
func (m *Model) obey(p *pod) (moved bool) {
	v := m.volumes[p.Volume]
	starts := v.cluster == nil && v.frozen == "" && (p.order.Verb == member.Found || p.order.Verb == member.Join)
	valid := p.order.Token == v.token
	switch {
	case valid && starts && !p.trying:
		p.trying = true
		return p.problem == "" || m.canStart(p)
	case valid && starts:
		moved = p.problem == ""
		p.trying = false

		return m.startOn(p, v) || moved
	case valid && v.cluster != nil && p.order.Verb == member.Discard:
		if !v.damaged && v.cluster == m.newest() && v.cluster.entry(v.id) != nil {
			m.harm = append(m.harm, fmt.Errorf(
				"the data of member %s was discarded while its cluster counted on it", p.Name))
		}

		m.empty(p.Volume)
		p.trying = false
		p.problem = ""

		return true
	case v.cluster == nil:
		// The problem outlasts the order: only an etcd that works puts an end to it.
		p.trying = false
	}

	return false
}

func (m *Model) canStart(p *pod) bool {
	listed := parseInitialCluster(p.order.InitialCluster)
	return p.answersTo(listed[p.Name]) && (p.order.Verb == member.Found || m.joinable(listed) != nil)
}

func (m *Model) joinable(listed map[string][]string) *cluster {
	return find(m.clusters, func(c *cluster) bool { return m.quorate(c) && c.hasURLs(listed) })
}

func (m *Model) startOn(p *pod, v *volume) (started bool) {
	listed := parseInitialCluster(p.order.InitialCluster)
	c := m.joinable(listed)
	if p.order.Verb == member.Found {
		c = m.found(p.order, listed)
	}

	var own *entry
	if c != nil && p.answersTo(listed[p.Name]) {
		own = find(c.entries, func(e *entry) bool { return slices.Equal(e.PeerURLs, listed[p.Name]) })
	}

	if own == nil {
		p.problem = "the initial cluster does not match"
		return false
	}

	// A learner that has not announced itself has never voted, and the operator cannot tell that it ran.
	if own.started && (!own.Learner || own.Name != "") {
		m.harm = append(m.harm, fmt.Errorf(
			"member %s started on an empty volume under its old ID, and may vote twice", p.Name))
	}

	own.started = true
	own.name = p.Name
	p.problem = ""
	p.anonymous = false
	v.cluster = c
	v.id = own.ID
	v.token = m.newToken()
	v.hosts = p.order.Hosts
	v.size = c.live + c.history
	v.chores.Defragmented.At = Epoch
	p.plain = !slices.Equal(own.PeerURLs, p.PeerURLs)

	return true
}

// found returns the cluster that the order's founders share.
func (m *Model) found(order member.Order, listed map[string][]string) *cluster {
	origin := order.ClusterToken + " " + order.InitialCluster
	if c := find(m.clusters, func(c *cluster) bool { return c.origin == origin }); c != nil {
		return c
	}

	if len(m.clusters) > 0 {
		m.harm = append(m.harm, fmt.Errorf("a second cluster was founded: %s", order.InitialCluster))
	}

	for location, held := range m.stores {
		if held.latest > 0 && slices.ContainsFunc(m.pods, func(p *pod) bool { return p.Backup != nil && p.Backup.Store == location }) {
			m.harm = append(m.harm, fmt.Errorf("an empty cluster was founded although %s holds backups", location))
		}
	}

	c := &cluster{id: m.newID(), origin: origin, revision: 1}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		c.entries = append(c.entries, &entry{Peer: member.Peer{ID: m.newID(), Name: name, PeerURLs: listed[name]}})
	}

	m.clusters = append(m.clusters, c)

	return c
}

func parseInitialCluster(text string) map[string][]string {
	urls := map[string][]string{}
	for pair := range strings.SplitSeq(text, ",") {
		name, url, _ := strings.Cut(pair, "=")
		urls[name] = append(urls[name], url)
		slices.Sort(urls[name])
	}

	return urls
}
