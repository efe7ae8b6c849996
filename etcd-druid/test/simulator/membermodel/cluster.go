package membermodel

import (
	"cmp"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// clusterState is what the members of one etcd cluster agree on.
type clusterState struct {
	id member.ID
	// origin identifies the order that founded the cluster.
	origin string
	// entries are the member list, from the oldest member to the newest.
	entries []*memberEntry
	// leader may be out of date. Use Model.electLeader.
	leader member.ID
	// minor is the minor version that the members have agreed on.
	minor int

	revision int64
	// restoredFrom is the last revision of the data that a recovery started this cluster from.
	restoredFrom int64
	// keyBytes is the size of the current keys, and historyBytes is the size of their earlier revisions.
	keyBytes     int64
	historyBytes int64
	alarms       []member.Alarm
}

// memberEntry is one entry of a member list.
type memberEntry struct {
	member.Peer

	// ownName is the name that the member has started with. It becomes the Peer's Name once the member announces it.
	ownName  string
	started  bool
	caughtUp bool
}

// Voters counts the newest cluster's voters, and those of them that are up and have finished starting.
func (m *Model) Voters() (voters, up int) {
	m.mu.Lock()
	defer m.mu.Unlock()

	cluster := m.newestCluster()
	if cluster == nil {
		return 0, 0
	}

	starting := 0

	for _, pod := range m.runningPods(cluster) {
		if pod.uptime == 0 && !m.volumeOf(pod).entry().Learner {
			starting++
		}
	}

	return cluster.voters(), m.votersUp(cluster) - starting
}

// Members returns the newest cluster's member list, whether or not that cluster has a quorum.
func (m *Model) Members() []member.Peer {
	m.mu.Lock()
	defer m.mu.Unlock()

	cluster := m.newestCluster()
	if cluster == nil {
		return nil
	}

	return cluster.peers()
}

// Write adds one revision to the newest cluster, if it has a quorum.
func (m *Model) Write() {
	m.mu.Lock()
	defer m.mu.Unlock()

	cluster := m.newestCluster()
	if cluster == nil || !m.hasQuorum(cluster) {
		return
	}

	cluster.revision++
	m.replicate(cluster)
}

// newestCluster returns nil if no cluster has been started.
func (m *Model) newestCluster() *clusterState {
	if len(m.clusters) == 0 {
		return nil
	}

	return m.clusters[len(m.clusters)-1]
}

// replicate brings the volumes of the running members to the cluster's revision, if there is a quorum.
func (m *Model) replicate(cluster *clusterState) {
	if !m.hasQuorum(cluster) {
		return
	}

	if cluster != m.newestCluster() {
		m.recordViolation("cluster %s has a quorum after it was replaced", cluster.id)
	}

	for _, pod := range m.runningPods(cluster) {
		m.volumeOf(pod).revision = cluster.revision
	}
}

// advanceNewMembers lets a new member announce its name in one tick, and catch up in the next.
func (m *Model) advanceNewMembers(cluster *clusterState) bool {
	changed := false

	for _, entry := range cluster.entries {
		if entry.caughtUp || !m.isUp(cluster, entry.ID) || !m.hasQuorum(cluster) {
			continue
		}

		entry.caughtUp = entry.Name != ""
		entry.Name = entry.ownName
		changed = true
	}

	return changed
}

// electLeader returns the leader. If that member is down, it first elects the newest voter that is up, because that is
// the voter that the operator is most likely to remove or restart next.
func (m *Model) electLeader(cluster *clusterState) member.ID {
	for _, candidate := range slices.Backward(cluster.entries) {
		if m.isUp(cluster, cluster.leader) {
			break
		}

		if !candidate.Learner {
			cluster.leader = candidate.ID
		}
	}

	return cluster.leader
}

// runningPods returns the pods in which a member of the cluster runs.
func (m *Model) runningPods(cluster *clusterState) []*podState {
	var running []*podState

	for _, pod := range m.pods {
		if m.volumeOf(pod).cluster == cluster && m.runs(pod) {
			running = append(running, pod)
		}
	}

	return running
}

// isUp reports whether the member with that ID runs in some pod.
func (m *Model) isUp(cluster *clusterState, id member.ID) bool {
	for _, pod := range m.pods {
		volume := m.volumeOf(pod)
		holdsMember := volume.cluster == cluster && volume.memberID == id

		if holdsMember && m.runs(pod) {
			return true
		}
	}

	return false
}

func (m *Model) votersUp(cluster *clusterState) int {
	up := 0

	for _, entry := range cluster.entries {
		if !entry.Learner && m.isUp(cluster, entry.ID) {
			up++
		}
	}

	return up
}

func (m *Model) hasQuorum(cluster *clusterState) bool {
	return m.votersUp(cluster) >= quorum.Quorum(cluster.voters())
}

func (c *clusterState) voters() int {
	voters := 0

	for _, entry := range c.entries {
		if !entry.Learner {
			voters++
		}
	}

	return voters
}

// dataSize returns the size of a database that has just been defragmented.
func (c *clusterState) dataSize() int64 {
	return c.keyBytes + c.historyBytes
}

// entry returns nil if no member has that ID.
func (c *clusterState) entry(id member.ID) *memberEntry {
	return find(c.entries, func(entry *memberEntry) bool { return entry.ID == id })
}

// entryAt returns nil if no member has exactly those URLs.
func (c *clusterState) entryAt(urls []string) *memberEntry {
	return find(c.entries, func(entry *memberEntry) bool { return slices.Equal(entry.PeerURLs, urls) })
}

func (c *clusterState) removeEntry(removed *memberEntry) {
	c.entries = slices.DeleteFunc(c.entries, func(entry *memberEntry) bool { return entry == removed })
}

// peers returns the member list as an agent reports it, sorted by ID.
func (c *clusterState) peers() []member.Peer {
	var peers []member.Peer
	for _, entry := range c.entries {
		peers = append(peers, entry.Peer)
	}

	slices.SortFunc(peers, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) })

	return peers
}

// otherMemberUses reports whether a member other than self has any of the URLs. Self may be nil.
func (c *clusterState) otherMemberUses(urls []string, self *memberEntry) bool {
	for _, entry := range c.entries {
		if entry == self {
			continue
		}

		for _, url := range urls {
			if slices.Contains(entry.PeerURLs, url) {
				return true
			}
		}
	}

	return false
}

// matches reports whether the initial cluster has exactly this cluster's members. etcd requires that for joining.
func (c *clusterState) matches(initial initialCluster) bool {
	if len(initial) != len(c.entries) {
		return false
	}

	for _, entry := range c.entries {
		if !initial.hasMemberAt(entry.PeerURLs) {
			return false
		}
	}

	return true
}
