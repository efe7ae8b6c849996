package quorumtest

import (
	"cmp"
	"context"
	"slices"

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
	report := member.Report{PodUID: p.UID, Volume: member.VolumeEmpty, Token: v.token, PeerURLs: p.PeerURLs, Running: p.trying, Problem: p.problem}
	if report.Backup, report.Frozen = m.backupReport(p), v.frozen; v.frozen != "" {
		report.Revision = v.revision
	}
	if m.halted(p) {
		report.Running, report.Problem = false, "etcd is halted on the operator's order"
	}
	if v.cluster == nil {
		return report, nil
	}
	report.Volume = member.VolumeData
	if !p.anonymous {
		report.ID, report.ClusterID = v.id, v.cluster.id
	}
	switch {
	case v.damaged:
		report.Volume, report.Running, report.Problem = member.VolumeDamaged, false, "the log fails verification"
	case !m.runs(p):
	case p.age == 0:
		report.Running = true
	case v.cluster.entry(v.id).Learner:
		report.Running, report.Learner = true, true
	case m.quorate(v.cluster):
		report.Running, report.Leader, report.Members = true, m.leader(v.cluster) == v.id, v.cluster.peers()
		slices.SortFunc(report.Members, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) })
	default:
		report.Running = true
	}
	return report, nil
}
