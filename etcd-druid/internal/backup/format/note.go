package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// noteFolder is outside v2/, where upstream's reader does not look. A note says everything in its name, so
// one listing reads them all, and none is ever overwritten.
const noteFolder = "quartet/notes/"

// Heartbeat is the owner's word that it still uses the store, and how far its history had come.
type Heartbeat struct {
	At      time.Time
	Cluster member.ID
	// Stored is the last revision that the store held then, and Reached the last that the cluster had written.
	Stored, Reached int64
	// Term is the Raft term that the writer leads.
	Term uint64
	// Parting hands the store to the next leader. Hibernating also announces a silence that does not mean that
	// the owner is gone.
	Parting, Hibernating bool
}

// Key is where the heartbeat is kept.
func (h Heartbeat) Key() string {
	key := fmt.Sprintf("%sheartbeat-%d-%s-%d-%d-%d", noteFolder, h.At.UnixMilli(), h.Cluster, h.Stored, h.Reached, h.Term)
	switch {
	case h.Hibernating:
		key += "-hibernating"
	case h.Parting:
		key += "-parting"
	}

	return key
}

// Purpose is why a full snapshot must outlast the usual retention.
type Purpose string

const (
	// BeforeUpgrade is the only way back to the earlier version of etcd.
	BeforeUpgrade Purpose = "upgrade"
	// UsersChanged marks a change of users or roles, which deltas do not carry.
	UsersChanged Purpose = "users"
)

// Pin gives a full snapshot a purpose.
type Pin struct {
	Purpose  Purpose
	Snapshot Name
}

// Key is where the pin is kept.
func (p Pin) Key() string {
	return fmt.Sprintf("%spin-%s-%s", noteFolder, p.Purpose, p.Snapshot)
}

// Copy says that the files up to a revision were copied here, so their writer does not use this store.
type Copy struct{ Highest int64 }

// Key is where the note is kept.
func (c Copy) Key() string {
	return fmt.Sprintf("%scopy-%d", noteFolder, c.Highest)
}

// Note is a Heartbeat, a Pin or a Copy.
type Note interface{ Key() string }

// WriteNote stores a note, unless an immutable bucket has it already.
func WriteNote(ctx context.Context, bucket store.Bucket, note Note) error {
	const content = "A note of etcd-druid's. Its name is its content.\n"

	err := bucket.Put(ctx, note.Key(), io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))))
	if err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("writing %s: %w", note.Key(), err)
	}

	return nil
}

// Notes are all those of a store.
type Notes struct {
	// Heartbeats are sorted by time.
	Heartbeats []Heartbeat
	Pins       []Pin
	// Copied is the highest revision that a copy has brought.
	Copied int64
}

var (
	heartbeatPattern = regexp.MustCompile(`^heartbeat-(\d{1,15})-([0-9a-f]{1,16})-(\d{1,19})-(\d{1,19})-(\d{1,19})(-hibernating|-parting)?$`)
	pinPattern       = regexp.MustCompile(`^pin-([a-z]+)-(.+)$`)
	copyPattern      = regexp.MustCompile(`^copy-(\d{1,19})$`)
)

func listNotes(ctx context.Context, bucket store.Bucket) (Notes, error) {
	objects, err := bucket.List(ctx, noteFolder)
	if err != nil {
		return Notes{}, fmt.Errorf("listing notes: %w", err)
	}

	var notes Notes
	for _, object := range objects {
		notes.add(strings.TrimPrefix(object.Key, noteFolder))
	}

	slices.SortFunc(notes.Heartbeats, func(a, b Heartbeat) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Stored, b.Stored))
	})

	return notes, nil
}

// add passes over a name that it does not know, which a later release may have written.
func (n *Notes) add(name string) {
	if heartbeat, ok := parseHeartbeat(name); ok {
		n.Heartbeats = append(n.Heartbeats, heartbeat)
	}

	if parts := pinPattern.FindStringSubmatch(name); parts != nil {
		if pinned, ok := ParseName(parts[2]); ok {
			n.Pins = append(n.Pins, Pin{Purpose: Purpose(parts[1]), Snapshot: pinned})
		}
	}

	if parts := copyPattern.FindStringSubmatch(name); parts != nil {
		if highest, err := strconv.ParseInt(parts[1], 10, 64); err == nil {
			n.Copied = max(n.Copied, highest)
		}
	}
}

func parseHeartbeat(name string) (Heartbeat, bool) {
	parts := heartbeatPattern.FindStringSubmatch(name)
	if parts == nil {
		return Heartbeat{}, false
	}

	milliseconds, timeErr := strconv.ParseInt(parts[1], 10, 64)
	cluster, clusterErr := strconv.ParseUint(parts[2], 16, 64)
	stored, storedErr := strconv.ParseInt(parts[3], 10, 64)
	reached, reachedErr := strconv.ParseInt(parts[4], 10, 64)
	term, termErr := strconv.ParseUint(parts[5], 10, 64)

	heartbeat := Heartbeat{
		At:          time.UnixMilli(milliseconds).UTC(),
		Cluster:     member.ID(cluster),
		Stored:      stored,
		Reached:     reached,
		Term:        term,
		Parting:     parts[6] != "",
		Hibernating: parts[6] == "-hibernating",
	}

	return heartbeat, errors.Join(timeErr, clusterErr, storedErr, reachedErr, termErr) == nil
}

// Pinned reports whether a snapshot was taken for that purpose.
func (n Notes) Pinned(file File, purpose Purpose) bool {
	return slices.ContainsFunc(n.Pins, func(pin Pin) bool {
		return pin.Purpose == purpose && pin.Snapshot.Key() == file.Name.Key()
	})
}
