package scheduled

import (
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
)

// orphanedRecordAge is the age at which a record without a snapshot cannot belong to an upload that is under way.
const orphanedRecordAge = 24 * time.Hour

// foreignStore returns the problem for a store that holds something other than this backup's history.
func foreignStore(format string, args ...any) error {
	return source.Problemf(source.ForeignStore,
		"%s, so nothing is written to the store or deleted from it. Give this backup an empty prefix of its own",
		fmt.Sprintf(format, args...))
}

// checkOwner returns an error unless the store is empty, or holds only what the owner's runs have written.
func checkOwner(listed listing, owner string) error {
	for _, era := range listed.Eras {
		if era.Etcd != "" {
			return foreignStore("the store holds the continuous backup of Etcd %s", era.Etcd)
		}
	}

	for _, record := range listed.records {
		if record.owner != owner {
			return foreignStore("the store holds the snapshots of another owner, %q", record.owner)
		}
	}

	for _, file := range listed.Files {
		if _, hasRecord := listed.recordOf(file); !hasRecord {
			return foreignStore("the store holds another writer's backup (%s)", file.Key())
		}
	}

	if slices.ContainsFunc(listed.Eras, format.Era.Restored) {
		return foreignStore("the store holds the history of another writer's restores")
	}

	return nil
}

// checkContinues returns an error unless the next snapshot continues the store's newest one. Without this check,
// the snapshots of a cluster that was wiped or rolled back would displace the very snapshots that can repair it.
func checkContinues(newest record, newestFingerprint fingerprint, next localSnapshot, toNewest relation) error {
	if toNewest == relationDiverges {
		return foreignStore(
			"the cluster's history is not that of the store's snapshots: " +
				"it is another cluster, or has been wiped or restored without a revision bump")
	}

	// A cluster with another ID must prove that it continues the history, unless that history has no keys.
	hasAnotherID := next.from.cluster != newest.cluster
	lacksProof := toNewest == relationUnknown && len(newestFingerprint) > 0

	if hasAnotherID && lacksProof {
		return foreignStore(
			"the store holds the snapshots of cluster %s, and nothing shows that cluster %s continues it",
			newest.cluster, next.from.cluster)
	}

	if next.name.Last >= newest.snapshot.Last {
		return nil
	}

	if !next.from.upToDate {
		return source.Problemf(source.Unreachable,
			"no member has a quorum, and the best, %s, is behind the store's revision %d; bring the cluster back",
			next.from.endpoint, newest.snapshot.Last)
	}

	return foreignStore(
		"the cluster is behind the store's revision %d: it has been wiped, or restored without a revision bump",
		newest.snapshot.Last)
}

// uniqueName returns the name with a time that is later than that of every recorded snapshot of the same revision.
// Such names differ, and are sorted, only by their time.
func uniqueName(name format.Name, records []record) format.Name {
	for _, record := range records {
		if record.snapshot.Last == name.Last && !record.snapshot.Taken.Before(name.Taken) {
			name.Taken = record.snapshot.Taken.Add(time.Second)
		}
	}

	return name
}

// expiredSnapshots returns the records of the snapshots that may be deleted, oldest first. These stay:
//
//   - the snapshot that has just been verified, and those before it, up to keep in all;
//   - any snapshot that is newer than the verified one;
//   - the last snapshot before each change of the cluster ID, because it holds what a restore has undone;
//   - snapshots that are excluded or locked.
//
// Every snapshot must have a record, which checkOwner ensures.
func expiredSnapshots(listed listing, verified format.Name, keep int, now time.Time) []record {
	var (
		expired []record
		// newer is the record of the snapshot that was looked at last.
		newer record
		kept  int
	)

	for _, file := range slices.Backward(listed.Files) {
		isNewerThanVerified := kept == 0 && file.Key() != verified.Key()
		if file.Excluded || isNewerThanVerified {
			continue
		}

		current, _ := listed.recordOf(file)
		isLastOfItsCluster := current.cluster != newer.cluster
		isLocked := file.LockedUntil.After(now)

		switch {
		case kept == 0 || kept < keep:
			kept++
		case !isLastOfItsCluster && !isLocked:
			expired = append(expired, current)
		}

		newer = current
	}

	slices.Reverse(expired)

	return expired
}

// orphanedRecords returns the old records that have no snapshot, because its upload failed or it was deleted.
func orphanedRecords(listed listing, now time.Time) []record {
	var orphaned []record

	for _, record := range listed.records {
		isOld := now.Sub(record.snapshot.Taken) > orphanedRecordAge
		if isOld && !listed.hasSnapshotOf(record) {
			orphaned = append(orphaned, record)
		}
	}

	return orphaned
}
