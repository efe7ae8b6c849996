package supervisor

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// measurePeriod is how often the volume's space is measured for the report.
const measurePeriod = time.Second

// evictLeftovers deletes data that was set aside, before it can take the space that the running member needs.
func (s *supervisor) evictLeftovers() {
	deleted, err := s.volume.EvictIfNearlyFull()
	if len(deleted) > 0 {
		s.options.Log.Warn("deleted data that was set aside, since the volume is nearly full",
			"paths", deleted, "error", err)
	}
}

// measureSpace keeps the previous measurement if it cannot take a new one.
func (s *supervisor) measureSpace() {
	if time.Since(s.spaceMeasuredAt) < measurePeriod {
		return
	}

	s.spaceMeasuredAt = time.Now()

	free, err := s.volume.FreeBytes()
	if err != nil {
		return
	}

	s.space = &member.Space{
		Free:     member.RoundSpace(free),
		SetAside: member.RoundSpace(s.volume.LeftoverBytes()),
	}
}
