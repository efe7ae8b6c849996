package supervisor

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// frozenData is what the agent found on a frozen volume after etcd had stopped. It is zero until then.
type frozenData struct {
	recovery    string
	fingerprint string
	// revision is zero if the volume has no intact database.
	revision int64
}

// describes reports whether the volume is frozen for the same recovery, and its files have not changed since.
func (f frozenData) describes(contents volume.Contents) bool {
	return f.recovery == contents.Frozen && f.fingerprint == contents.Fingerprint
}

// freeze stops etcd for a recovery.
func (s *supervisor) freeze() error {
	// The marker is written first, so that etcd stays stopped if the agent crashes in between. etcd is stopped even
	// if the marker cannot be written.
	markErr := s.volume.Freeze(s.order.Recovery)

	// A leader with no quorum cannot transfer its leadership, and is killed after the short grace period. That is
	// safe, because etcd commits what it has applied to its database ten times a second.
	s.stopEtcd(orderedStopGrace)

	if markErr != nil {
		return fmt.Errorf("cannot record the recovery on the volume: %w", markErr)
	}

	s.failures = failures{}
	s.observe()

	return nil
}

// examineFrozen reads the revision of a frozen volume, once. The report says that the volume is frozen only after
// this, because the operator compares the members' revisions to choose the data that it keeps.
func (s *supervisor) examineFrozen(ctx context.Context) error {
	alreadyExamined := s.frozen.recovery != ""
	if alreadyExamined || s.holds == member.VolumeUnknown {
		return nil
	}

	if s.etcd != nil {
		// Stopping changes the files, so the next pass observes them again before it reads the revision.
		s.stopEtcd(orderedStopGrace)
		return nil
	}

	found := frozenData{recovery: s.contents.Frozen, fingerprint: s.contents.Fingerprint}
	if s.contents.HasDatabase && s.holds != member.VolumeEmpty {
		revision, err := s.inspector.Revision(ctx, s.volume)
		if err != nil {
			return fmt.Errorf("cannot read the database's revision: %w", err)
		}

		found.revision = revision
	}

	s.options.Log.Info("stopped for a recovery", "recovery", found.recovery, "revision", found.revision)
	s.frozen = found
	s.failures = failures{}

	return nil
}

// thaw lets etcd start again on the data that the volume had before the recovery.
func (s *supervisor) thaw() error {
	if err := s.volume.Thaw(); err != nil {
		return fmt.Errorf("cannot remove the record of the recovery from the volume: %w", err)
	}

	s.failures = failures{}
	s.observe()

	return nil
}

// restore replaces a frozen volume's data with the data of a new cluster, whose only member is this one.
func (s *supervisor) restore() error {
	founder := restore.Member{
		Name:     s.settings.Config.Name(s.options.PodName),
		PeerURLs: s.settings.Config.PeerURLs(s.options.PodName),
		ID:       randomMemberID(),
		Cluster:  s.order.ClusterID,
	}

	// This etcd may convert data that comes from a backup, because the store keeps the original. The permission is
	// recorded first, so that a crash cannot leave restored data that etcd may not open.
	if s.order.Fetched != "" {
		if err := s.volume.AllowVersion(s.program.Minor); err != nil {
			return fmt.Errorf("cannot record etcd's version on the volume: %w", err)
		}
	}

	if err := s.volume.Restore(s.order.Fetched, founder, s.order.Revision); err != nil {
		return fmt.Errorf("cannot make the new data directory: %w", err)
	}

	s.options.Log.Info("restored the data",
		"cluster", founder.Cluster, "revision", s.order.Revision, "oldData", member.SetAsideDir(s.order.Recovery))
	s.forgetData()
	s.observe()

	return nil
}

// randomMemberID sets the lowest bit, because zero is not a valid ID.
func randomMemberID() member.ID {
	return member.ID(rand.Uint64() | 1)
}
