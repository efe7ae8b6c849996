package membermodel

import (
	"context"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Report returns the report of the agent at an address.
func (m *Model) Report(_ context.Context, address string) (member.Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()

	pod, err := m.podAt(address)
	if err != nil {
		return member.Report{}, err
	}

	volume := m.volumeOf(pod)

	report := member.Report{
		PodUID:   pod.UID,
		Volume:   member.VolumeEmpty,
		Token:    volume.token,
		Problem:  pod.problem,
		PeerURLs: pod.PeerURLs,
		Running:  pod.attempting,
		Version:  pod.Version,
		Chores:   volume.chores,
		Host:     pod.host,
		Frozen:   volume.frozenFor,
		Backup:   m.backupReport(pod),
	}

	report.Chores.Busy = pod.chore.Verb

	if volume.frozenFor != "" {
		report.Revision = volume.revision
	}

	if m.isHalted(pod) {
		report.Running = false
		report.Problem = "etcd is halted on the operator's order"
	}

	if volume.cluster != nil {
		m.describeData(pod, &report)
	}

	return report, nil
}

// describeData fills in the report of a pod whose volume is not empty.
func (m *Model) describeData(pod *podState, report *member.Report) {
	volume := m.volumeOf(pod)

	report.Volume = member.VolumeData

	if !pod.idsUnknown {
		report.ID = volume.memberID
		report.ClusterID = volume.cluster.id
	}

	switch {
	case volume.damaged:
		report.Volume = member.VolumeDamaged
		report.Running = false
		report.Problem = "the log fails verification"

	case !pod.canOpen(volume.cluster):
		report.Problem = "the data is from another version"
		report.DataVersion = volume.cluster.version()
		report.OtherVersion = pod.KeepVersion

	case m.runs(pod):
		m.describeRunningMember(pod, report)
	}

	report.PlainPeer = report.Running && pod.plainPeer
}

// describeRunningMember fills in what a running etcd says about itself.
func (m *Model) describeRunningMember(pod *podState, report *member.Report) {
	volume := m.volumeOf(pod)
	cluster := volume.cluster

	report.Running = true

	// etcd does not answer while it starts, or while it is being defragmented.
	if pod.uptime == 0 || pod.chore.Verb == member.Defragment {
		return
	}

	if volume.entry().Learner {
		report.Learner = true

		return
	}

	if !m.hasQuorum(cluster) {
		return
	}

	leader := m.electLeader(cluster)

	report.Leader = leader == volume.memberID
	report.Members = cluster.peers()
	report.ClusterVersion = cluster.version()
	report.Database = describeDatabase(pod, volume)
	report.PeerProblem = m.peerProblem(pod, cluster)
}
