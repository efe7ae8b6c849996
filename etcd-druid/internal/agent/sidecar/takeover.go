package sidecar

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// A cluster can be restored from a store whose owner still runs elsewhere, for example in a drill. The functions in
// this file decide when the restored cluster may take that store over.

const (
	// defaultTakeoverSilence is five heartbeats, and several delta periods of Gardener's sidecar.
	defaultTakeoverSilence = 5 * time.Minute
	// longSilence is longer than any two clocks differ, so it can be read from the store's times without watching.
	longSilence = time.Hour
	// dailySilence is longer than the time between two daily snapshots.
	dailySilence = 25 * time.Hour
)

// errOwnerMayBeRunning keeps a cluster from writing to the store that it was restored from.
var errOwnerMayBeRunning = errors.New("this cluster has the store's data, and writes nothing there")

// takeoverSilence returns how long this process must see no write before a store's owner counts as gone.
func (sc *sidecar) takeoverSilence() time.Duration {
	if sc.config.TakeoverSilence == 0 {
		return defaultTakeoverSilence
	}

	return sc.config.TakeoverSilence
}

// checkOwnerIsGone returns nil if a claim may take a store over from an owner that could be running elsewhere. watched
// is for how long this process has been watching the store, and takeoverSilence is how long it has to.
func checkOwnerIsGone(
	catalog format.Catalog, claim member.Claim, watched, takeoverSilence time.Duration, now time.Time,
) error {
	lastWritten := catalog.LastWritten()
	wroteAfterRestore := lastWritten.UnixMilli() > claim.LastWritten

	if wroteAfterRestore && catalog.Latest() > claim.Kept {
		return fmt.Errorf("%w: the store's owner has written since the restore, so it is still running. %s",
			errOwnerMayBeRunning, useOwnPrefix)
	}

	heartbeat, sendsHeartbeats := newestHeartbeat(catalog)
	if heartbeat.Hibernating && heartbeat.Cluster == claim.Supersedes {
		return fmt.Errorf("%w: the store's owner is hibernated. "+
			"%s; or, if the owner is gone for good, delete the heartbeats in quartet/notes/",
			errOwnerMayBeRunning, useOwnPrefix)
	}

	silent := now.Sub(lastWritten)
	watchedLongEnough := watched >= takeoverSilence || silent >= longSilence

	// How long the silence must be depends on how often the owner is known to write.
	var required time.Duration
	var isGone bool

	switch {
	case wroteAfterRestore:
		// The owner was alive after the restore, although it stored no new data.
		required = longSilence
		isGone = silent >= longSilence
	case sendsHeartbeats:
		required = takeoverSilence
		isGone = watchedLongEnough
	case isAbandoned(catalog, catalog.Files):
		isGone = true
	case currentEra(catalog.Eras).Etcd != "":
		// The owner runs release 0.1.0, which writes nothing while its cluster is idle.
		required = longSilence
		isGone = silent >= longSilence
	case len(catalog.Eras) > 0:
		// The era names no Etcd. The owner may be an EtcdBackup, which can write as seldom as once a day.
		required = dailySilence
		isGone = silent >= dailySilence
	default:
		// The owner is Gardener's sidecar.
		required = takeoverSilence
		isGone = watchedLongEnough
	}

	if isGone {
		return nil
	}

	return fmt.Errorf(
		"%w yet: backups begin once the store's owner has been silent for %s. %s if the owner is still running",
		errOwnerMayBeRunning, required, useOwnPrefix)
}

// isAbandoned reports whether the writer of these files is known not to use this store: there are none, or they were
// copied here, or they end in a final snapshot.
func isAbandoned(catalog format.Catalog, files []format.File) bool {
	if len(files) == 0 {
		return true
	}

	lastRevision := files[len(files)-1].Last
	endsInFinal := slices.ContainsFunc(files, func(file format.File) bool {
		return file.Final && file.Last == lastRevision
	})

	return endsInFinal || catalog.Copied >= lastRevision
}

// writesAside reports whether new snapshots must go where Gardener's sidecar does not look. That is so if the store was
// taken over from such a sidecar, which may use it again. No silence rules that out, because its cluster may be
// hibernated.
func writesAside(catalog format.Catalog) bool {
	if len(catalog.Eras) == 0 {
		return false
	}

	firstEra := catalog.Eras[0]
	if !firstEra.Restored() {
		return false
	}

	var gardenersFiles []format.File
	for _, file := range catalog.Files {
		switch {
		case file.Last < firstEra.First:
			gardenersFiles = append(gardenersFiles, file)
		case !file.Aside():
			// A newer snapshot is already in the usual folder.
			return false
		}
	}

	return !isAbandoned(catalog, gardenersFiles)
}
