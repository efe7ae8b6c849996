package membermodel

import (
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Write has the newest cluster take one more revision, if it has a quorum.
func (m *Model) Write() {
	m.mu.Lock()
	defer m.mu.Unlock()

	if c := m.newest(); c != nil && m.quorate(c) {
		c.revision++
		m.replicate(c)
	}
}

// Revisions are the newest cluster's present one, and the one that a restore has started it from.
func (m *Model) Revisions() (present, kept int64) {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.newest().revision, m.newest().kept
}

func (m *Model) newest() *cluster {
	if len(m.clusters) == 0 {
		return nil
	}

	return m.clusters[len(m.clusters)-1]
}

func (m *Model) replicate(c *cluster) {
	if !m.quorate(c) {
		return
	}

	if c != m.newest() {
		m.harm = append(m.harm, fmt.Errorf("cluster %s has a quorum after it was replaced", c.id))
	}

	for _, p := range m.pods {
		if v := m.volumes[p.Volume]; v.cluster == c && m.runs(p) {
			v.revision = c.revision
		}
	}
}

// recover carries out the orders of a recovery.
func (m *Model) recover(p *pod) (moved bool) {
	v := m.volumes[p.Volume]
	order := p.order
	switch {
	case order.Token != v.token:
		return false
	case order.Verb == member.Freeze && v.frozen != order.Recovery:
		v.frozen = order.Recovery
		p.trying = false
		p.problem = ""
	case order.Verb == member.Thaw && v.frozen != "":
		v.frozen = ""
	case order.Verb == member.Restore && v.frozen == order.Recovery && order.Fetched == "":
		m.restore(p, v.revision)
	case order.Verb == member.Restore && v.frozen == order.Recovery && order.Fetched == p.fetch.ID && p.fetch.Revision > 0:
		m.restore(p, p.fetch.Revision)
	default:
		return false
	}

	return true
}

func (m *Model) restore(p *pod, kept int64) {
	for _, old := range m.clusters {
		if old.id == p.order.ClusterID {
			m.harm = append(m.harm, fmt.Errorf("cluster %s was started twice", old.id))
		} else if old.revision >= p.order.Revision {
			m.harm = append(m.harm, fmt.Errorf(
				"the new cluster starts at revision %d, and %d has been served", p.order.Revision, old.revision))
		}
	}

	if slices.ContainsFunc(m.pods, m.runs) {
		m.harm = append(m.harm, fmt.Errorf("%s was restored while an old member ran", p.Name))
	}

	own := &entry{Peer: member.Peer{ID: m.newID(), Name: p.Name, PeerURLs: p.PeerURLs}, name: p.Name, started: true}
	c := &cluster{id: p.order.ClusterID, entries: []*entry{own}, revision: p.order.Revision, kept: kept}
	m.clusters = append(m.clusters, c)
	m.volumes[p.Volume] = &volume{token: m.newToken(), cluster: c, id: own.ID, revision: c.revision}
	p.anonymous = false
}
