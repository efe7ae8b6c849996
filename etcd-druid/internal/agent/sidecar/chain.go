package sidecar

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// chain is an era's newest full snapshot, and the deltas after it.
type chain struct {
	full format.File
	// head is the last revision, and taken the time of the file that ends there.
	head  int64
	taken time.Time
	// whole is false without a full snapshot, or if something lies beyond a hole.
	whole bool
	// empty is true if the era has no file at all.
	empty bool
}

func chainOf(catalog format.Catalog, era format.Era) chain {
	found := chain{empty: true}

	for _, file := range catalog.Files {
		if file.Last < era.First || file.Excluded {
			continue
		}

		found.empty = false
		found.taken = file.Taken

		switch {
		case file.Kind == format.Full:
			found.full = file
			found.head = file.Last
			found.whole = true
		case file.First <= found.head+1:
			found.head = file.Last
		default:
			found.whole = false
		}
	}

	return found
}
