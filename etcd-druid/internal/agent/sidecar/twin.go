package sidecar

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// errLastWriterUnknown has a session wait and see whether the store's last writer is still there.
var errLastWriterUnknown = errors.New("the store's last writer may still be running")

// twinWatch tells this cluster's own earlier leaders from a twin: a cluster that runs elsewhere on the volumes
// that this one's were copied from, and so has the same ID.
type twinWatch struct {
	// firstTerm is the first Raft term in which this process has seen its member serve.
	firstTerm atomic.Uint64

	// doubted is the heartbeat that was last waited out, and proven is true once another has followed it.
	doubted format.Heartbeat
	proven  bool
}

// leadership is what a new leader knows of itself.
type leadership struct {
	term uint64
	// wroteAt is when its volume last saw a heartbeat being written.
	wroteAt time.Time
	now     time.Time
}

// check judges the store's newest heartbeat. Its writer counts as gone after that silence.
func (w *twinWatch) check(newest format.Heartbeat, own leadership, silence time.Duration) error {
	first := w.firstTerm.Load()
	followedWriter := first > 0 && first <= newest.Term && newest.Term < own.term
	isOurs := newest.Parting || followedWriter || !newest.At.After(own.wroteAt)

	// A twin that has been seen gets longer, and its changes of leader are not ours.
	if !w.proven {
		silence = 2 * silence / 5
	}

	if isOurs && !w.proven || own.now.Sub(newest.At) >= silence {
		w.doubted = format.Heartbeat{}
		w.proven = false

		return nil
	}

	// The last leader's uploads may still be arriving.
	if w.doubted.At.IsZero() {
		w.doubted = newest
	}

	w.proven = w.proven || newest.At.Sub(w.doubted.At) > silence/2

	if w.proven {
		return refusal(
			"another cluster with the same ID uses the store, so one of the two runs on copies of the other's volumes")
	}

	return errLastWriterUnknown
}

func (s *session) checkForTwin(catalog format.Catalog, cluster member.ID) error {
	if len(catalog.Heartbeats) == 0 {
		return nil
	}

	newest := catalog.Heartbeats[len(catalog.Heartbeats)-1]
	if newest.Cluster != cluster {
		return nil
	}

	own := leadership{term: s.term, wroteAt: volume.Volume(s.VolumeDir).LastHeartbeat(), now: time.Now()}

	return s.twins.check(newest, own, s.takeoverSilence())
}
