package sidecar

import (
	"context"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// maxHeartbeatPeriod is the longest time for which a store's owner writes nothing, even if its cluster is idle.
	maxHeartbeatPeriod = time.Minute
	// heartbeatsPerSilence is how many heartbeats an owner must miss before another cluster may take its store over.
	heartbeatsPerSilence = 5
)

func (sc *sidecar) heartbeatPeriod() time.Duration {
	return min(maxHeartbeatPeriod, sc.takeoverSilence()/heartbeatsPerSilence)
}

// inheritHeartbeat continues from this cluster's last heartbeat in the store. If files have been lost, the next
// heartbeats then still say how far the store had come, and a restore can tell that something is missing.
//
// It also feeds the revision clock, for the changes from the time when no backup container was watching. It needs no
// lock, because it runs before the session's first heartbeat.
func (s *session) inheritHeartbeat(catalog format.Catalog) {
	if s.era.Restored() {
		s.clock.record(s.era.First, s.era.Began)
	}

	for _, heartbeat := range catalog.Heartbeats {
		if heartbeat.Cluster == s.era.Cluster && heartbeat.Stored <= s.startRevision {
			s.lastHeartbeat = heartbeat
			s.clock.record(heartbeat.Reached, heartbeat.At)
		}
	}
}

// sendHeartbeat tells the store that its owner is alive, and how far the history has come. If etcd does not answer, as
// when it has stopped before the last delta was stored, the heartbeat is written without etcd's revision.
func (s *session) sendHeartbeat(ctx context.Context) error {
	// Half of the timeout is left for writing the parting heartbeat, which has only LeaderTimeout in all.
	etcdCtx, cancel := context.WithTimeout(ctx, s.config.LeaderTimeout/2)
	defer cancel()

	// The time is taken before the revision, so every write before that time is at or below the revision.
	at := time.Now()
	reached, _ := s.etcd.revision(etcdCtx)

	return s.writeHeartbeat(ctx, format.Heartbeat{At: at, Reached: reached})
}

// sendHeartbeatWithRevision is like sendHeartbeat, but fails if etcd does not answer.
func (s *session) sendHeartbeatWithRevision(ctx context.Context) error {
	at := time.Now()

	reached, err := s.etcd.revision(ctx)
	if err != nil {
		return err
	}

	return s.writeHeartbeat(ctx, format.Heartbeat{At: at, Reached: reached})
}

// sendHeartbeatIfDue sends one after half of the period, so that the next check does not come too late.
func (s *session) sendHeartbeatIfDue(ctx context.Context) error {
	s.heartbeatLock.Lock()
	lastSent := s.lastHeartbeat.At
	s.heartbeatLock.Unlock()

	if time.Since(lastSent) < s.heartbeatPeriod()/2 {
		return nil
	}

	return s.sendHeartbeat(ctx)
}

// sendPartingHeartbeat tells the next leader that this session has ended, so that it can start at once. If this fails,
// the next leader only has to wait longer.
func (s *session) sendPartingHeartbeat(ctx context.Context) {
	// ctx has already ended if the container is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.LeaderTimeout)
	defer cancel()

	if err := s.checkStillOwner(ctx); err != nil {
		return
	}

	_ = s.sendHeartbeat(ctx)
}

// writeHeartbeat fills in the remaining fields of a heartbeat, and stores it.
func (s *session) writeHeartbeat(ctx context.Context, heartbeat format.Heartbeat) error {
	s.heartbeatLock.Lock()
	defer s.heartbeatLock.Unlock()

	heartbeat.Cluster = s.era.Cluster
	heartbeat.Stored = max(s.storedRevision.Load(), s.lastHeartbeat.Stored)
	heartbeat.Term = s.term
	heartbeat.Parting = s.lifetime.Err() != nil
	heartbeat.Hibernating = s.status.get().request.Snapshot.Hibernate

	// The volume's record comes first, so that this pod recognizes the heartbeat as its own after a crash. Without the
	// record, it only waits a little longer.
	_ = s.volume.RecordHeartbeat(time.Now())

	if err := format.WriteNote(ctx, s.bucket, heartbeat); err != nil {
		return err
	}

	s.lastHeartbeat = heartbeat

	return nil
}

// expiredHeartbeats returns the keys of the heartbeats to delete, the newest first. Each cluster's last heartbeat stays
// for as long as the store has any of that cluster's history.
func expiredHeartbeats(catalog format.Catalog, owner member.ID) []string {
	var keys []string
	hasNewer := map[member.ID]bool{}

	for _, heartbeat := range slices.Backward(catalog.Heartbeats) {
		hasHistory := heartbeat.Cluster == owner || catalog.LastOfEra(heartbeat.Stored) > 0
		if hasNewer[heartbeat.Cluster] || !hasHistory {
			keys = append(keys, heartbeat.Key())
		}

		// A heartbeat from after etcd had stopped has no revision, and does not replace an older one that has.
		if heartbeat.Reached > 0 {
			hasNewer[heartbeat.Cluster] = true
		}
	}

	return keys
}
