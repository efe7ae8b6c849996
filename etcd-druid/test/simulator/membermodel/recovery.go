package membermodel

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Revisions returns the newest cluster's current revision, and the revision of the data that it was restored from.
func (m *Model) Revisions() (current, restoredFrom int64) {
	m.mu.Lock()
	defer m.mu.Unlock()

	cluster := m.newestCluster()

	return cluster.revision, cluster.restoredFrom
}

// followRecoveryOrder carries out Freeze, Thaw or Restore.
func (m *Model) followRecoveryOrder(pod *podState) bool {
	if !m.hasValidOrder(pod) {
		return false
	}

	volume := m.volumeOf(pod)
	order := pod.order

	switch {
	case order.Verb == member.Freeze && volume.frozenFor != order.Recovery:
		volume.frozenFor = order.Recovery
		pod.attempting = false
		pod.problem = ""

		return true

	case order.Verb == member.Thaw && volume.frozenFor != "":
		volume.frozenFor = ""

		return true

	case order.Verb == member.Restore && volume.frozenFor == order.Recovery:
		revision, hasData := m.revisionToRestore(pod)
		if hasData {
			m.restore(pod, revision)
		}

		return hasData

	default:
		return false
	}
}

// revisionToRestore returns the revision of the database that the pod's order names, and whether the pod has it.
func (m *Model) revisionToRestore(pod *podState) (int64, bool) {
	if pod.order.Fetched == "" {
		return m.volumeOf(pod).revision, true
	}

	return pod.fetchAnswer.Revision, hasSucceeded(pod.fetchAnswer, pod.order.Fetched)
}

// restore starts a new cluster of one member on the pod's volume, from data with that revision.
func (m *Model) restore(pod *podState, dataRevision int64) {
	m.checkRestore(pod)

	entry := &memberEntry{
		Peer:    member.Peer{ID: m.newID(), Name: pod.Name, PeerURLs: pod.PeerURLs},
		ownName: pod.Name,
		started: true,
	}

	cluster := &clusterState{
		id:           pod.order.ClusterID,
		entries:      []*memberEntry{entry},
		revision:     pod.order.Revision,
		restoredFrom: dataRevision,
	}

	m.clusters = append(m.clusters, cluster)

	m.volumes[pod.Volume] = &volumeState{
		token:    m.newToken(),
		cluster:  cluster,
		memberID: entry.ID,
		revision: cluster.revision,
	}

	pod.idsUnknown = false
}

// checkRestore records a violation if clients could confuse the new cluster with an old one.
func (m *Model) checkRestore(pod *podState) {
	order := pod.order

	for _, old := range m.clusters {
		switch {
		case old.id == order.ClusterID:
			m.recordViolation("cluster %s was started twice", old.id)
		case old.revision >= order.Revision:
			m.recordViolation(
				"the new cluster starts at revision %d, and %d has been served", order.Revision, old.revision)
		}
	}

	if slices.ContainsFunc(m.pods, m.runs) {
		m.recordViolation("%s was restored while an old member ran", pod.Name)
	}
}
