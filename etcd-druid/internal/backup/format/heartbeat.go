package format

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Heartbeat is a note in which the owner says that it still uses the store, and how far its history has come.
type Heartbeat struct {
	At      time.Time
	Cluster member.ID
	// Stored is the last revision that the store held at that time.
	Stored int64
	// Reached is the last revision that the cluster had written at that time.
	Reached int64
	// Term is the Raft term in which the writer is the leader.
	Term uint64
	// Parting means that the writer is stopping or no longer leads, so the next leader may write at once.
	Parting bool
	// Hibernating implies Parting. It also says that the owner still exists, although its heartbeats will stop.
	Hibernating bool
}

const (
	partingSuffix     = "-parting"
	hibernatingSuffix = "-hibernating"
)

// heartbeatPattern matches heartbeat-<Unix milliseconds>-<cluster ID>-<stored>-<reached>-<term>[<suffix>].
var heartbeatPattern = regexp.MustCompile(
	`^heartbeat-(\d{1,15})-([0-9a-f]{1,16})-(\d{1,19})-(\d{1,19})-(\d{1,19})(-hibernating|-parting)?$`)

// Key returns the key under which the heartbeat is stored.
func (h Heartbeat) Key() string {
	key := fmt.Sprintf("%sheartbeat-%d-%s-%d-%d-%d",
		noteFolder, h.At.UnixMilli(), h.Cluster, h.Stored, h.Reached, h.Term)

	switch {
	case h.Hibernating:
		return key + hibernatingSuffix
	case h.Parting:
		return key + partingSuffix
	default:
		return key
	}
}

func parseHeartbeat(name string) (Heartbeat, bool) {
	groups := heartbeatPattern.FindStringSubmatch(name)
	if groups == nil {
		return Heartbeat{}, false
	}

	milliseconds, err := strconv.ParseInt(groups[1], 10, 64)
	if err != nil {
		return Heartbeat{}, false
	}

	cluster, err := strconv.ParseUint(groups[2], 16, 64)
	if err != nil {
		return Heartbeat{}, false
	}

	stored, err := strconv.ParseInt(groups[3], 10, 64)
	if err != nil {
		return Heartbeat{}, false
	}

	reached, err := strconv.ParseInt(groups[4], 10, 64)
	if err != nil {
		return Heartbeat{}, false
	}

	term, err := strconv.ParseUint(groups[5], 10, 64)
	if err != nil {
		return Heartbeat{}, false
	}

	suffix := groups[6]
	heartbeat := Heartbeat{
		At:          time.UnixMilli(milliseconds).UTC(),
		Cluster:     member.ID(cluster),
		Stored:      stored,
		Reached:     reached,
		Term:        term,
		Parting:     suffix == partingSuffix || suffix == hibernatingSuffix,
		Hibernating: suffix == hibernatingSuffix,
	}

	return heartbeat, true
}
