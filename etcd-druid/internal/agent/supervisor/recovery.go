package supervisor

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// survivor is what a frozen volume was found to hold. It lapses if the files change.
type survivor struct {
	frozen, stamp string
	revision      int64
}

// freeze need not wait out a leader that has nobody to hand over to: etcd writes what it has applied to
// its database ten times a second.
func (s *supervisor) freeze() error {
	err := s.volume.Freeze(s.order.Recovery)
	s.stop(orderGrace)

	if err != nil {
		return fmt.Errorf("cannot record the recovery on the volume: %w", err)
	}

	s.failures = failures{}
	s.look()

	return nil
}

// examineFrozen comes before the volume is reported as frozen, so that the report has its revision.
func (s *supervisor) examineFrozen(ctx context.Context) (err error) {
	if s.survivor.frozen != "" || s.holds == member.VolumeUnknown {
		return nil
	}

	if s.etcd != nil {
		s.stop(orderGrace)
		return nil
	}

	found := survivor{frozen: s.contents.Frozen, stamp: s.contents.Fingerprint}
	if s.contents.HasDatabase && s.holds != member.VolumeEmpty {
		found.revision, err = s.inspector.Revision(ctx, s.volume)
		if err != nil {
			return fmt.Errorf("cannot read the database's revision: %w", err)
		}
	}

	s.options.Log.Info("stopped for a recovery", "recovery", found.frozen, "revision", found.revision)
	s.survivor = found
	s.failures = failures{}

	return nil
}

func (s *supervisor) thaw() error {
	if err := s.volume.Thaw(); err != nil {
		return fmt.Errorf("cannot take the recovery's mark off the volume: %w", err)
	}

	s.failures = failures{}
	s.look()

	return nil
}

func (s *supervisor) rebuild() error {
	config := s.settings.Config
	pod := s.options.PodName
	founder := restore.Member{
		Name:     config.Name(pod),
		PeerURLs: config.PeerURLs(pod),
		ID:       member.ID(rand.Uint64() | 1),
		Cluster:  s.order.ClusterID,
	}

	// The backup still has the data in its own version, so this etcd may convert it.
	if s.order.Fetched != "" {
		if err := s.volume.AllowVersion(s.program.Minor); err != nil {
			return fmt.Errorf("cannot record etcd's version on the volume: %w", err)
		}
	}

	if err := s.volume.Restore(s.order.Fetched, founder, s.order.Revision); err != nil {
		return fmt.Errorf("cannot make the new data directory: %w", err)
	}

	s.options.Log.Info("restored the data", "cluster", founder.Cluster, "revision", s.order.Revision, "oldData", member.SetAsideDir(s.order.Recovery))
	s.failures = failures{}
	s.verdict = verdict{}
	s.data = dataFacts{}
	s.look()

	return nil
}
