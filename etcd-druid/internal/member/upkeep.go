package member

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// SavedFile, in DataMount, is the snapshot that a Save has made.
const SavedFile = "before-upgrade.db"

// SpareRoom is what a volume must have free beside its databases for a restore, in bytes.
const SpareRoom = 224 << 20

// Space is how full a member's volume is, in bytes. Both are Coarse.
type Space struct {
	Free int64 `json:"free"`
	// SetAside is what earlier members' data takes.
	SetAside int64 `json:"setAside,omitempty"`
}

// Coarse rounds a size down by up to a sixteenth, so that it seldom changes.
func Coarse(size int64) int64 {
	dropped := max(bits.Len64(uint64(size))-5, 0)

	return size >> dropped << dropped
}

// Database is how full a member's database is, in bytes.
type Database struct {
	// Size is the file's, and InUse what a defragmentation would leave of it. Both are Rounded.
	Size  int64 `json:"size"`
	InUse int64 `json:"inUse"`
	Quota int64 `json:"quota"`
	// Alarms are the whole cluster's, sorted.
	Alarms []Alarm `json:"alarms,omitempty"`
	// Revision is given under NoSpace alone. History then says whether a compaction would drop anything.
	Revision int64 `json:"revision,omitempty"`
	History  bool  `json:"history,omitempty"`
	// Hash is given under Corrupt, once it has been worked out. Members with the same data have the same.
	Hash string `json:"hash,omitempty"`
}

// Raised reports whether there is an alarm of that kind.
func (d *Database) Raised(kind AlarmKind) bool {
	return d != nil && slices.ContainsFunc(d.Alarms, func(a Alarm) bool { return a.Kind == kind })
}

// Rounded keeps the leading bits of a size, within 2%, so that a Report does not change with every write.
func Rounded(size int64) int64 {
	dropped := max(bits.Len64(uint64(size))-7, 0) //nolint:gosec // A size is not negative.
	return size >> dropped << dropped
}

// Alarm is one that etcd has raised. Member is zero if etcd cannot tell which is at fault.
type Alarm struct {
	Kind   AlarmKind `json:"kind"`
	Member ID        `json:"member,omitempty"`
}

// AlarmKind is etcd's own name for an alarm.
type AlarmKind string

const (
	// NoSpace makes every member refuse writes.
	NoSpace AlarmKind = "NOSPACE"
	// Corrupt does the same. Reads go on, from the corrupt member too.
	Corrupt AlarmKind = "CORRUPT"
)

// Chores are the last of each kind, which the volume remembers.
type Chores struct {
	// Busy is the one that is under way.
	Busy Verb `json:"busy,omitempty"`
	// Defragmented has no Round, and the time of the member's first start, until there has been one.
	Defragmented Chore `json:"defragmented,omitzero"`
	Saved        Chore `json:"saved,omitzero"`
}

// Last returns the record for Defragment or Save.
func (c *Chores) Last(verb Verb) *Chore {
	if verb == Save {
		return &c.Saved
	}

	return &c.Defragmented
}

// Chore is one that has ended, At so many Unix seconds.
type Chore struct {
	Round   string `json:"round,omitempty"`
	At      int64  `json:"at,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Version is a release of etcd 3. The zero value is an unknown one.
type Version struct{ Minor, Patch int }

// ParseVersion reads what etcd reports, or an image's tag, such as v3.6.4-arm64.
func ParseVersion(text string) (version Version) {
	if end := strings.IndexAny(text, "-_+"); end >= 0 {
		text = text[:end]
	}

	rest, isEtcd3 := strings.CutPrefix(strings.TrimPrefix(text, "v"), "3.")
	minor, patch, _ := strings.Cut(rest, ".")
	if number, err := strconv.ParseUint(minor, 10, 10); isEtcd3 && err == nil {
		version.Minor = int(number)
		version.Patch, _ = strconv.Atoi(patch)
	}

	return version
}

func (v Version) String() string { return fmt.Sprintf("3.%d.%d", v.Minor, v.Patch) }

// Compare orders versions by age.
func (v Version) Compare(other Version) int {
	return cmp.Or(v.Minor-other.Minor, v.Patch-other.Patch)
}
