package membermodel

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Epoch is the time at which every member has started, in Unix seconds. It is far in the future, so that no
// defragmentation comes due unless a test asks for one.
const Epoch = 1 << 33

// Grow adds bytes of current keys and of history to the newest cluster, in one revision. It raises NOSPACE if a member
// reaches its quota. A negative number frees bytes, and leaves the database files as large as they were.
func (m *Model) Grow(keyBytes, historyBytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()

	cluster := m.newestCluster()
	cluster.keyBytes += keyBytes
	cluster.historyBytes += historyBytes
	cluster.revision++

	for _, pod := range m.pods {
		volume := m.volumeOf(pod)
		if volume.cluster != cluster {
			continue
		}

		volume.size = max(volume.size, cluster.dataSize())

		isFull := pod.Quota > 0 && volume.size >= pod.Quota
		if isFull && len(cluster.alarms) == 0 {
			cluster.alarms = append(cluster.alarms, member.Alarm{Kind: member.NoSpace, Member: volume.memberID})
		}
	}
}

// Diverge alters the data on a volume, for which etcd raises CORRUPT.
func (m *Model) Diverge(volumeName string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	volume := m.volumes[volumeName]
	volume.diverged = true

	cluster := volume.cluster
	alarm := member.Alarm{Kind: member.Corrupt, Member: volume.memberID}

	// etcd 3.5 never says which member is corrupt.
	if cluster.minor == 5 {
		alarm.Member = 0
	}

	if !slices.Contains(cluster.alarms, alarm) {
		cluster.alarms = append(cluster.alarms, alarm)
	}
}

// FillDisks makes every chore fail, or succeed again.
func (m *Model) FillDisks(full bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.disksAreFull = full
}

func describeDatabase(pod *podState, volume *volumeState) *member.Database {
	cluster := volume.cluster

	database := &member.Database{
		Size:   volume.size,
		InUse:  cluster.dataSize(),
		Quota:  pod.Quota,
		Alarms: slices.Clone(cluster.alarms),
	}

	if database.Raised(member.Corrupt) {
		database.Hash = volume.hash()
	}

	if database.Raised(member.NoSpace) {
		database.Revision = cluster.revision
		database.History = cluster.historyBytes > 0
	}

	return database
}

// hash is the same for all sound volumes, and different for each diverged one.
func (v *volumeState) hash() string {
	if v.diverged {
		return v.memberID.String()
	}

	return "sound"
}

// disarm clears an alarm, and records a violation if its cause is still there.
func (m *Model) disarm(cluster *clusterState, alarm member.Alarm) {
	cluster.alarms = slices.DeleteFunc(cluster.alarms, func(raised member.Alarm) bool { return raised == alarm })

	switch alarm.Kind {
	case member.Corrupt:
		for name, volume := range m.volumes {
			if volume.diverged && cluster.entry(volume.memberID) != nil {
				m.recordViolation("CORRUPT was cleared while the member on %s may still serve", name)
			}
		}

	case member.NoSpace:
		for _, pod := range m.runningPods(cluster) {
			if m.volumeOf(pod).size >= pod.Quota {
				m.recordViolation("NOSPACE was cleared while %s was full", pod.Name)
			}
		}
	}
}

// runChore begins a chore in one tick, and finishes it in the next.
func (m *Model) runChore(pod *podState) bool {
	if pod.chore.Verb != "" {
		m.finishChore(pod)

		return true
	}

	if !m.hasNewChoreOrder(pod) || !m.runs(pod) {
		return false
	}

	isDefragmenting := func(other *podState) bool { return other.chore.Verb == member.Defragment }
	if slices.ContainsFunc(m.pods, isDefragmenting) {
		m.recordViolation("%s began a chore while another member was being defragmented", pod.Name)
	}

	pod.chore = pod.order

	return true
}

// hasNewChoreOrder reports whether the pod has a valid order for a round that it has not done yet.
func (m *Model) hasNewChoreOrder(pod *podState) bool {
	if pod.order.Round == "" || !m.hasValidOrder(pod) {
		return false
	}

	last := m.volumeOf(pod).chores.Last(pod.order.Verb)

	return last.Round != pod.order.Round
}

func (m *Model) finishChore(pod *podState) {
	order := pod.chore
	pod.chore = member.Order{}

	volume := m.volumeOf(pod)

	record := volume.chores.Last(order.Verb)
	*record = member.Chore{Round: order.Round, At: max(record.At, order.Due)}

	if m.disksAreFull {
		record.Problem = "the volume is full"

		return
	}

	if order.Verb == member.Defragment && volume.cluster != nil {
		volume.size = volume.cluster.dataSize()
	}
}
