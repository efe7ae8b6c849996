package sidecar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var errRefused = errors.New("nothing is written to the store or deleted from it")

func refusal(format string, args ...any) error {
	return fmt.Errorf(
		"%s, so %w. Give this Etcd a spec.backup.store.prefix of its own",
		fmt.Sprintf(format, args...), errRefused)
}

// currentEra is the zero Era in a store that has none.
func currentEra(eras []format.Era) format.Era {
	if len(eras) == 0 {
		return format.Era{}
	}

	return eras[len(eras)-1]
}

// checkOwner lets neither of two clusters write that have claimed the store at the same time.
func checkOwner(eras []format.Era, cluster member.ID) error {
	era := currentEra(eras)
	for _, other := range eras {
		if other.Number == era.Number && other.Cluster != cluster && other.Etcd != "" {
			return refusal("the store holds the history of cluster %s, of Etcd %s", other.Cluster, other.Etcd)
		}

		if other.Number == era.Number && other.Cluster != cluster {
			return refusal("the store holds the history of cluster %s", other.Cluster)
		}
	}

	return nil
}

// checkSoleWriter is checkOwner, and also finds a sidecar of Gardener's that has gone on writing to a store
// that this cluster was restored from. That one knows no eras, so it is this cluster that has to yield.
func checkSoleWriter(catalog format.Catalog, cluster member.ID) error {
	void := slices.ContainsFunc(catalog.Void, func(era format.Era) bool { return era.Cluster == cluster })
	outlived := len(catalog.Eras) > 0 && slices.ContainsFunc(catalog.Files, func(file format.File) bool {
		return file.Outlives(catalog.Eras[0])
	})
	if void || outlived {
		return refusal("the cluster that this one was restored from still writes to the store")
	}

	return checkOwner(catalog.Eras, cluster)
}

// restoredLead is a lead over a store that only the jump of a restore explains.
const restoredLead = 500_000_000

// ownStore returns this cluster's era, and begins one in a store that no cluster has claimed.
func (s *session) ownStore(
	ctx context.Context, catalog format.Catalog, cluster member.ID, revision int64,
) (format.Era, error) {
	era := currentEra(catalog.Eras)
	claimed := len(catalog.Eras) > 0

	if err := checkSoleWriter(catalog, cluster); err != nil {
		return era, err
	}

	if latest := catalog.Latest(); latest > revision {
		return era, refusal("the store is ahead of this cluster, at revision %d", latest)
	}

	// Its keys agree with the store's, although their writer may still be running. Only a claim can settle that.
	if !claimed && len(catalog.Files) > 0 && revision-catalog.Latest() > restoredLead {
		return era, refusal("the store holds the history of the cluster that this one was restored from")
	}

	verdict, err := s.compareHistory(ctx, catalog, era)
	switch {
	case err != nil:
		return era, err
	case verdict == differs, verdict == unknown && !claimed:
		return era, refusal("the store's last changes are not this cluster's")
	case claimed:
		return era, nil
	}

	era = format.Era{Number: catalog.NextEra(), Cluster: cluster}

	return s.beginEra(ctx, era)
}

// beginEra looks again after writing, so that of two claimants at least one sees the other, and withdraws.
func (k *keeper) beginEra(ctx context.Context, era format.Era) (format.Era, error) {
	era.Etcd = k.config.Owner
	era.Began = time.Now().UTC()
	if err := format.WriteEra(ctx, k.bucket, era); err != nil {
		return era, err
	}

	eras, err := format.ListEras(ctx, k.bucket)
	if err != nil {
		return era, err
	}

	if refused := checkOwner(eras, era.Cluster); refused != nil {
		return era, errors.Join(refused, k.bucket.Delete(ctx, era.Key()))
	}

	k.Log.Info("recorded this cluster as the store's owner", "cluster", era.Cluster, "era", era.Number)

	return era, nil
}

// stillOwner comes before every upload and every sweep.
func (s *session) stillOwner(ctx context.Context) error {
	eras, err := format.ListEras(ctx, s.bucket)
	if err != nil {
		return err
	}
	if len(eras) == 0 {
		return fmt.Errorf("%w: the store has been emptied", errOvertaken)
	}

	return checkOwner(eras, s.era.Cluster)
}

type agreement int

const (
	agrees agreement = iota
	differs
	unknown
)

// compareHistory holds the newest delta against etcd. It finds a store that Gardener's sidecar wrote for
// another cluster, and volumes that have been put back to an earlier state under the same cluster ID.
func (s *session) compareHistory(ctx context.Context, catalog format.Catalog, era format.Era) (agreement, error) {
	deltas := slices.DeleteFunc(slices.Clone(catalog.Files), func(f format.File) bool {
		return f.Kind != format.Delta || f.Excluded || f.Last < era.First
	})
	if len(deltas) == 0 {
		return agrees, nil
	}

	const mostWitnesses = 32
	var puts []*mvccpb.KeyValue
	err := format.ReadDelta(ctx, s.bucket, deltas[len(deltas)-1], func(event format.Event) error {
		// An earlier change to the same key in the same revision cannot be read back.
		puts = slices.DeleteFunc(puts, func(kv *mvccpb.KeyValue) bool { return bytes.Equal(kv.GetKey(), event.KV.GetKey()) })
		if !event.Deleted {
			event.KV.Value = nil
			puts = append(puts[max(0, len(puts)-mostWitnesses):], event.KV)
		}

		return nil
	})

	switch {
	case errors.Is(err, format.ErrDamaged):
		s.Log.Warn("the newest delta is damaged, so a full snapshot is taken", "error", err)
		nudge(s.fullDue)

		return unknown, nil
	case err != nil || len(puts) == 0:
		return agrees, err
	}

	return s.compareKeys(ctx, puts)
}

func (s *session) compareKeys(ctx context.Context, puts []*mvccpb.KeyValue) (agreement, error) {
	verdict := unknown
	for _, stored := range slices.Backward(puts) {
		live, err := s.local.get(ctx, stored.GetKey(), stored.GetModRevision())
		compacted := errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted)
		if compacted {
			live, err = s.local.get(ctx, stored.GetKey(), 0)
		}

		sameLife := live.GetCreateRevision() == stored.GetCreateRevision()
		switch {
		case err != nil:
			return unknown, fmt.Errorf("comparing the store with etcd: %w", err)
		case !compacted && (!sameLife || live.GetModRevision() != stored.GetModRevision()):
			return differs, nil
		case sameLife:
			verdict = agrees
		}
	}

	return verdict, nil
}
