package volume

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// Contents says which files a volume has. It does not say whether they are intact.
type Contents struct {
	// Ticket is the token of an empty volume. It is set from when the volume was found empty until it holds a log.
	Ticket string
	// Namespace is the namespace that the volume belongs to, if that is recorded.
	Namespace string
	// Frozen is the ID of the recovery for which etcd must not start, or empty.
	Frozen string
	// HasLog is true if there is a write-ahead log. While the volume has a ticket, a log with no vote and no entry
	// does not count. Such a member has promised nothing to its peers, and a founding member cannot restart from it.
	HasLog bool
	// HasDatabase is true if the database file exists and is not empty.
	HasDatabase bool
	// Identity is zero unless the start of the log can be read.
	Identity Identity
	// Fingerprint changes whenever the log or the database changes.
	Fingerprint string
}

// ReadContents returns the volume's contents. It is cheap, and safe while etcd runs. After an error, nothing is known about
// the volume: the caller must not treat it as empty.
func (v Volume) ReadContents() (Contents, error) {
	// Without this check, a missing mount would look like an empty volume.
	if _, err := os.Stat(string(v)); err != nil {
		return Contents{}, err
	}

	contents, err := v.readMarkers()
	if err != nil {
		return Contents{}, err
	}

	// The log is listed before the database is checked. etcd creates them in the opposite order, so a member that
	// is starting never seems to have a log without a database.
	segments, err := v.logSegments()
	if err != nil {
		return Contents{}, err
	}

	database, err := os.Stat(v.databaseFile())
	if ignoreNotExist(err) != nil {
		return Contents{}, err
	}

	contents.HasDatabase = err == nil && database.Size() > 0

	contents.Fingerprint = fingerprint(segments...)
	if contents.HasDatabase {
		contents.Fingerprint += fingerprint(database)
	}

	if len(segments) == 0 {
		return contents, nil
	}

	if contents.Ticket != "" && v.logIsBlank(segments) {
		return contents, nil
	}

	contents.HasLog = true
	contents.Identity, err = v.readIdentity(segments)

	return contents, err
}

// readMarkers returns the part of the contents that comes from the agent's own files.
func (v Volume) readMarkers() (Contents, error) {
	ticket, err := v.readMarker(ticketFile)
	if err != nil {
		return Contents{}, err
	}

	namespace, err := v.readMarker(namespaceFile)
	if err != nil {
		return Contents{}, err
	}

	frozen, err := v.readMarker(frozenFile)
	if err != nil {
		return Contents{}, err
	}

	return Contents{Ticket: ticket, Namespace: namespace, Frozen: frozen}, nil
}

func fingerprint(files ...fs.FileInfo) string {
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintln(&text, file.Name(), file.Size(), file.ModTime().UnixNano())
	}

	return text.String()
}
