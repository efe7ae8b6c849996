package sidecar

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// A store holds the history of one cluster at a time: the cluster that its newest era names. The checks in this file
// keep every other cluster from writing to the store or deleting from it.

// restoreJump is a distance between etcd's revision and the store's that only the revision bump of a restore explains.
const restoreJump = 500_000_000

const useOwnPrefix = "Give this Etcd a spec.backup.store.prefix of its own"

// errRefused means that the store belongs to another cluster.
var errRefused = errors.New("nothing is written to the store or deleted from it")

// refusalf returns errRefused with a reason and the remedy.
func refusalf(reason string, args ...any) error {
	return fmt.Errorf("%s, so %w. %s", fmt.Sprintf(reason, args...), errRefused, useOwnPrefix)
}

// currentEra returns the newest era, or the zero era if the store has none.
func currentEra(eras []format.Era) format.Era {
	if len(eras) == 0 {
		return format.Era{}
	}

	return eras[len(eras)-1]
}

// checkOwner fails if any era with the newest number belongs to another cluster. So if two clusters have claimed the
// store at the same time, neither may write.
func checkOwner(eras []format.Era, cluster member.ID) error {
	newestNumber := currentEra(eras).Number

	for _, era := range eras {
		if era.Number != newestNumber || era.Cluster == cluster {
			continue
		}

		if era.Etcd == "" {
			return refusalf("the store holds the history of cluster %s", era.Cluster)
		}

		return refusalf("the store holds the history of cluster %s, of Etcd %s", era.Cluster, era.Etcd)
	}

	return nil
}

// checkSoleWriter is like checkOwner. It also fails if this cluster was restored from the store of a Gardener sidecar
// that has kept writing. That sidecar does not know about eras, so this cluster is the one that has to stop.
func checkSoleWriter(catalog format.Catalog, cluster member.ID) error {
	ownEraIsVoid := slices.ContainsFunc(catalog.Void, func(era format.Era) bool { return era.Cluster == cluster })
	if ownEraIsVoid || firstWriterIsStillActive(catalog) {
		return refusalf("the cluster that this one was restored from still writes to the store")
	}

	return checkOwner(catalog.Eras, cluster)
}

// firstWriterIsStillActive reports whether the writer from before the store's first era has added a file since.
func firstWriterIsStillActive(catalog format.Catalog) bool {
	if len(catalog.Eras) == 0 {
		return false
	}

	return slices.ContainsFunc(catalog.Files,
		func(file format.File) bool { return file.IsWrittenAfterTakeover(catalog.Eras[0]) })
}

// ensureOwnership returns this cluster's era, or an error if the store is another cluster's. If no cluster has claimed
// the store, and its content fits this cluster, it begins the first era.
func (s *session) ensureOwnership(ctx context.Context, catalog format.Catalog, cluster member.ID) (format.Era, error) {
	if err := checkSoleWriter(catalog, cluster); err != nil {
		return format.Era{}, err
	}

	storeRevision := catalog.Latest()
	if storeRevision > s.startRevision {
		return format.Era{}, refusalf("the store is ahead of this cluster, at revision %d", storeRevision)
	}

	era := currentEra(catalog.Eras)
	isClaimed := len(catalog.Eras) > 0

	// A restored cluster's keys match the store, although the store's writer may still be running. Such a cluster
	// gets the store only through a claim.
	looksRestored := len(catalog.Files) > 0 && s.startRevision-storeRevision > restoreJump
	if !isClaimed && looksRestored {
		return format.Era{}, refusalf("the store holds the history of the cluster that this one was restored from")
	}

	match, err := s.compareHistory(ctx, catalog, era)
	if err != nil {
		return format.Era{}, err
	}

	// If the comparison shows nothing either way, only an era can prove that the store is this cluster's.
	isUnproven := match == historyUnknown && !isClaimed
	if match == historyDiffers || isUnproven {
		return format.Era{}, refusalf("the store's last changes are not this cluster's")
	}

	if isClaimed {
		return era, nil
	}

	return s.beginEra(ctx, format.Era{Number: catalog.NextEra(), Cluster: cluster})
}

// beginEra records a cluster as the store's owner.
//
// A store has no locks, so this writes first and lists afterwards. Of two clusters that do so at the same time, at
// least one sees the other's era, and deletes its own.
func (sc *sidecar) beginEra(ctx context.Context, era format.Era) (format.Era, error) {
	era.Etcd = sc.config.Owner
	era.Began = time.Now().UTC()

	if err := format.WriteEra(ctx, sc.bucket, era); err != nil {
		return format.Era{}, err
	}

	eras, err := format.ListEras(ctx, sc.bucket)
	if err != nil {
		return format.Era{}, err
	}

	if refusal := checkOwner(eras, era.Cluster); refusal != nil {
		deleteErr := sc.bucket.Delete(ctx, era.Key())
		return format.Era{}, errors.Join(refusal, deleteErr)
	}

	sc.Log.Info("recorded this cluster as the store's owner", "cluster", era.Cluster, "era", era.Number)

	return era, nil
}

// checkStillOwner reads the eras again. It runs before every upload, because a restore may have given the store to
// another cluster since the session began.
func (s *session) checkStillOwner(ctx context.Context) error {
	eras, err := format.ListEras(ctx, s.bucket)
	if err != nil {
		return err
	}

	if len(eras) == 0 {
		return fmt.Errorf("%w: the store has been emptied", errStoreChanged)
	}

	return checkOwner(eras, s.era.Cluster)
}
