package volume

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Markers are the small files in which the agent records facts that must outlast the pod.
const (
	ticketFile         = "ticket"
	namespaceFile      = "safe_guard"
	frozenFile         = "frozen"
	hostsFile          = "hosts"
	allowedVersionFile = "restored-for"
	heartbeatFile      = "last-heartbeat"
	choresFile         = "chores.json"

	markerMode    = 0o640
	byteOrderMark = "\ufeff"
)

// IssueTicket marks the volume as empty, and returns its new token. No token is ever issued twice, so an order for
// an earlier empty volume cannot apply to this one.
func (v Volume) IssueTicket() (string, error) {
	ticket := rand.Text()
	err := v.writeMarker(ticketFile, ticket+"\n")

	return ticket, err
}

// ConsumeTicket deletes the ticket, which cancels every order that was given to the empty volume.
func (v Volume) ConsumeTicket() error {
	return durable.Remove(v.path(ticketFile))
}

// RecordNamespace records the namespace that the volume belongs to.
func (v Volume) RecordNamespace(namespace string) error {
	return v.writeMarker(namespaceFile, namespace)
}

// Freeze records that etcd must not start until the recovery with this ID has dealt with the volume.
func (v Volume) Freeze(recovery string) error {
	return v.writeMarker(frozenFile, recovery+"\n")
}

// Thaw undoes Freeze.
func (v Volume) Thaw() error {
	return durable.Remove(v.path(frozenFile))
}

// RecordHosts records the member IDs, separated by commas, of the external cluster that this member joins. An empty
// list deletes the record.
func (v Volume) RecordHosts(hosts string) error {
	if hosts == "" {
		err := os.Remove(v.path(hostsFile))
		return ignoreNotExist(err)
	}

	return v.writeMarker(hostsFile, hosts+"\n")
}

// Hosts returns the IDs that RecordHosts recorded. It returns none if the record is missing or unreadable.
func (v Volume) Hosts() []member.ID {
	text, _ := v.readMarker(hostsFile)

	var hosts []member.ID
	for word := range strings.SplitSeq(text, ",") {
		var id member.ID
		if err := id.UnmarshalText([]byte(word)); err != nil {
			continue
		}

		hosts = append(hosts, id)
	}

	return hosts
}

// AllowVersion records that the data comes from a backup, and that this minor version of etcd may convert it.
func (v Volume) AllowVersion(minor int) error {
	return v.writeMarker(allowedVersionFile, fmt.Sprintf("3.%d\n", minor))
}

// AllowsVersion reports whether AllowVersion was last called with this minor version.
func (v Volume) AllowsVersion(minor int) bool {
	text, _ := v.readMarker(allowedVersionFile)

	return member.ParseVersion(text).Minor == minor
}

// RecordHeartbeat records that this pod's backup container is about to write a heartbeat to its store. The file is
// not synced: if it is lost, the next start of the backups only waits a little longer.
func (v Volume) RecordHeartbeat(at time.Time) error {
	text := at.UTC().Format(time.RFC3339Nano) + "\n"

	return os.WriteFile(v.path(heartbeatFile), []byte(text), markerMode)
}

// LastHeartbeat returns the time that RecordHeartbeat recorded, or the zero time if there is none.
func (v Volume) LastHeartbeat() time.Time {
	text, _ := v.readMarker(heartbeatFile)
	at, _ := time.Parse(time.RFC3339Nano, text)

	return at
}

// RecordChores replaces the record of the last defragmentation and the last saved snapshot.
func (v Volume) RecordChores(chores member.Chores) error {
	text, err := json.Marshal(chores)
	if err != nil {
		return err
	}

	return v.writeMarker(choresFile, string(text))
}

// Chores returns what RecordChores recorded. An unreadable record counts as empty, which at worst repeats or delays
// a chore.
func (v Volume) Chores() member.Chores {
	text, err := os.ReadFile(v.path(choresFile))
	if err != nil {
		return member.Chores{}
	}

	var chores member.Chores
	if err := json.Unmarshal(text, &chores); err != nil {
		return member.Chores{}
	}

	return chores
}

// writeMarker replaces a marker atomically and syncs it. The agent acts on a marker as soon as it has written it, so
// the marker must survive a loss of power.
func (v Volume) writeMarker(name, text string) error {
	return durable.Write(v.path(name), strings.NewReader(text), markerMode)
}

// readMarker returns a marker's text, or "" if the file does not exist. It trims what a text editor may have added.
func (v Volume) readMarker(name string) (string, error) {
	content, err := os.ReadFile(v.path(name))
	if err != nil {
		return "", ignoreNotExist(err)
	}

	text := strings.TrimPrefix(string(content), byteOrderMark)

	return strings.TrimSpace(text), nil
}
