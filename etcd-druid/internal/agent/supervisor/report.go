package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The functions in this file run in the goroutines of the HTTP handlers. They may use the published state, but none
// of the fields that belong to the loop.

// Together, these timeouts let a report be ready within a second.
const (
	refreshTimeout = 100 * time.Millisecond
	probeTimeout   = 750 * time.Millisecond
)

// probeResult is what a running etcd said for one report.
type probeResult struct {
	health         localetcd.Health
	clusterVersion string
	peerProblem    string
	err            error
}

func (s *supervisor) report(ctx context.Context) member.Report {
	current, probe := s.probeEtcd(ctx)
	running := current.etcd != nil && current.etcd.Running()
	problem := reportedProblem(current, probe)

	// The version in the data was read before etcd started, and the cluster's version may have risen since.
	dataVersion := current.data.version
	if probe.clusterVersion != "" {
		dataVersion = ""
	}

	return member.Report{
		PodUID:  s.options.PodUID,
		Volume:  current.holds,
		Token:   current.token,
		Problem: problem,

		ID:        current.identity.ID,
		ClusterID: current.identity.ClusterID,
		PeerURLs:  s.settings.Config.PeerURLs(s.options.PodName),

		Running:        running,
		Version:        current.program.Version,
		Leader:         probe.health.Leader,
		Learner:        probe.health.Learner,
		Members:        probe.health.Members,
		ClusterVersion: probe.clusterVersion,
		Database:       probe.health.Database,
		PlainPeer:      running && current.etcd.settings.PlainPeer,
		PeerProblem:    shorten(probe.peerProblem),

		DataVersion:  dataVersion,
		OtherVersion: current.data.otherVersion,
		MovedFrom:    current.data.movedFrom,
		Space:        current.space,
		Frozen:       current.frozen.recovery,
		Revision:     current.frozen.revision,

		Backup: s.readBackupReport(current.identity.ClusterID),
		Chores: s.chores.report(),
		Host:   s.visitor.report(),
		Seen:   s.ordersChecksum(),
	}
}

// probeEtcd returns the latest state, and what the etcd in that state said. The result is zero if there is no etcd.
func (s *supervisor) probeEtcd(ctx context.Context) (*state, probeResult) {
	before := s.refreshedState()
	if before.etcd == nil || before.identity.ID == 0 {
		return before, probeResult{}
	}

	result := before.etcd.probe(ctx, before.identity.ID, before.program)

	// etcd may have ended or been replaced during the probe. Its answer must not be reported together with the state
	// of a later process, or of none.
	after := s.published.Load()
	if after.etcd != before.etcd || !before.etcd.Running() {
		return after, probeResult{}
	}

	return after, result
}

// refreshedState asks the loop to observe the volume now, and returns the published state. If the loop is busy
// stopping etcd or checking its files, it returns the state that the loop published before that.
func (s *supervisor) refreshedState() *state {
	refreshed := make(chan struct{})

	// One timeout covers both waits.
	timeout := time.After(refreshTimeout)

	select {
	case s.refreshRequests <- refreshed:
	case <-timeout:
		return s.published.Load()
	}

	select {
	case <-refreshed:
	case <-timeout:
	}

	return s.published.Load()
}

func (r *etcdRun) probe(ctx context.Context, id member.ID, program localetcd.Program) probeResult {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()

	// A failed probe still returns what it learned before the failure.
	health, err := r.settings.Probe(ctx, id)
	result := probeResult{health: health, err: err}

	serving := len(health.Members) > 0
	if serving {
		result.clusterVersion = r.clusterVersion(ctx, program)
		result.peerProblem = r.settings.CallPeers(ctx, health.Members, id)
	}

	switch {
	case health.Database.Raised(member.Corrupt):
		// The computation outlasts this request, so it must not be cancelled with it.
		result.health.Database.Hash = r.hasher.hashAt(context.WithoutCancel(ctx), health.Revision, r.settings)
	case health.Database != nil:
		r.hasher.forget()
	}

	if serving || health.Learner {
		r.hasWorked.Store(true)
	}

	return result
}

func (r *etcdRun) clusterVersion(ctx context.Context, program localetcd.Program) string {
	if final := r.finalClusterVersion.Load(); final != nil {
		return *final
	}

	version := r.settings.ClusterVersion(ctx)
	if member.ParseVersion(version).Minor == program.Minor {
		r.finalClusterVersion.Store(&version)
	}

	return version
}

// reportedProblem picks the most important problem, or "".
func reportedProblem(current *state, probe probeResult) string {
	switch {
	case current.volumeProblem != "":
		return current.volumeProblem
	case errors.Is(probe.err, localetcd.ErrCredentials):
		// Other probe errors are normal while etcd starts or has no quorum.
		return shorten(probe.err.Error())
	case current.etcd != nil && current.etcd.hasWorked.Load():
		// The failures before this etcd are over.
		return ""
	default:
		return current.etcdProblem
	}
}

// ordersChecksum tells the operator which order and backup request the kubelet has delivered. A missing file counts
// as empty, just as the downward API shows a missing annotation as an empty file.
func (s *supervisor) ordersChecksum() string {
	order, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.OrderFile))
	request, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.BackupRequestFile))

	return member.Checksum(order, request)
}

// readBackupReport returns nil unless the backup container has written a report recently.
func (s *supervisor) readBackupReport(cluster member.ID) *member.BackupReport {
	path := filepath.Join(s.options.RunDir, member.BackupReportFile)

	file, err := os.Stat(path)
	if err != nil {
		return nil
	}

	if time.Since(file.ModTime()) > member.BackupReportLife {
		return nil
	}

	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}

	var report member.BackupReport
	if err := json.Unmarshal(text, &report); err != nil {
		return nil
	}

	// The backup container learns of a restore only when it next checks etcd. Until then, it reports the backups of
	// the replaced cluster.
	if report.State == member.BackupCurrent && report.Cluster != cluster {
		report.State = member.BackupStarting
	}

	return &report
}
