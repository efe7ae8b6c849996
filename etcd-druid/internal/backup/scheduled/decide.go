package scheduled

import (
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func refusal(format string, args ...any) error {
	return source.Problemf(source.ForeignStore,
		"%s, so nothing is written to the store or deleted from it. Give this backup an empty prefix of its own",
		fmt.Sprintf(format, args...))
}

// checkOwner passes a store that is empty, or holds only what the owner's runs have written.
func checkOwner(s shelf, owner string) error {
	for _, era := range s.Eras {
		if era.Etcd != "" {
			return refusal("the store holds the continuous backup of Etcd %s", era.Etcd)
		}
	}

	for _, record := range s.records {
		if record.Owner != owner {
			return refusal("the store holds the snapshots of another owner, %q", record.Owner)
		}
	}

	for _, file := range s.Files {
		if _, ours := s.recordOf(file); !ours {
			return refusal("the store holds another writer's backup (%s)", file.Key())
		}
	}

	if slices.ContainsFunc(s.Eras, format.Era.Restored) {
		return refusal("the store holds the history of another writer's restores")
	}

	return nil
}

// checkHistory passes a snapshot that continues the store's newest. A cluster that has been wiped, or put
// back to an earlier revision, would otherwise push out the very snapshots that can mend it.
func checkHistory(last record, lastHadKeys bool, next taken, verdict kinship) error {
	behind := next.name.Last < last.Snapshot.Last
	switch {
	case verdict == diverges:
		return refusal(
			"the cluster's history is not that of the store's snapshots: " +
				"it is another cluster, or has been wiped or restored without a revision bump")
	case next.cluster != last.Cluster && verdict == unknown && lastHadKeys:
		return refusal(
			"the store holds the snapshots of cluster %s, and nothing shows that cluster %s continues it",
			last.Cluster, next.cluster)
	case behind && !next.current:
		return source.Problemf(source.Unreachable,
			"no member has a quorum, and the best, %s, is behind the store's revision %d; bring the cluster back",
			next.endpoint, last.Snapshot.Last)
	case behind:
		return refusal(
			"the cluster is behind the store's revision %d: it has been wiped, or restored without a revision bump",
			last.Snapshot.Last)
	}

	return nil
}

// abandonedAfter is when a record with no snapshot can no longer be that of an upload under way.
const abandonedAfter = 24 * time.Hour

// expired lists what may go once the given snapshot has been verified. The first records are the snapshots'.
// The last snapshot from before each restore stays, since it holds what that restore undid.
func expired(s shelf, verified format.Name, keep int, now time.Time) (snapshots, records []store.Object) {
	var later record
	for _, file := range slices.Backward(s.Files) {
		own, _ := s.recordOf(file)
		switch {
		case file.Excluded || later.Key == "" && file.Key() != verified.Key():
			continue
		case later.Key == "" || keep > 0:
			keep--
		case own.Cluster == later.Cluster && !file.LockedUntil.After(now):
			snapshots = append(snapshots, file.Object)
			records = append(records, own.Object)
		}

		later = own
	}

	slices.Reverse(snapshots)
	slices.Reverse(records)

	for _, record := range s.records {
		if now.Sub(record.Snapshot.Taken) > abandonedAfter && !slices.ContainsFunc(s.Files, func(f format.File) bool { return f.Key() == record.Snapshot.Key() }) {
			records = append(records, record.Object)
		}
	}

	return snapshots, records
}
