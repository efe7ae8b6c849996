package sidecar

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// answerRequests keeps one job going for each part of the operator's request, until that part changes.
func (k *keeper) answerRequests(ctx context.Context) {
	snapshots := job[member.Snapshot]{do: k.answerSnapshot}
	fetches := job[member.Fetch]{do: k.answerFetch}
	claims := job[member.Claim]{do: k.answerClaim}
	for more := true; more; more = pause(ctx, 200*time.Millisecond, nil) {
		var request member.BackupRequest

		// A request that cannot be read is none.
		text, _ := os.ReadFile(filepath.Join(k.OrderDir, member.BackupRequestFile))
		if json.Unmarshal(text, &request) != nil {
			request = member.BackupRequest{}
		}

		if request != k.board.read().request {
			k.board.change(func(f *facts) { f.request = request })
		}

		snapshots.follow(ctx, request.Snapshot)
		fetches.follow(ctx, request.Fetch)
		claims.follow(ctx, request.Claim)
	}

	for _, stop := range []func(){snapshots.stop, fetches.stop, claims.stop} {
		stop()
	}
}

type job[T comparable] struct {
	do      func(context.Context, T)
	request T
	stop    func()
}

func (j *job[T]) follow(ctx context.Context, request T) {
	if j.stop != nil && request == j.request {
		return
	}

	if j.stop != nil {
		j.stop()
	}

	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	j.request, j.stop = request, func() {
		cancel()
		<-done
	}

	go func() {
		defer close(done)

		j.do(ctx, request)
	}()
}

var errNoSession = errors.New("the member does not lead, or has not taken up the backups yet")

func (k *keeper) answerSnapshot(ctx context.Context, request member.Snapshot) {
	answer := member.Answer{ID: request.ID}
	tell := func() { k.board.change(func(f *facts) { f.report.Snapshot = answer }) }
	tell()

	for delay := time.Duration(0); request.ID != "" && answer.Revision == 0 && !answer.Hopeless && pause(ctx, delay, nil); tell() {
		answer = k.takeRequested(ctx, request)
		delay = min(max(2*delay, firstRetry), longestRetry)
	}
}

// hibernationPatience bounds how long a store that hangs can keep a cluster from hibernating.
const hibernationPatience = 20 * time.Second

func (k *keeper) takeRequested(ctx context.Context, request member.Snapshot) member.Answer {
	answer := member.Answer{ID: request.ID}

	if !request.Full && !request.Hibernate && k.config.DeltaPeriod == 0 {
		answer.Hopeless = true
		answer.Problem = "spec.backup.deltaSnapshotPeriod turns deltas off; ask for a full snapshot"

		return answer
	}

	s := k.session.Load()
	now := k.board.read()
	if s == nil {
		answer.Hopeless = now.refused()
		answer.Problem = describe(cmp.Or(now.failures[following], errNoSession))

		return answer
	}

	ctx, cancel := s.during(ctx)
	defer cancel()

	if request.Hibernate {
		defer time.AfterFunc(hibernationPatience, cancel).Stop()
	}

	revision, file, err := s.takeSnapshot(ctx, request)
	if err != nil {
		answer.Problem = describe(err)
		return answer
	}

	answer.Revision = revision
	answer.File = file

	return answer
}

func (s *session) takeSnapshot(ctx context.Context, request member.Snapshot) (revision int64, file string, err error) {
	if !request.Full {
		revision, err := s.flush(ctx)
		return revision, fmt.Sprint("every change up to revision ", revision), err
	}

	name, err := s.takeFull(ctx, fullOptions{
		evenIfIdle:    true,
		final:         request.Final,
		beforeUpgrade: request.BeforeUpgrade,
	})

	return name.Last, name.String(), err
}
