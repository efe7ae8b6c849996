package volume

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func (v Volume) hostsFile() string   { return filepath.Join(string(v), "hosts") }
func (v Volume) versionFile() string { return filepath.Join(string(v), "restored-for") }

// RecordHosts notes the members of the cluster that is being moved into: their IDs, with commas between them.
func (v Volume) RecordHosts(hosts string) error {
	if hosts == "" {
		return unlessAbsent(os.Remove(v.hostsFile()))
	}

	return durable.Write(v.hostsFile(), strings.NewReader(hosts+"\n"), 0o640)
}

// Hosts are none unless the volume's member has joined a cluster that ran elsewhere.
func (v Volume) Hosts() []member.ID {
	text, _ := readLine(v.hostsFile())

	var hosts []member.ID
	for word := range strings.SplitSeq(text, ",") {
		var id member.ID
		if id.UnmarshalText([]byte(word)) == nil {
			hosts = append(hosts, id)
		}
	}

	return hosts
}

// AllowVersion notes that the data comes from a backup, for this minor version of etcd to convert.
func (v Volume) AllowVersion(minor int) error {
	return durable.Write(v.versionFile(), strings.NewReader(fmt.Sprintf("3.%d\n", minor)), 0o640)
}

// AllowsVersion reports whether AllowVersion has named that one.
func (v Volume) AllowsVersion(minor int) bool {
	text, _ := readLine(v.versionFile())

	return member.ParseVersion(text).Minor == minor
}

func (v Volume) heartbeatFile() string { return filepath.Join(string(v), "last-heartbeat") }

// RecordHeartbeat notes that the volume's backup container is about to write one to its store.
func (v Volume) RecordHeartbeat(at time.Time) error {
	return os.WriteFile(v.heartbeatFile(), []byte(at.UTC().Format(time.RFC3339Nano)+"\n"), 0o640)
}

// LastHeartbeat is the zero time if none has been recorded.
func (v Volume) LastHeartbeat() time.Time {
	text, _ := readLine(v.heartbeatFile())
	at, _ := time.Parse(time.RFC3339Nano, text)

	return at
}
