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

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	// noteFolder is outside v2/, so upstream does not read it.
	noteFolder = "quartet/notes/"
	// noteContent is the content of every note. It is only for a person who opens the file.
	noteContent = "A note of etcd-druid's. Its name is its content.\n"
)

// Note is a Heartbeat, a Pin or a Copy. All of a note's information is in its key, so one listing reads every
// note, and no note is ever overwritten.
type Note interface {
	Key() string
}

// WriteNote stores a note. It also succeeds if an immutable bucket has the note already.
func WriteNote(ctx context.Context, bucket store.Bucket, note Note) error {
	content := io.NewSectionReader(strings.NewReader(noteContent), 0, int64(len(noteContent)))

	err := bucket.Put(ctx, note.Key(), content)
	if err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("writing %s: %w", note.Key(), err)
	}

	return nil
}

// Purpose is the reason for which a full snapshot is kept longer than the usual retention.
type Purpose string

const (
	// BeforeUpgrade marks the snapshot that is the only way back to the earlier version of etcd.
	BeforeUpgrade Purpose = "upgrade"
	// UsersChanged marks a snapshot that holds a change of users or roles, which deltas do not record.
	UsersChanged Purpose = "users"
)

// Pin is a note that gives a full snapshot a purpose.
type Pin struct {
	Purpose  Purpose
	Snapshot Name
}

var pinPattern = regexp.MustCompile(`^pin-([a-z]+)-(.+)$`)

// Key returns the key under which the pin is stored.
func (p Pin) Key() string {
	return fmt.Sprintf("%spin-%s-%s", noteFolder, p.Purpose, p.Snapshot)
}

func parsePin(name string) (Pin, bool) {
	groups := pinPattern.FindStringSubmatch(name)
	if groups == nil {
		return Pin{}, false
	}

	snapshot, ok := ParseName(groups[2])
	if !ok {
		return Pin{}, false
	}

	return Pin{Purpose: Purpose(groups[1]), Snapshot: snapshot}, true
}

// Copy is a note that says that the files up to revision Highest were copied from another store. The cluster
// that wrote them therefore does not use this store.
type Copy struct {
	Highest int64
}

var copyPattern = regexp.MustCompile(`^copy-(\d{1,19})$`)

// Key returns the key under which the note is stored.
func (c Copy) Key() string {
	return fmt.Sprintf("%scopy-%d", noteFolder, c.Highest)
}

func parseCopy(name string) (Copy, bool) {
	groups := copyPattern.FindStringSubmatch(name)
	if groups == nil {
		return Copy{}, false
	}

	highest, err := strconv.ParseInt(groups[1], 10, 64)
	if err != nil {
		return Copy{}, false
	}

	return Copy{Highest: highest}, true
}

// Notes are all the notes of a store.
type Notes struct {
	// Heartbeats are sorted by time.
	Heartbeats []Heartbeat
	Pins       []Pin
	// Copied is the highest revision that was copied here from another store.
	Copied int64
}

// Pinned reports whether the snapshot has a pin with that purpose.
func (n Notes) Pinned(file File, purpose Purpose) bool {
	return slices.ContainsFunc(n.Pins, func(pin Pin) bool {
		return pin.Purpose == purpose && pin.Snapshot.Key() == file.Name.Key()
	})
}

func listNotes(ctx context.Context, bucket store.Bucket) (Notes, error) {
	objects, err := bucket.List(ctx, noteFolder)
	if err != nil {
		return Notes{}, fmt.Errorf("listing notes: %w", err)
	}

	var notes Notes
	for _, object := range objects {
		notes.addNote(strings.TrimPrefix(object.Key, noteFolder))
	}

	slices.SortFunc(notes.Heartbeats, compareHeartbeats)

	return notes, nil
}

func compareHeartbeats(a, b Heartbeat) int {
	return cmp.Or(
		a.At.Compare(b.At),
		cmp.Compare(a.Stored, b.Stored),
	)
}

// addNote adds the note that has this file name. It ignores a name that it does not know, because a later
// release may have written it.
func (n *Notes) addNote(name string) {
	if heartbeat, ok := parseHeartbeat(name); ok {
		n.Heartbeats = append(n.Heartbeats, heartbeat)
	}

	if pin, ok := parsePin(name); ok {
		n.Pins = append(n.Pins, pin)
	}

	if copied, ok := parseCopy(name); ok {
		n.Copied = max(n.Copied, copied.Highest)
	}
}
