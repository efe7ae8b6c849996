package sidecar

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// heartbeatPeriod is the longest that a store's owner stays silent, even if its cluster is idle.
const heartbeatPeriod = time.Minute

// heart is what a session has last told its store.
type heart struct {
	mu   sync.Mutex
	last format.Heartbeat
}

// inheritHeartbeat keeps the evidence of lost files until they have been made up for. It also dates the
// changes that came while no backup container watched.
func (s *session) inheritHeartbeat(catalog format.Catalog) {
	if s.era.Restored() {
		s.clock.note(s.era.First, s.era.Began)
	}

	for _, heartbeat := range catalog.Heartbeats {
		if heartbeat.Cluster == s.era.Cluster && heartbeat.Stored <= s.resumedAt {
			s.heart.last = heartbeat
			s.clock.note(heartbeat.Reached, heartbeat.At)
		}
	}
}

// beat tells the store how far the history has come.
func (s *session) beat(ctx context.Context) error {
	// The heartbeat counts without a revision, as when etcd has stopped before the last delta.
	asking, cancel := context.WithTimeout(ctx, s.config.LeaderTimeout/2)
	defer cancel()

	at := time.Now()
	reached, _ := s.local.revision(asking)

	return s.writeHeartbeat(ctx, format.Heartbeat{At: at, Reached: reached})
}

// beatWithRevision is beat, but fails if etcd does not answer.
func (s *session) beatWithRevision(ctx context.Context) error {
	at := time.Now()

	reached, err := s.local.revision(ctx)
	if err != nil {
		return err
	}

	return s.writeHeartbeat(ctx, format.Heartbeat{At: at, Reached: reached})
}

func (s *session) writeHeartbeat(ctx context.Context, heartbeat format.Heartbeat) error {
	s.heart.mu.Lock()
	defer s.heart.mu.Unlock()

	heartbeat.Cluster = s.era.Cluster
	heartbeat.Stored = max(s.stored.Load(), s.heart.last.Stored)
	heartbeat.Term = s.term
	heartbeat.Parting = s.over.Err() != nil
	heartbeat.Hibernating = s.board.read().request.Snapshot.Hibernate

	// Without the record, a restart only waits a little longer.
	_ = volume.Volume(s.VolumeDir).RecordHeartbeat(time.Now())

	if err := format.WriteNote(ctx, s.bucket, heartbeat); err != nil {
		return err
	}

	s.heart.last = heartbeat

	return nil
}

func (s *session) beatIfDue(ctx context.Context) error {
	s.heart.mu.Lock()
	last := s.heart.last.At
	s.heart.mu.Unlock()

	if time.Since(last) < min(heartbeatPeriod, s.takeoverSilence()/5)/2 {
		return nil
	}

	return s.beat(ctx)
}

// expiredHeartbeats leaves each cluster's last, for as long as the store has any of that cluster's history.
func expiredHeartbeats(catalog format.Catalog, owner member.ID) []string {
	var keys []string
	seen := map[member.ID]bool{}

	// One that was written after etcd had stopped has no revision, and does not replace one that has.
	for _, heartbeat := range slices.Backward(catalog.Heartbeats) {
		hasHistory := heartbeat.Cluster == owner || catalog.LastOfEra(heartbeat.Stored) > 0
		if seen[heartbeat.Cluster] || !hasHistory {
			keys = append(keys, heartbeat.Key())
		}

		seen[heartbeat.Cluster] = seen[heartbeat.Cluster] || heartbeat.Reached > 0
	}

	return keys
}
