package sidecar

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	maxSetAsideCheckPeriod = time.Minute
	// uncoveredDataLife is how long an old database stays if it has writes that never reached the store.
	uncoveredDataLife = week
)

// expireSetAside deletes the old data directories on this member's volume once a verified backup covers them. It runs
// on every member, not only the leader.
func (sc *sidecar) expireSetAside(ctx context.Context) {
	for {
		period := min(sc.retention().Period, maxSetAsideCheckPeriod)
		if !sleep(ctx, period) {
			return
		}

		if err := sc.deleteCoveredDataDirs(ctx); err != nil {
			sc.Log.Warn("cannot expire the data that was set aside", "error", err)
		}
	}
}

func (sc *sidecar) deleteCoveredDataDirs(ctx context.Context) error {
	leftovers, err := sc.volume.Leftovers()
	if err != nil {
		return err
	}

	// The snapshot from before an upgrade is not a data directory, and stays.
	dataDirs := slices.DeleteFunc(leftovers, func(leftover volume.Leftover) bool { return leftover.Database == "" })
	if len(dataDirs) == 0 {
		return nil
	}

	// While the cluster is down, the old data may still be needed.
	current, _ := sc.checkRole(ctx)
	if !current.hasLeader {
		return nil
	}

	catalog, err := format.List(ctx, sc.bucket)
	if err != nil {
		return err
	}

	for _, dataDir := range dataDirs {
		// A database that cannot be read counts as revision zero, because nothing can be recovered from it.
		revision, _ := restore.Revision(dataDir.Database)
		if !backupCovers(catalog, current.cluster, revision, time.Since(dataDir.Modified)) {
			continue
		}

		if err := os.RemoveAll(dataDir.Path); err != nil {
			return err
		}

		sc.Log.Info("deleted data that was set aside, since the backup covers it", "path", dataDir.Path)
	}

	return nil
}

// backupCovers reports whether a cluster's backup makes an old database of this revision and age unnecessary.
func backupCovers(catalog format.Catalog, cluster member.ID, revision int64, age time.Duration) bool {
	era := currentEra(catalog.Eras)
	if era.Cluster != cluster || !hasVerifiedBackup(catalog, era) {
		return false
	}

	isPartOfPresentData := revision < era.First && catalog.Lineage().Find(revision) >= 0
	isInStore := revision <= catalog.LastOfEra(revision)

	return isPartOfPresentData || isInStore || age > uncoveredDataLife
}

// hasVerifiedBackup reports whether an era has a complete chain, and its cluster has read a snapshot back.
func hasVerifiedBackup(catalog format.Catalog, era format.Era) bool {
	firstRevision := max(era.First, 1)

	// A heartbeat's stored revision counts only snapshots that have been read back.
	wasReadBack := slices.ContainsFunc(catalog.Heartbeats, func(heartbeat format.Heartbeat) bool {
		return heartbeat.Cluster == era.Cluster && heartbeat.Stored >= firstRevision
	})

	return wasReadBack && latestChain(catalog, era).complete
}
