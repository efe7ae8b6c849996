package backup

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// heartbeatPeriod is the longest that a store's owner stays silent, even if its cluster is idle.
const heartbeatPeriod = time.Minute

// heart is what a session has last told its store.
type heart struct {
	mu   sync.Mutex
	last snapshot.Heartbeat
}

// inheritHeartbeat keeps the evidence of lost files until they have been made up for. It also dates the
// changes that came while no backup container watched.
func (s *session) inheritHeartbeat(catalog snapshot.Catalog) {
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
	s.heart.mu.Lock()
	defer s.heart.mu.Unlock()

	heartbeat := snapshot.Heartbeat{
		At:          time.Now(),
		Cluster:     s.era.Cluster,
		Stored:      max(s.stored.Load(), s.heart.last.Stored),
		Hibernating: s.board.read().request.Snapshot.Hibernate,
	}

	// The heartbeat counts without it, as when etcd has stopped before the last delta.
	asking, cancel := context.WithTimeout(ctx, s.config.LeaderTimeout)
	defer cancel()
	heartbeat.Reached, _ = s.local.revision(asking)

	if err := snapshot.WriteNote(ctx, s.bucket, heartbeat); err != nil {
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
func expiredHeartbeats(catalog snapshot.Catalog, owner member.ID) []string {
	var keys []string
	seen := map[member.ID]bool{}

	for _, heartbeat := range slices.Backward(catalog.Heartbeats) {
		hasHistory := heartbeat.Cluster == owner || catalog.LastOfEra(heartbeat.Stored) > 0
		if seen[heartbeat.Cluster] || !hasHistory {
			keys = append(keys, heartbeat.Key())
		}

		seen[heartbeat.Cluster] = true
	}

	return keys
}
