package membermodel

import (
	"reflect"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// StartElsewhere founds a cluster that no operator runs, and returns once it serves. Each name is also a
// pod's UID, volume and host, with the peer URL http://NAME:2380.
func (m *Model) StartElsewhere(version string, names ...string) {
	var entries []string
	for _, name := range names {
		m.Start(Pod{
			UID:      name,
			Host:     name,
			Volume:   name,
			Name:     name,
			PeerURLs: []string{"http://" + name + ":2380"},
			Version:  version,
		})

		entries = append(entries, name+"=http://"+name+":2380")
	}

	m.mu.Lock()

	for _, name := range names {
		m.podWithUID(name).order = member.Order{
			Verb:           member.Found,
			Token:          m.volumes[name].token,
			InitialCluster: strings.Join(entries, ","),
		}
	}

	m.mu.Unlock()

	for busy := true; busy; {
		busy = m.Tick()
	}
}

// visit carries out an order against the cluster at its endpoints.
func (m *Model) visit(p *pod) (moved bool) {
	before := p.host
	v := m.volumes[p.Volume]
	p.host = nil
	if p.order.Endpoints == "" || p.order.Token != v.token {
		return before != nil
	}

	p.host = &member.Host{Problem: p.order.Endpoints + ": connection refused"}
	for endpoint := range strings.SplitSeq(p.order.Endpoints, ",") {
		_, address, _ := strings.Cut(endpoint, "://")
		if via, err := m.podAt(address); err == nil && m.serves(via) {
			c := m.volumes[via.Volume].cluster
			p.host = &member.Host{ClusterID: c.id, Members: c.peers(), Version: via.Version, Size: c.live + c.history}
			leader := m.leader(c)

			if err := m.changeHost(p, via, c); err != nil {
				p.host.Problem = err.Error()
			}

			return !reflect.DeepEqual(before, p.host) || !reflect.DeepEqual(c.peers(), p.host.Members) || leader != c.leader
		}
	}

	return !reflect.DeepEqual(before, p.host)
}

func (m *Model) changeHost(p, via *pod, c *cluster) error {
	own := find(c.entries, func(e *entry) bool { return slices.Equal(e.PeerURLs, p.PeerURLs) })
	verb := p.order.Verb
	switch {
	case p.order.ClusterID != c.id:
	case verb == member.Enlist && own == nil:
		return m.addLearner(c, via, p.PeerURLs)
	case verb == member.Enlist && own.Name != "":
		return m.remove(c, via, own)
	case verb == member.Promote && own != nil && own.Learner:
		return promote(own)
	case verb == member.TakeLead && slices.Contains(strings.Split(p.order.Hosts, ","), c.leader.String()):
		return m.moveLeader(c, c.leader, own)
	}

	return nil
}

// Terminate ends a pod as the kubelet would. A voter in a cluster that it is moving into leaves that first.
func (m *Model) Terminate(uid string) {
	m.leaveHosts(uid)
	m.Stop(uid)
}

func (m *Model) leaveHosts(uid string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	p := m.podWithUID(uid)
	if p == nil || !m.serves(p) {
		return
	}

	v := m.volumes[p.Volume]
	own := v.cluster.entry(v.id)
	votingHost := func(e *entry) bool { return !e.Learner && slices.Contains(strings.Split(v.hosts, ","), e.ID.String()) }
	if own.Learner || !slices.ContainsFunc(v.cluster.entries, votingHost) {
		return
	}

	// The agent keeps trying for longer than etcd takes to trust its connections.
	v.cluster.entries = slices.DeleteFunc(v.cluster.entries, func(e *entry) bool { return e == own })
	m.empty(p.Volume)
}
