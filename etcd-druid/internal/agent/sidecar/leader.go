package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
)

const (
	// noLeaderPeriod is the longest time between two checks while the cluster has no leader.
	noLeaderPeriod = time.Second
	// stableSession is how long a session must last for the back-off to start again from the shortest delay.
	stableSession = 4 * maxRetryDelay
)

// errCorrupt stops the backups, so that snapshots of data that may be wrong cannot push the good ones out.
var errCorrupt = errors.New("etcd has raised CORRUPT, so nothing is stored or deleted until that is cleared")

// runSessions runs one session after another while the member is the leader, until ctx ends.
func (sc *sidecar) runSessions(ctx context.Context) {
	var delay time.Duration
	// previousEnd is why the last session ended. The next one uses it to choose where it starts.
	var previousEnd error

	for sc.waitBeforeSession(ctx, delay) {
		before, err := sc.checkRole(ctx)
		if !before.isLeader {
			sc.standBy(err)
			sc.clones.stopWaiting()
			previousEnd = nil
			delay = sc.standbyDelay(before)

			continue
		}

		began := time.Now()
		err = sc.runSession(ctx, before, previousEnd)

		if errors.Is(err, errLastWriterUnknown) {
			delay = sc.config.LeaderPeriod
			continue
		}

		routine := isRoutineEnd(err, previousEnd)
		previousEnd = err

		// Calls fail when the leadership changes. That is not a failure of the backups.
		after, _ := sc.checkRole(ctx)
		if routine || !after.isLeader {
			sc.Log.Info("the session has ended", "cause", problemText(err))
			delay = min(minRetryDelay, sc.config.LeaderPeriod)

			continue
		}

		sc.status.setResult(activitySession, err)

		if time.Since(began) > stableSession {
			delay = 0
		}

		delay = nextRetryDelay(delay)
	}
}

// isRoutineEnd reports whether a session ended for a reason that the next session deals with by itself.
func isRoutineEnd(end, previousEnd error) bool {
	switch {
	case end == nil:
		return true
	case errors.Is(end, errCompacted), errors.Is(end, errBacklogTooLong):
		return true
	case errors.Is(end, errStoreChanged):
		// This is normal once after a change of leader. Twice in a row, it means that somebody else is writing.
		return !errors.Is(previousEnd, errStoreChanged)
	default:
		return false
	}
}

func (sc *sidecar) standbyDelay(current role) time.Duration {
	if current.hasLeader {
		return sc.config.LeaderPeriod
	}

	return min(sc.config.LeaderPeriod, noLeaderPeriod)
}

// waitBeforeSession waits for the delay, or until a claim on the store succeeds. It returns false if ctx has ended.
//
// It keeps checking etcd while it waits. Each check feeds the revision clock, so that the changes during an outage of
// the store get accurate times.
func (sc *sidecar) waitBeforeSession(ctx context.Context, delay time.Duration) bool {
	for delay > sc.config.LeaderPeriod {
		select {
		case <-ctx.Done():
			return false
		case <-sc.storeClaimed:
			return true
		case <-time.After(sc.config.LeaderPeriod):
			_, _ = sc.checkRole(ctx)
		}

		delay -= sc.config.LeaderPeriod
	}

	return sleepUnlessWoken(ctx, delay, sc.storeClaimed)
}

// standBy clears the status of a member that takes no backups. roleErr is the error from checkRole, if any.
func (sc *sidecar) standBy(roleErr error) {
	// Only these two errors need a person. The supervisor reports an etcd that is down.
	var failure error
	if localetcd.NeedsLogin(roleErr) || errors.Is(roleErr, errCorrupt) {
		failure = roleErr
	}

	// The failure is set before the others are cleared, so that no report in between shows no failure at all.
	sc.status.setResult(activitySession, failure)

	sc.status.update(func(status *backupStatus) {
		sessionFailure := status.failures[activitySession]

		status.backedUpCluster = 0
		status.failures = [activityCount]error{}
		status.failures[activitySession] = sessionFailure
	})
}

// checkRole asks etcd for the member's role. It also records the answer in the status, the revision clock and the
// clone detector. During a CORRUPT alarm, the leader counts as a follower, and the error is errCorrupt.
func (sc *sidecar) checkRole(ctx context.Context) (role, error) {
	// After an error the role is zero, and that is recorded too.
	current, err := sc.readRole(ctx)

	if current.corruptAlarm && current.isLeader {
		current.isLeader = false
		err = errCorrupt
	}

	if current.hasLeader {
		sc.clones.noteTerm(current.term)
	}

	sc.clock.record(current.revision, time.Now())

	sc.status.update(func(status *backupStatus) {
		status.hasLeader = current.hasLeader
		status.isLeader = current.isLeader
	})

	return current, err
}

// readRole opens a new connection, so it never waits for a reconnection delay or uses an old certificate.
func (sc *sidecar) readRole(ctx context.Context) (role, error) {
	etcd, err := sc.connectToEtcd()
	if err != nil {
		return role{}, err
	}
	defer etcd.Close()

	ctx, cancel := context.WithTimeout(ctx, sc.config.LeaderTimeout)
	defer cancel()

	return etcd.role(ctx)
}
