package membermodel

import (
	"maps"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// runs reports whether the pod's etcd runs as a member of a cluster.
func (m *Model) runs(pod *podState) bool {
	return m.volumeOf(pod).entry() != nil && m.canRunOnData(pod)
}

// serves reports whether the pod's member has finished starting, and its cluster has a quorum.
func (m *Model) serves(pod *podState) bool {
	if !m.runs(pod) || pod.uptime == 0 {
		return false
	}

	return m.hasQuorum(m.volumeOf(pod).cluster)
}

// canRunOnData reports whether the agent would start etcd on the data of its volume, which must not be empty.
func (m *Model) canRunOnData(pod *podState) bool {
	volume := m.volumeOf(pod)
	if volume.damaged || volume.frozenFor != "" {
		return false
	}

	return !m.isHalted(pod) && pod.canOpen(volume.cluster)
}

func (m *Model) isHalted(pod *podState) bool {
	return pod.order.Verb == member.Halt && m.hasValidOrder(pod)
}

// hasValidOrder reports whether the pod's order quotes the present token of its volume.
func (m *Model) hasValidOrder(pod *podState) bool {
	return pod.order.Token == m.volumeOf(pod).token
}

// supervise runs etcd on whatever data the volume holds.
func (m *Model) supervise(pod *podState) bool {
	if m.runs(pod) {
		changed := pod.uptime < contactTicks

		pod.uptime = min(pod.uptime+1, contactTicks)
		pod.attempting = false
		pod.problem = ""

		return changed
	}

	pod.uptime = 0

	if m.volumeOf(pod).cluster == nil {
		return false
	}

	if !m.canRunOnData(pod) {
		pod.attempting = false

		return false
	}

	// The member has been removed. Its etcd starts in one tick and fails in the next, again and again.
	changed := pod.problem != member.RemovalNotice

	if pod.attempting {
		pod.problem = member.RemovalNotice
	}

	pod.attempting = !pod.attempting

	return changed
}

// followVolumeOrder takes an order that fills or empties the volume one stage further: Found, Join or Discard.
func (m *Model) followVolumeOrder(pod *podState) bool {
	volume := m.volumeOf(pod)
	verb := pod.order.Verb

	if volume.cluster != nil {
		if verb != member.Discard || !m.hasValidOrder(pod) {
			return false
		}

		m.discard(pod)

		return true
	}

	isStartOrder := verb == member.Found || verb == member.Join
	if isStartOrder && m.hasValidOrder(pod) && volume.frozenFor == "" {
		return m.attemptStart(pod)
	}

	// A problem stays when the order is withdrawn. Only an etcd that works clears it.
	pod.attempting = false

	return false
}

func (m *Model) discard(pod *podState) {
	volume := m.volumeOf(pod)

	isCurrentMember := volume.cluster == m.newestCluster() && volume.entry() != nil
	if isCurrentMember && !volume.damaged {
		m.recordViolation("the data of member %s was discarded while its cluster counted on it", pod.Name)
	}

	m.emptyVolume(pod.Volume)
	pod.attempting = false
	pod.problem = ""
}

// attemptStart starts etcd on an empty volume. The process starts in one tick, and succeeds or fails in the next. An
// attempt that only repeats an earlier failure does not count as a change.
func (m *Model) attemptStart(pod *podState) bool {
	isFirstAttempt := pod.problem == ""

	if !pod.attempting {
		pod.attempting = true

		return isFirstAttempt || m.startWouldSucceed(pod)
	}

	pod.attempting = false
	started := m.startMember(pod)

	return started || isFirstAttempt
}

func (m *Model) startWouldSucceed(pod *podState) bool {
	initial := parseInitialCluster(pod.order.InitialCluster)
	if !pod.canListenAt(initial[pod.Name]) {
		return false
	}

	return pod.order.Verb == member.Found || m.joinableCluster(initial) != nil
}

// joinableCluster returns the cluster that has a quorum and exactly those members, or nil.
func (m *Model) joinableCluster(initial initialCluster) *clusterState {
	return find(m.clusters, func(cluster *clusterState) bool {
		return m.hasQuorum(cluster) && cluster.matches(initial)
	})
}

// startMember carries out an order to found or join a cluster, and reports whether that has succeeded.
func (m *Model) startMember(pod *podState) bool {
	initial := parseInitialCluster(pod.order.InitialCluster)
	ownURLs := initial[pod.Name]

	var cluster *clusterState
	if pod.order.Verb == member.Found {
		cluster = m.foundCluster(pod.order, initial)
	} else {
		cluster = m.joinableCluster(initial)
	}

	var entry *memberEntry
	if cluster != nil && pod.canListenAt(ownURLs) {
		entry = cluster.entryAt(ownURLs)
	}

	if entry == nil {
		pod.problem = "the initial cluster does not match"

		return false
	}

	// A learner that has not announced its name has never voted, and the operator cannot tell that it has run.
	isUnannouncedLearner := entry.Learner && entry.Name == ""
	if entry.started && !isUnannouncedLearner {
		m.recordViolation("member %s started on an empty volume under its old ID, and may vote twice", pod.Name)
	}

	entry.started = true
	entry.ownName = pod.Name

	pod.problem = ""
	pod.idsUnknown = false
	pod.plainPeer = !slices.Equal(entry.PeerURLs, pod.PeerURLs)

	volume := m.volumeOf(pod)
	volume.cluster = cluster
	volume.memberID = entry.ID
	volume.token = m.newToken()
	volume.hosts = pod.order.Hosts
	volume.size = cluster.dataSize()
	volume.chores.Defragmented.At = Epoch

	return true
}

// foundCluster returns the cluster that all founders with this order share. The first of them creates it.
func (m *Model) foundCluster(order member.Order, initial initialCluster) *clusterState {
	origin := order.ClusterToken + " " + order.InitialCluster

	for _, cluster := range m.clusters {
		if cluster.origin == origin {
			return cluster
		}
	}

	m.checkFounding(order)

	cluster := &clusterState{id: m.newID(), origin: origin, revision: 1}

	for _, name := range slices.Sorted(maps.Keys(initial)) {
		peer := member.Peer{ID: m.newID(), Name: name, PeerURLs: initial[name]}
		cluster.entries = append(cluster.entries, &memberEntry{Peer: peer})
	}

	m.clusters = append(m.clusters, cluster)

	return cluster
}

// checkFounding records a violation if a new, empty cluster would hide existing data.
func (m *Model) checkFounding(order member.Order) {
	if len(m.clusters) > 0 {
		m.recordViolation("a second cluster was founded: %s", order.InitialCluster)
	}

	for location, content := range m.stores {
		isInUse := slices.ContainsFunc(m.pods, func(pod *podState) bool {
			return pod.Backup != nil && pod.Backup.Store == location
		})

		if isInUse && content.latest > 0 {
			m.recordViolation("an empty cluster was founded although %s holds backups", location)
		}
	}
}

// initialCluster is etcd's initial-cluster setting: the sorted peer URLs of each member, by name.
type initialCluster map[string][]string

func parseInitialCluster(text string) initialCluster {
	initial := initialCluster{}

	for pair := range strings.SplitSeq(text, ",") {
		name, url, _ := strings.Cut(pair, "=")
		initial[name] = append(initial[name], url)
		slices.Sort(initial[name])
	}

	return initial
}

func (initial initialCluster) hasMemberAt(urls []string) bool {
	for _, memberURLs := range initial {
		if slices.Equal(memberURLs, urls) {
			return true
		}
	}

	return false
}
