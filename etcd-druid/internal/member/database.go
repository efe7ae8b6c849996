package member

import (
	"math/bits"
	"slices"
)

// SpareRoom is how many bytes a volume must have free for a restore, in addition to the restored database.
const SpareRoom = 224 << 20

// Space says how full a member's volume is. The sizes are in bytes, and rounded down by up to a sixteenth.
type Space struct {
	Free int64 `json:"free"`
	// SetAside is the size of the data that earlier members have left on the volume.
	SetAside int64 `json:"setAside,omitempty"`
}

// Database says how full a member's database is, and which alarms etcd has raised.
type Database struct {
	// Size is the size of the file, in bytes, rounded down by up to 2%.
	Size int64 `json:"size"`
	// InUse is the size that a defragmentation would leave, rounded in the same way.
	InUse int64 `json:"inUse"`
	// Quota is the limit for Size that this member runs with.
	Quota int64 `json:"quota"`
	// Alarms are the alarms of the whole cluster, sorted.
	Alarms []Alarm `json:"alarms,omitempty"`

	// Revision is the current revision. It is set only under a NoSpace alarm.
	Revision int64 `json:"revision,omitempty"`
	// History is true if a compaction would drop anything. It is set only under a NoSpace alarm.
	History bool `json:"history,omitempty"`

	// Hash is the same for members that have the same data. It is set only under a Corrupt alarm, once it is computed.
	Hash string `json:"hash,omitempty"`
}

// Raised reports whether there is an alarm of that kind. It is false for a nil Database.
func (d *Database) Raised(kind AlarmKind) bool {
	if d == nil {
		return false
	}

	return slices.ContainsFunc(d.Alarms, func(alarm Alarm) bool { return alarm.Kind == kind })
}

// Alarm is an alarm that etcd has raised.
type Alarm struct {
	Kind AlarmKind `json:"kind"`
	// Member is zero if etcd cannot tell which member is at fault.
	Member ID `json:"member,omitempty"`
}

// AlarmKind is etcd's own name for an alarm.
type AlarmKind string

const (
	// NoSpace means that a database has reached its quota. Every member refuses writes.
	NoSpace AlarmKind = "NOSPACE"
	// Corrupt means that the members' data differs. Every member refuses writes, and even the corrupt one serves reads.
	Corrupt AlarmKind = "CORRUPT"
)

// A Report must not change with every write, so its sizes keep only this many leading bits.
const (
	spaceBits        = 5
	databaseSizeBits = 7
)

// RoundSpace rounds a size for Space down, by up to a sixteenth.
func RoundSpace(size int64) int64 {
	return keepLeadingBits(size, spaceBits)
}

// RoundDatabaseSize rounds a size for Database down, by up to 2%.
func RoundDatabaseSize(size int64) int64 {
	return keepLeadingBits(size, databaseSizeBits)
}

// keepLeadingBits sets all bits of a size to zero, except the given number of most significant ones.
func keepLeadingBits(size int64, keep int) int64 {
	length := bits.Len64(uint64(size))
	dropped := max(length-keep, 0)

	return (size >> dropped) << dropped
}
