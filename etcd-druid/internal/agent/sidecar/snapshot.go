package sidecar

import (
	"context"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// hibernationTimeout bounds how long a store that hangs can keep a cluster from hibernating.
const hibernationTimeout = 20 * time.Second

// answerSnapshot takes the snapshot that the operator asks for. It retries until that succeeds or cannot succeed.
func (sc *sidecar) answerSnapshot(ctx context.Context, request member.Snapshot) {
	report := func(answer member.Answer) {
		answer.ID = request.ID
		sc.status.update(func(status *backupStatus) { status.answers.Snapshot = answer })
	}

	report(member.Answer{})

	if request.ID == "" {
		return
	}

	var delay time.Duration
	for sleep(ctx, delay) {
		answer := sc.trySnapshot(ctx, request)
		report(answer)

		if answer.Revision != 0 || answer.Hopeless {
			return
		}

		delay = nextRetryDelay(delay)
	}
}

// trySnapshot makes one attempt, and returns an answer without its ID.
func (sc *sidecar) trySnapshot(ctx context.Context, request member.Snapshot) member.Answer {
	// A hibernation needs only the heartbeat, so it works without deltas.
	needsDelta := !request.Full && !request.Hibernate
	if needsDelta && !sc.takesDeltas() {
		return member.Answer{
			Problem:  "spec.backup.deltaSnapshotPeriod turns deltas off; ask for a full snapshot",
			Hopeless: true,
		}
	}

	session := sc.activeSession.Load()
	if session == nil {
		return answerWithoutSession(sc.status.get())
	}

	ctx, cancel := session.withLifetime(ctx)
	defer cancel()

	if request.Hibernate {
		timer := time.AfterFunc(hibernationTimeout, cancel)
		defer timer.Stop()
	}

	if request.Full {
		return session.answerFull(ctx, request)
	}

	return session.answerDelta(ctx)
}

func answerWithoutSession(status backupStatus) member.Answer {
	cause := status.failures[activitySession]
	if cause == nil {
		cause = errNoSession
	}

	return member.Answer{Problem: problemText(cause), Hopeless: status.isRefused()}
}

func (s *session) answerFull(ctx context.Context, request member.Snapshot) member.Answer {
	name, err := s.takeFull(ctx, fullOptions{
		evenIfUnchanged: true,
		final:           request.Final,
		beforeUpgrade:   request.BeforeUpgrade,
	})
	if err != nil {
		return member.Answer{Problem: problemText(err)}
	}

	return member.Answer{Revision: name.Last, File: name.String()}
}

func (s *session) answerDelta(ctx context.Context) member.Answer {
	revision, err := s.flush(ctx)
	if err != nil {
		return member.Answer{Problem: problemText(err)}
	}

	return member.Answer{Revision: revision, File: fmt.Sprintf("every change up to revision %d", revision)}
}
