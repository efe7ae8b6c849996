// Package volume reads and rearranges a member's persistent volume. It touches only these:
//
//	new.etcd            etcd's data directory
//	new.etcd.discarded  the data of the member that the volume held before
//	new.etcd.unstarted  what the last start that never wrote to its log left behind
//	new.etcd.before-ID  the data that the volume held before that recovery
//	new.etcd.part       a recovery's new data directory, while it is built
//	new.etcd.restored   the same, whole, until it has taken the place of new.etcd
//	before-upgrade.db   a snapshot from before the last upgrade of a cluster that has no store
//	catch-up.db         the backup container's copy of the database, while it catches up
//	chores.json         the last defragmentation, and the last such snapshot
//	frozen              the ID of the recovery for which etcd must not start
//	hosts               the members of the cluster that this one has moved into
//	last-heartbeat      when the backup container last wrote one
//	restored-for        the version of etcd that a backup was last restored for
//	ticket              the token of an empty volume
//	safe_guard          the namespace that the volume belongs to
package volume

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	discardedSuffix = ".discarded"
	unstartedSuffix = ".unstarted"
)

// Volume is the directory at which a volume is mounted.
type Volume string

// DataDir is etcd's data directory.
func (v Volume) DataDir() string { return filepath.Join(string(v), member.DataDir) }

func (v Volume) walDir() string     { return filepath.Join(v.DataDir(), "member", "wal") }
func (v Volume) database() string   { return filepath.Join(v.DataDir(), "member", "snap", "db") }
func (v Volume) ticketFile() string { return filepath.Join(string(v), "ticket") }
func (v Volume) guardFile() string  { return filepath.Join(string(v), "safe_guard") }

// Contents is what a quick look finds. It says nothing about whether the files are sound.
type Contents struct {
	// Ticket is set from when the volume was found empty until it holds a log.
	Ticket string
	// Namespace is the one that the volume belongs to, if that is recorded.
	Namespace string
	// Frozen is the ID of a recovery, or empty.
	Frozen string
	// Log is true if there is a write-ahead log. Under a ticket, one that records no vote and no
	// entry does not count: it has promised nothing, and a founder could never restart from it.
	Log      bool
	Database bool
	// Identity is zero unless the log's head can be read.
	Identity Identity
	// Stamp changes whenever the log or the database does.
	Stamp string
}

// Look is cheap, and safe while etcd runs. An error means that nothing is known.
func (v Volume) Look() (Contents, error) {
	if _, err := os.Stat(string(v)); err != nil {
		return Contents{}, err
	}

	ticket, ticketErr := readLine(v.ticketFile())
	namespace, guardErr := readLine(v.guardFile())
	frozen, frozenErr := readLine(v.frozenFile())

	// etcd creates the log after the database, so in this order a starting member never seems to
	// have a log alone.
	segments, segmentsErr := v.segments()
	database, databaseErr := os.Stat(v.database())
	if err := errors.Join(ticketErr, guardErr, frozenErr, segmentsErr, unlessAbsent(databaseErr)); err != nil {
		return Contents{}, err
	}

	contents := Contents{Ticket: ticket, Namespace: namespace, Frozen: frozen, Stamp: stamp(segments...)}
	if databaseErr == nil && database.Size() > 0 {
		contents.Database = true
		contents.Stamp += stamp(database)
	}

	if len(segments) == 0 || ticket != "" && v.logIsBlank(segments) {
		return contents, nil
	}

	contents.Log = true
	var err error
	contents.Identity, err = v.identity(segments)

	return contents, err
}

// IssueTicket marks the volume as empty, under a token that was never used before.
func (v Volume) IssueTicket() (string, error) {
	ticket := rand.Text()
	return ticket, durable.Write(v.ticketFile(), strings.NewReader(ticket+"\n"), 0o640)
}

// ConsumeTicket voids every order that was given to the empty volume.
func (v Volume) ConsumeTicket() error { return durable.Remove(v.ticketFile()) }

// Claim records the namespace that the volume belongs to.
func (v Volume) Claim(namespace string) error {
	return durable.Write(v.guardFile(), strings.NewReader(namespace), 0o640)
}

// Discard sets the data directory aside, in place of the one that was discarded before. Data that was
// frozen for a recovery gets a place of its own, and the volume thaws.
func (v Volume) Discard(frozen string) error {
	if frozen == "" {
		return v.setAside(discardedSuffix)
	}

	if err := v.setAside(strings.TrimPrefix(member.SetAsideDir(filepath.Base(frozen)), member.DataDir)); err != nil {
		return err
	}

	return v.Thaw()
}

// ClearLeftovers sets aside what a failed start left, without displacing discarded data.
func (v Volume) ClearLeftovers() error { return v.setAside(unstartedSuffix) }

// setAside ends with one rename, so a crash leaves the data whole under one name or the other.
func (v Volume) setAside(suffix string) error {
	if _, err := os.Lstat(v.DataDir()); err != nil {
		return unlessAbsent(err)
	}

	if err := os.RemoveAll(v.DataDir() + suffix); err != nil {
		return err
	}

	return durable.Rename(v.DataDir(), v.DataDir()+suffix)
}

func stamp(files ...fs.FileInfo) string {
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintln(&text, file.Name(), file.Size(), file.ModTime().UnixNano())
	}

	return text.String()
}

func readLine(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	return err
}
