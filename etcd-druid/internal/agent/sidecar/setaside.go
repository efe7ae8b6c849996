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

// expireSetAside deletes the data that this member's volume has set aside, once a verified backup covers it.
func (k *keeper) expireSetAside(ctx context.Context) {
	for pause(ctx, min(k.retention().Period, time.Minute), nil) {
		if err := k.expireSetAsideOnce(ctx); err != nil {
			k.Log.Warn("cannot expire the data that was set aside", "error", err)
		}
	}
}

func (k *keeper) expireSetAsideOnce(ctx context.Context) error {
	leftovers, err := volume.Volume(k.VolumeDir).Leftovers()
	leftovers = slices.DeleteFunc(leftovers, func(leftover volume.Leftover) bool { return leftover.Database == "" })
	if err != nil || len(leftovers) == 0 {
		return err
	}

	now, _ := k.lookAtRole(ctx)
	if !now.serving {
		return nil
	}

	catalog, err := format.List(ctx, k.bucket)
	if err != nil {
		return err
	}

	for _, leftover := range leftovers {
		// A database that cannot be read has nothing to give.
		revision, _ := restore.Revision(leftover.Database)
		if !covers(catalog, now.cluster, revision, time.Since(leftover.Modified)) {
			continue
		}

		if err := os.RemoveAll(leftover.Path); err != nil {
			return err
		}

		k.Log.Info("deleted data that was set aside, since the backup covers it", "path", leftover.Path)
	}

	return nil
}

// covers reports whether a cluster's backup makes an old database of that revision and age needless.
func covers(catalog format.Catalog, cluster member.ID, revision int64, age time.Duration) bool {
	era := currentEra(catalog.Eras)

	// A heartbeat counts only snapshots that have been read back.
	verified := slices.ContainsFunc(catalog.Heartbeats, func(heartbeat format.Heartbeat) bool {
		return heartbeat.Cluster == cluster && heartbeat.Stored >= max(era.First, 1)
	})
	if era.Cluster != cluster || !verified || !chainOf(catalog, era).whole {
		return false
	}

	// Writes that never reached the store get as long as the backup's own history.
	livesOn := revision < era.First && catalog.Lineage().Find(revision) >= 0

	return livesOn || revision <= catalog.LastOfEra(revision) || age > week
}
