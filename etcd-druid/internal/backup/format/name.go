package format

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"
)

// Kind says whether a snapshot is a whole database or a sequence of events.
type Kind string

// The kinds of snapshot, as they are written in file names.
const (
	Full  Kind = "Full"
	Delta Kind = "Incr"
)

// Name is what a snapshot's file name says about it.
type Name struct {
	Kind Kind
	// First and Last are revisions. A full snapshot's First is zero, and its content may be newer than Last.
	First, Last int64
	// Taken has a precision of one second. The cluster had reached Last by the end of that second.
	Taken       time.Time
	Compression Compression
	// Final marks the last full snapshot before a migration.
	Final bool
}

const (
	snapshotFolder = "v2/"
	// legacyFolder is upstream's older layout, which has a folder for each full snapshot and its deltas.
	legacyFolder = "v1/"
	finalSuffix  = ".final"
)

// namePattern matches <kind>-<first revision>-<last revision>-<Unix seconds>[<compression suffix>][.final].
var namePattern = regexp.MustCompile(`^(Full|Incr)-(\d+)-(\d+)-(\d{1,12})(\.gz|\.Z|\.zlib)?(\.final)?$`)

// ParseName parses a file name without its folder. It returns false if that is not the name of a snapshot.
func ParseName(text string) (Name, bool) {
	groups := namePattern.FindStringSubmatch(text)
	if groups == nil {
		return Name{}, false
	}

	first, err := strconv.ParseInt(groups[2], 10, 64)
	if err != nil {
		return Name{}, false
	}

	last, err := strconv.ParseInt(groups[3], 10, 64)
	if err != nil {
		return Name{}, false
	}

	// The highest number is refused so that Last+1 never overflows.
	if first > last || last == math.MaxInt64 {
		return Name{}, false
	}

	seconds, err := strconv.ParseInt(groups[4], 10, 64)
	if err != nil {
		return Name{}, false
	}

	name := Name{
		Kind:        Kind(groups[1]),
		First:       first,
		Last:        last,
		Taken:       time.Unix(seconds, 0).UTC(),
		Compression: compressionWithSuffix(groups[5]),
		Final:       groups[6] == finalSuffix,
	}

	return name, true
}

// String returns the file name, without a folder.
func (n Name) String() string {
	text := fmt.Sprintf("%s-%08d-%08d-%d%s", n.Kind, n.First, n.Last, n.Taken.Unix(), suffixes[n.Compression])
	if n.Final {
		text += finalSuffix
	}

	return text
}

// Key returns the key under which a new snapshot of this name is stored.
func (n Name) Key() string {
	return snapshotFolder + n.String()
}
