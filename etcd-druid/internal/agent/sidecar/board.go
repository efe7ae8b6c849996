package sidecar

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// activity is a part of the work that fails, and recovers, by itself.
type activity int

const (
	following activity = iota
	takingFulls
	keepingUp
	auditing
	collecting
	activities
)

// facts are what the goroutines tell each other and the agent.
type facts struct {
	// serving is true while the member has a leader.
	serving, leading bool
	// based is the cluster whose deltas have a full snapshot, or zero until they have.
	based    member.ID
	failures [activities]error
	request  member.BackupRequest
	report   member.BackupReport
}

func (f facts) refused() bool { return errors.Is(f.failures[following], errRefused) }

func (f facts) wantsSurvey() bool {
	return !f.serving || f.refused() || f.request.Fetch.ID != "" || f.request.Claim.Cluster != 0
}

func (f facts) summary() member.BackupReport {
	report := f.report
	failure := cmp.Or(f.failures[:]...)
	switch {
	case f.refused():
		report.State = member.BackupRefused
	case failure != nil:
		report.State = member.BackupFailing
	case !f.leading:
		report.State = member.BackupStandby
	case f.based == 0:
		report.State = member.BackupStarting
	default:
		report.State = member.BackupCurrent
		report.Cluster = f.based
	}

	report.Problem = describe(failure)
	if f.refused() && f.report.ClaimProblem != "" {
		report.Problem = f.report.ClaimProblem
	}

	return report
}

func describe(err error) string {
	if err == nil {
		return ""
	}

	return member.Shorten(err.Error(), 300)
}

type board struct {
	path    string
	log     *slog.Logger
	changed chan struct{}

	mu    sync.Mutex
	facts facts
}

func newBoard(location store.Location, path string, log *slog.Logger) *board {
	return &board{
		path:    path,
		log:     log,
		changed: make(chan struct{}, 1),
		facts:   facts{report: member.BackupReport{Store: location}},
	}
}

func (b *board) read() facts {
	b.mu.Lock()
	defer b.mu.Unlock()

	return b.facts
}

func (b *board) change(edit func(*facts)) {
	b.mu.Lock()
	defer b.mu.Unlock()

	edit(&b.facts)

	if !b.facts.wantsSurvey() {
		// It would be out of date by the time that it is wanted again.
		b.facts.report.Survey = nil
		b.facts.report.SurveyProblem = ""
	}

	nudge(b.changed)
}

// settle keeps the wording of a failure that differs only in its numbers, so that the status stays still.
func (b *board) settle(what activity, err error) {
	if localetcd.NeedsLogin(err) {
		err = fmt.Errorf("etcd's authentication shuts the backup out (%w). Give the root role to the common name of the "+
			"certificate in spec.etcd.clientUrlTls.clientTLSSecretRef, or with spec.certificates to the user etcd-druid", err)
	}

	if member.SameProblem(describe(err), describe(b.read().failures[what])) {
		return
	}

	if err != nil {
		b.log.Error("backups are failing", "error", err)
	}

	b.change(func(f *facts) { f.failures[what] = err })
}

// publish keeps the report where the agent finds it.
func (b *board) publish(ctx context.Context) {
	for more := true; more; more = pause(ctx, member.BackupReportLife/5, b.changed) {
		text, err := json.Marshal(b.read().summary())
		if err == nil {
			err = os.WriteFile(b.path+".tmp", text, 0o644)
		}

		if err == nil {
			err = os.Rename(b.path+".tmp", b.path)
		}

		if err != nil {
			b.log.Error("cannot write the report", "error", err)
		}
	}

	_ = os.Remove(b.path)
}
