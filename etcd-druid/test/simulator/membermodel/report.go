package membermodel

import (
	"context"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Report implements quorum.Members.
func (m *Model) Report(_ context.Context, address string) (member.Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()

	p, err := m.podAt(address)
	if err != nil {
		return member.Report{}, err
	}

	v := m.volumes[p.Volume]
	report := member.Report{
		PodUID:   p.UID,
		Volume:   member.VolumeEmpty,
		Token:    v.token,
		PeerURLs: p.PeerURLs,
		Running:  p.trying,
		Problem:  p.problem,
	}

	report.Version = p.Version
	report.Host = p.host
	report.Chores = v.chores
	report.Chores.Busy = p.busy.Verb
	report.Backup = m.backupReport(p)
	report.Frozen = v.frozen
	if v.frozen != "" {
		report.Revision = v.revision
	}

	if m.halted(p) {
		report.Running = false
		report.Problem = "etcd is halted on the operator's order"
	}

	if v.cluster == nil {
		return report, nil
	}

	report.Volume = member.VolumeData
	if !p.anonymous {
		report.ID = v.id
		report.ClusterID = v.cluster.id
	}

	switch {
	case v.damaged:
		report.Volume = member.VolumeDamaged
		report.Running = false
		report.Problem = "the log fails verification"
	case !p.canOpen(v.cluster):
		report.Problem = "the data is from another version"
		report.DataVersion = fmt.Sprintf("3.%d.0", v.cluster.minor)
		report.OtherVersion = p.KeepVersion
	case !m.runs(p):
	case p.age == 0, p.busy.Verb == member.Defragment:
		report.Running = true
	case v.cluster.entry(v.id).Learner:
		report.Running = true
		report.Learner = true
	case m.quorate(v.cluster):
		report.Running = true
		report.Leader = m.leader(v.cluster) == v.id
		report.Members = v.cluster.peers()
		report.ClusterVersion = fmt.Sprintf("3.%d.0", v.cluster.minor)
		report.Database = describeDatabase(p, v)
		report.PeerProblem = m.peerProblem(p, v.cluster)
	default:
		report.Running = true
	}

	report.PlainPeer = report.Running && p.plain

	return report, nil
}
