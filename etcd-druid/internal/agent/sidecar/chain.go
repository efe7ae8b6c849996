package sidecar

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// chain describes an era's newest full snapshot and the deltas after it.
type chain struct {
	full format.File
	// head is the chain's last revision, and headTaken is the time of the era's last file.
	head      int64
	headTaken time.Time
	// complete is true if there is a full snapshot, and no hole between it and the era's last file.
	complete bool
	// empty is true if the era has no file at all.
	empty bool
}

func latestChain(catalog format.Catalog, era format.Era) chain {
	latest := chain{empty: true}

	// The files are sorted by their last revision.
	for _, file := range catalog.Files {
		if file.Last < era.First || file.Excluded {
			continue
		}

		latest.empty = false
		latest.headTaken = file.Taken

		switch {
		case file.Kind == format.Full:
			latest.full = file
			latest.head = file.Last
			latest.complete = true
		case file.First <= latest.head+1:
			latest.head = file.Last
		default:
			// This delta comes after a hole.
			latest.complete = false
		}
	}

	return latest
}
