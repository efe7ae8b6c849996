// Package format is the format of a backup store: gardener/etcd-backup-restore's, with additions
// that its reader ignores.
package format

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
)

// Kind tells a whole database from a run of events.
type Kind string

// The kinds, as names spell them.
const (
	Full  Kind = "Full"
	Delta Kind = "Incr"
)

// Name is what a snapshot's file name says about it.
type Name struct {
	Kind Kind
	// First and Last are revisions. A full snapshot's First is zero, and its content may be newer than Last.
	First, Last int64
	// Taken counts in whole seconds. The cluster had reached Last by the end of that second.
	Taken       time.Time
	Compression Compression
	// Final marks the last full snapshot before a migration.
	Final bool
}

const (
	folder       = "v2/"
	legacyFolder = "v1/"
	finalSuffix  = ".final"
)

var namePattern = regexp.MustCompile(`^(Full|Incr)-(\d+)-(\d+)-(\d{1,12})(\.gz|\.Z|\.zlib)?(\.final)?$`)

// ParseName reads a file name that has no folder before it.
func ParseName(text string) (Name, bool) {
	parts := namePattern.FindStringSubmatch(text)
	if parts == nil {
		return Name{}, false
	}

	first, firstErr := strconv.ParseInt(parts[2], 10, 64)
	last, lastErr := strconv.ParseInt(parts[3], 10, 64)
	seconds, secondsErr := strconv.ParseInt(parts[4], 10, 64)
	if errors.Join(firstErr, lastErr, secondsErr) != nil || first > last || last == math.MaxInt64 {
		return Name{}, false
	}

	name := Name{
		Kind:  Kind(parts[1]),
		First: first,
		Last:  last,
		Taken: time.Unix(seconds, 0).UTC(),
		Final: parts[6] != "",
	}

	for compression, suffix := range suffixes {
		if suffix == parts[5] {
			name.Compression = compression
		}
	}

	return name, true
}

func (n Name) String() string {
	text := fmt.Sprintf("%s-%08d-%08d-%d%s", n.Kind, n.First, n.Last, n.Taken.Unix(), suffixes[n.Compression])
	if n.Final {
		text += finalSuffix
	}

	return text
}

// Key is where a new snapshot of that name goes.
func (n Name) Key() string { return folder + n.String() }
