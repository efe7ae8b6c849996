package backup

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
	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// answerRequests keeps one job going for each part of the operator's request, until that part changes.
func (k *keeper) answerRequests(ctx context.Context) {
	snapshots, fetches, claims := job[member.Snapshot]{do: k.answerSnapshot}, job[member.Fetch]{do: k.answerFetch}, job[member.Claim]{do: k.answerClaim}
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
	} else if j.stop != nil {
		j.stop()
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	j.request, j.stop = request, func() { cancel(); <-done }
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
		answer, delay = k.takeRequested(ctx, request), min(max(2*delay, firstRetry), longestRetry)
	}
}

func (k *keeper) takeRequested(ctx context.Context, request member.Snapshot) member.Answer {
	s, now := k.session.Load(), k.board.read()
	if !request.Full && k.config.DeltaPeriod == 0 {
		return member.Answer{ID: request.ID, Hopeless: true, Problem: "spec.backup.deltaSnapshotPeriod turns deltas off; ask for a full snapshot"}
	} else if s == nil {
		return member.Answer{ID: request.ID, Hopeless: now.refused(), Problem: describe(cmp.Or(now.failures[following], errNoSession))}
	}
	ctx, cancel := s.during(ctx)
	defer cancel()
	answer := member.Answer{ID: request.ID}
	var err error
	if request.Full {
		var name snapshot.Name
		name, err = s.takeFull(ctx, fullOptions{evenIfIdle: true, final: request.Final})
		answer.Revision, answer.File = name.Last, name.String()
	} else {
		answer.Revision, err = s.flush(ctx)
		answer.File = fmt.Sprint("every change up to revision ", answer.Revision)
	}
	if err != nil {
		return member.Answer{ID: request.ID, Problem: describe(err)}
	}
	return answer
}

func (k *keeper) answerClaim(ctx context.Context, claim member.Claim) {
	k.board.change(func(f *facts) { f.report.ClaimProblem = "" })
	for delay := time.Duration(0); claim.Cluster != 0 && pause(ctx, delay, nil); delay = min(max(2*delay, firstRetry), longestRetry) {
		err := k.claim(ctx, claim)
		// The recovery goes on without the claim once it hears of a problem, so a hiccup is kept from it.
		if err == nil || delay > 2*firstRetry {
			k.board.change(func(f *facts) { f.report.ClaimProblem = describe(err) })
		}
		if err == nil {
			k.surveyOnce(ctx)
			nudge(k.claimed)
			return
		}
	}
}

// claim holds only if the store is as the operator saw it.
func (k *keeper) claim(ctx context.Context, claim member.Claim) error {
	catalog, err := snapshot.List(ctx, k.bucket)
	if err != nil {
		return err
	}
	switch survey := summarise(catalog, k.config.Owner); {
	case survey.Owner == claim.Cluster:
		return nil
	case survey.Owner != claim.Supersedes || survey.OtherEtcd != "" || survey.Highest >= claim.First:
		return errOvertaken
	}
	_, err = k.beginEra(ctx, snapshot.Era{Number: currentEra(catalog.Eras).Number + 1, Cluster: claim.Cluster, Kept: claim.Kept, First: claim.First})
	return err
}
