package sidecar

import (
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

const (
	// publishPeriod is short enough that the supervisor never takes a live container's report for a stale one.
	publishPeriod = member.BackupReportLife / 5
	// problemEndLength is how many characters of each end of a long problem go into the report.
	problemEndLength = 300
)

// activity is a part of the work that fails, and recovers, independently of the others. If several have failed, the
// report shows the first.
type activity int

const (
	// activitySession is starting a session, watching etcd and uploading deltas.
	activitySession activity = iota
	// activityFulls is taking full snapshots.
	activityFulls
	// activityLag is keeping the store close to etcd's revision.
	activityLag
	// activityAudit is checking that uploaded files keep their size.
	activityAudit
	// activitySweep is deleting old snapshots.
	activitySweep

	activityCount
)

// backupStatus is what the goroutines tell each other and the supervisor.
type backupStatus struct {
	hasLeader bool
	isLeader  bool
	// backedUpCluster is the cluster's ID once the store has a full snapshot that the deltas continue, or else zero.
	backedUpCluster member.ID
	failures        [activityCount]error
	// request is the operator's present request.
	request member.BackupRequest
	// answers holds the fields of the report that the goroutines set directly.
	answers member.BackupReport
}

// isRefused reports whether the store belongs to another cluster.
func (s backupStatus) isRefused() bool {
	return errors.Is(s.failures[activitySession], errRefused)
}

// needsSurvey reports whether the operator may have to decide something from what the store holds.
func (s backupStatus) needsSurvey() bool {
	isRecovering := s.request.Fetch.ID != "" || s.request.Claim.Cluster != 0

	return isRecovering || !s.hasLeader || s.isRefused()
}

func (s backupStatus) firstFailure() error {
	for _, failure := range s.failures {
		if failure != nil {
			return failure
		}
	}

	return nil
}

func (s backupStatus) report() member.BackupReport {
	report := s.answers
	failure := s.firstFailure()

	switch {
	case s.isRefused():
		report.State = member.BackupRefused
	case failure != nil:
		report.State = member.BackupFailing
	case !s.isLeader:
		report.State = member.BackupStandby
	case s.backedUpCluster == 0:
		report.State = member.BackupStarting
	default:
		report.State = member.BackupCurrent
		report.Cluster = s.backedUpCluster
	}

	report.Problem = problemText(failure)

	// A pending claim would end the refusal, so the reason for its delay is the more useful one.
	if s.isRefused() && report.ClaimProblem != "" {
		report.Problem = report.ClaimProblem
	}

	return report
}

// problemText returns an error as one short line, or "" for nil.
func problemText(err error) string {
	if err == nil {
		return ""
	}

	return member.Shorten(err.Error(), problemEndLength)
}

// statusTracker holds the backupStatus, and keeps the report file up to date. It is safe for concurrent use.
type statusTracker struct {
	reportPath string
	log        *slog.Logger
	// changed wakes the goroutine that writes the file.
	changed chan struct{}

	// mu guards current. It is never held during I/O, so a slow disk does not hold up the backups.
	mu      sync.Mutex
	current backupStatus
}

func newStatusTracker(location store.Location, reportPath string, log *slog.Logger) *statusTracker {
	return &statusTracker{
		reportPath: reportPath,
		log:        log,
		changed:    make(chan struct{}, 1),
		current:    backupStatus{answers: member.BackupReport{Store: location}},
	}
}

// get returns a copy of the status.
func (t *statusTracker) get() backupStatus {
	t.mu.Lock()
	defer t.mu.Unlock()

	return t.current
}

// update calls edit while it holds the lock, so a report shows all of the edit or none. edit must not block.
func (t *statusTracker) update(edit func(*backupStatus)) {
	t.mu.Lock()
	defer t.mu.Unlock()

	edit(&t.current)

	if !t.current.needsSurvey() {
		// The survey would be out of date by the time that it is needed again.
		t.current.answers.Survey = nil
		t.current.answers.SurveyProblem = ""
	}

	notify(t.changed)
}

// setResult records an activity's failure, or clears it if err is nil. If the failure differs from the last one only
// in its numbers, the old wording stays, so that the resource's status does not keep changing.
func (t *statusTracker) setResult(what activity, err error) {
	if localetcd.NeedsLogin(err) {
		err = fmt.Errorf("etcd's authentication refuses the backup container (%w). "+
			"Give the root role to the common name of the certificate in spec.etcd.clientUrlTls.clientTLSSecretRef, "+
			"or with spec.certificates to the user etcd-druid", err)
	}

	previous := t.get().failures[what]
	if member.SameProblem(problemText(err), problemText(previous)) {
		return
	}

	if err != nil {
		t.log.Error("backups are failing", "error", err)
	}

	t.update(func(status *backupStatus) { status.failures[what] = err })
}

// clearFailure records that an activity has succeeded.
func (t *statusTracker) clearFailure(what activity) {
	t.setResult(what, nil)
}

// publish writes the report after each change, and at least once in each publishPeriod. When ctx ends, it deletes the
// file.
func (t *statusTracker) publish(ctx context.Context) {
	for {
		if err := t.writeReport(); err != nil {
			t.log.Error("cannot write the report", "error", err)
		}

		if !sleepUnlessWoken(ctx, publishPeriod, t.changed) {
			break
		}
	}

	_ = os.Remove(t.reportPath)
}

// writeReport replaces the file with a rename, so the supervisor never reads half of it. It does not sync, because a
// report is worthless after a crash.
func (t *statusTracker) writeReport() error {
	text, err := json.Marshal(t.get().report())
	if err != nil {
		return err
	}

	draft := t.reportPath + ".tmp"
	if err := os.WriteFile(draft, text, 0o644); err != nil {
		return err
	}

	return os.Rename(draft, t.reportPath)
}
