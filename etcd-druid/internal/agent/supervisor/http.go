package supervisor

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The paths of the kubelet's probes.
const (
	// ReadyPath answers 200 while the member serves linearizable reads and its data is not known to be corrupt.
	ReadyPath = "/readyz"
	// LivePath answers 200 while the agent runs. It ignores etcd, because restarting a member never restores a quorum.
	LivePath = "/livez"
)

const (
	// readinessWait is most of the two seconds that the kubelet allows for the readiness probe.
	readinessWait         = 1700 * time.Millisecond
	readinessPollInterval = 25 * time.Millisecond
)

func (s *supervisor) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+member.ReportPath, s.serveReport)
	mux.HandleFunc("GET "+ReadyPath, s.serveReadiness)
	mux.HandleFunc("GET "+LivePath, func(http.ResponseWriter, *http.Request) {})

	return mux
}

func (s *supervisor) serveReport(w http.ResponseWriter, r *http.Request) {
	report := s.report(r.Context())

	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(report)
}

func (s *supervisor) serveReadiness(w http.ResponseWriter, r *http.Request) {
	report := s.awaitServing(r.Context())

	switch {
	case !report.Serving():
		http.Error(w, whyNotServing(report), http.StatusServiceUnavailable)
	case isMarkedCorrupt(report):
		// A corrupt member still answers reads, so the Service must stop sending clients to it.
		http.Error(w, "etcd has found this member's data corrupt", http.StatusServiceUnavailable)
	}
}

// awaitServing returns a report as soon as the member serves or has a problem, or else after readinessWait. So a
// member that is starting becomes ready when it serves, and not one probe period later.
func (s *supervisor) awaitServing(ctx context.Context) member.Report {
	ctx, cancel := context.WithTimeout(ctx, readinessWait)
	defer cancel()

	for {
		report := s.report(ctx)
		if report.Serving() || report.Problem != "" {
			return report
		}

		select {
		case <-ctx.Done():
			return report
		case <-time.After(readinessPollInterval):
		}
	}
}

// isMarkedCorrupt reports whether etcd has raised a CORRUPT alarm that names this member.
func isMarkedCorrupt(report member.Report) bool {
	if report.Database == nil {
		return false
	}

	return slices.Contains(report.Database.Alarms, member.Alarm{Kind: member.Corrupt, Member: report.ID})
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
	default:
		return "etcd is not running"
	}
}
