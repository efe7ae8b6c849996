package membermodel

import (
	"reflect"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// StartElsewhere founds a cluster that no operator runs, and returns once it serves. Each name is that of a member, and
// is also the UID, the volume and the host of its pod. The member's peer URL is http://NAME:2380.
func (m *Model) StartElsewhere(version string, names ...string) {
	var entries []string

	for _, name := range names {
		peerURL := "http://" + name + ":2380"
		entries = append(entries, name+"="+peerURL)

		m.Start(Pod{
			UID:      name,
			Host:     name,
			Volume:   name,
			Name:     name,
			PeerURLs: []string{peerURL},
			Version:  version,
		})
	}

	m.orderFounding(names, strings.Join(entries, ","))

	busy := true
	for busy {
		busy = m.Tick()
	}
}

func (m *Model) orderFounding(podUIDs []string, initial string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, uid := range podUIDs {
		pod := m.podWithUID(uid)
		pod.order = member.Order{Verb: member.Found, Token: m.volumeOf(pod).token, InitialCluster: initial}
	}
}

// followEndpointsOrder inspects the cluster at the endpoints of the pod's order, and carries the order out there.
func (m *Model) followEndpointsOrder(pod *podState) bool {
	before := pod.host

	if pod.order.Endpoints == "" || !m.hasValidOrder(pod) {
		pod.host = nil

		return before != nil
	}

	server := m.firstServingPod(pod.order.Endpoints)
	if server == nil {
		pod.host = &member.Host{Problem: pod.order.Endpoints + ": connection refused"}

		return !reflect.DeepEqual(before, pod.host)
	}

	cluster := m.volumeOf(server).cluster
	membersBefore := cluster.peers()
	leaderBefore := m.electLeader(cluster)

	pod.host = &member.Host{
		ClusterID: cluster.id,
		Members:   membersBefore,
		Version:   server.Version,
		Size:      cluster.dataSize(),
	}

	if err := m.changeExistingCluster(pod, server); err != nil {
		pod.host.Problem = err.Error()
	}

	reportChanged := !reflect.DeepEqual(before, pod.host)
	membersChanged := !reflect.DeepEqual(membersBefore, cluster.peers())
	leaderChanged := leaderBefore != cluster.leader

	return reportChanged || membersChanged || leaderChanged
}

// firstServingPod returns the first pod that serves at one of the comma-separated URLs, or nil.
func (m *Model) firstServingPod(endpoints string) *podState {
	for endpoint := range strings.SplitSeq(endpoints, ",") {
		_, address, _ := strings.Cut(endpoint, "://")

		pod, err := m.podAt(address)
		if err == nil && m.serves(pod) {
			return pod
		}
	}

	return nil
}

// changeExistingCluster sends the call that the pod's order needs, if any, to the server.
func (m *Model) changeExistingCluster(pod, server *podState) error {
	cluster := m.volumeOf(server).cluster
	if pod.order.ClusterID != cluster.id {
		return nil
	}

	own := cluster.entryAt(pod.PeerURLs)
	isLearner := own != nil && own.Learner
	verb := pod.order.Verb

	switch {
	case verb == member.Enlist && own == nil:
		return m.addLearner(cluster, server, pod.PeerURLs)
	case verb == member.Enlist && own.Name != "":
		// An earlier member at these URLs has started, and has since lost its volume.
		return m.removeMember(cluster, server, own)
	case verb == member.Promote && isLearner:
		return promote(own)
	case verb == member.TakeLead && listsID(pod.order.Hosts, cluster.leader):
		return m.moveLeader(cluster, cluster.leader, own)
	default:
		return nil
	}
}

// listsID reports whether a comma-separated list of IDs has that one.
func listsID(list string, id member.ID) bool {
	return slices.Contains(strings.Split(list, ","), id.String())
}

// Terminate ends a pod as the kubelet would. If its member is a voter in a joined cluster that still has original
// voters, the agent first removes the member from that cluster.
func (m *Model) Terminate(uid string) {
	m.leaveJoinedCluster(uid)
	m.Stop(uid)
}

func (m *Model) leaveJoinedCluster(uid string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	pod := m.podWithUID(uid)
	if pod == nil || !m.serves(pod) {
		return
	}

	volume := m.volumeOf(pod)
	own := volume.entry()

	hasVotingHost := slices.ContainsFunc(volume.cluster.entries, func(entry *memberEntry) bool {
		return !entry.Learner && listsID(volume.hosts, entry.ID)
	})

	if own.Learner || !hasVotingHost {
		return
	}

	// This removal always succeeds, because the agent keeps trying for longer than etcd takes to trust its connections.
	volume.cluster.removeEntry(own)
	m.emptyVolume(pod.Volume)
}
