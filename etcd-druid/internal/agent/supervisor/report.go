package supervisor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The paths of the kubelet's probes.
const (
	// ReadyPath answers 200 while the member serves linearizable reads.
	ReadyPath = "/readyz"
	// LivePath answers 200 while the agent runs. Restarting a member never brings a quorum back.
	LivePath = "/livez"
)

// Together these let a report be ready within a second.
const (
	probeTimeout = 750 * time.Millisecond
	lookTimeout  = 100 * time.Millisecond
)

func (s *supervisor) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+member.ReportPath, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(s.report(r.Context()))
	})

	mux.HandleFunc("GET "+ReadyPath, func(w http.ResponseWriter, r *http.Request) {
		if report := s.awaitServing(r.Context()); !report.Serving() {
			http.Error(w, whyNotServing(report), http.StatusServiceUnavailable)
		} else if report.Database != nil && slices.Contains(report.Database.Alarms, member.Alarm{Kind: member.Corrupt, Member: report.ID}) {
			http.Error(w, "etcd has found this member's data corrupt", http.StatusServiceUnavailable)
		}
	})

	mux.HandleFunc("GET "+LivePath, func(http.ResponseWriter, *http.Request) {})

	return mux
}

// awaitServing holds a probe for most of its two seconds, so that a member which is starting becomes
// ready the moment that it serves, and not a period later.
func (s *supervisor) awaitServing(ctx context.Context) member.Report {
	const (
		patience = 1700 * time.Millisecond
		pause    = 25 * time.Millisecond
	)

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	for {
		report := s.report(ctx)
		if report.Serving() || report.Problem != "" {
			return report
		}

		select {
		case <-ctx.Done():
			return report
		case <-time.After(pause):
		}
	}
}

func (s *supervisor) report(ctx context.Context) member.Report {
	now := s.freshState()
	var health localetcd.Health
	var probeErr error
	var clusterVersion, peerProblem string
	if probed := now.etcd; probed != nil && now.identity.ID != 0 {
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()

		health, probeErr = probed.settings.Probe(ctx, now.identity.ID)
		if len(health.Members) > 0 {
			clusterVersion = probed.clusterVersion(ctx, now.program)
			peerProblem = probed.settings.CallPeers(ctx, health.Members, now.identity.ID)
		}

		if health.Database.Raised(member.Corrupt) {
			health.Database.Hash = probed.hasher.at(context.WithoutCancel(ctx), health.Revision, probed.settings)
		} else if health.Database != nil {
			probed.hasher.forget()
		}

		if health.Learner || len(health.Members) > 0 {
			probed.worked.Store(true)
		}

		// The answer must not be credited to a later process, or to none.
		now = s.published.Load()
		if now.etcd != probed || !probed.Running() {
			health = localetcd.Health{}
			clusterVersion = ""
			peerProblem = ""
			probeErr = nil
		}
	}

	running := now.etcd != nil && now.etcd.Running()

	failure := now.failure
	switch {
	case errors.Is(probeErr, localetcd.ErrCredentials):
		failure = shorten(probeErr.Error())
	case now.etcd != nil && now.etcd.worked.Load():
		failure = ""
	}

	// A serving member's version may have risen since it started.
	dataVersion := now.data.version
	if clusterVersion != "" {
		dataVersion = ""
	}

	return member.Report{
		PodUID:    s.options.PodUID,
		Volume:    now.holds,
		Token:     now.token,
		Problem:   cmp.Or(now.finding, failure),
		ID:        now.identity.ID,
		ClusterID: now.identity.ClusterID,
		PeerURLs:  s.settings.Config.PeerURLs(s.options.PodName),
		Running:   running,
		Version:   now.program.Version,
		Leader:    health.Leader,
		Learner:   health.Learner,
		Members:   health.Members,
		Frozen:    now.survivor.frozen,
		Revision:  now.survivor.revision,
		Backup:    s.backupReport(now.identity.ClusterID),

		ClusterVersion: clusterVersion,
		Database:       health.Database,
		Chores:         s.chores.report(),
		PlainPeer:      running && now.etcd.settings.PlainPeer,
		PeerProblem:    shorten(peerProblem),
		Host:           s.visitor.report(),
		Seen:           s.seen(),

		Space:        now.space,
		DataVersion:  dataVersion,
		OtherVersion: now.data.otherVersion,
		MovedFrom:    now.data.movedFrom,
	}
}

// seen takes a file that is missing for an empty one, as the downward API does an annotation.
func (s *supervisor) seen() string {
	order, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.OrderFile))
	request, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.BackupRequestFile))

	return member.Checksum(order, request)
}

func (a *attempt) clusterVersion(ctx context.Context, program localetcd.Program) string {
	if agreed := a.agreed.Load(); agreed != nil {
		return *agreed
	}

	version := a.settings.ClusterVersion(ctx)
	if member.ParseVersion(version).Minor == program.Minor {
		a.agreed.Store(&version)
	}

	return version
}

// backupReport is nil unless the backup container has lately written one.
func (s *supervisor) backupReport(cluster member.ID) *member.BackupReport {
	path := filepath.Join(s.options.RunDir, member.BackupReportFile)
	if file, err := os.Stat(path); err != nil || time.Since(file.ModTime()) > member.BackupReportLife {
		return nil
	}

	var report member.BackupReport
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &report) != nil {
		return nil
	}

	// The backup container learns of a restore only when it next looks at etcd.
	if report.State == member.BackupCurrent && report.Cluster != cluster {
		report.State = member.BackupStarting
	}

	return &report
}

// freshState has the loop look at the volume now. A loop that is busy stopping etcd or checking
// its files has published that already.
func (s *supervisor) freshState() *state {
	looked := make(chan struct{})
	timeout := time.After(lookTimeout)
	select {
	case s.lookRequests <- looked:
		select {
		case <-looked:
		case <-timeout:
		}
	case <-timeout:
	}

	return s.published.Load()
}

func whyNotServing(report member.Report) string {
	switch {
	case report.Problem != "":
		return report.Problem
	case report.Frozen != "":
		return "etcd is stopped for a recovery"
	case report.Chores.Busy == member.Defragment:
		return "the member is being defragmented"
	case report.Learner:
		return "the member is a learner, and is catching up"
	case report.Running:
		return "etcd is starting, or has no quorum"
	case report.Volume == member.VolumeEmpty:
		return "the volume is empty; waiting for the operator's order"
	}

	return "etcd is not running"
}
