package sidecar

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// errLastWriterUnknown makes a new leader wait, and see whether the store's last writer writes again.
var errLastWriterUnknown = errors.New("the store's last writer may still be running")

// cloneDetector tells this cluster's own earlier leaders from a clone. A clone is a cluster that runs elsewhere, where
// one of the two uses copies of the other's volumes. Both have the same ID, so the store's era fits both.
type cloneDetector struct {
	// firstTerm is the first Raft term in which this process saw a leader. Any goroutine may set it.
	firstTerm atomic.Uint64

	// Only the goroutine of runSessions uses the remaining fields.

	// waitingSince is the heartbeat of an unknown writer that started the present wait, or zero.
	waitingSince format.Heartbeat
	// cloneFound is true once that writer has kept writing for too long to be an earlier leader.
	cloneFound bool
}

// newLeader is what a new leader knows about itself.
type newLeader struct {
	term uint64
	// lastOwnHeartbeat is when this member last wrote a heartbeat, according to its volume.
	lastOwnHeartbeat time.Time
	now              time.Time
}

// noteTerm records a term in which the cluster had a leader. Only the first call has an effect.
func (d *cloneDetector) noteTerm(term uint64) {
	d.firstTerm.CompareAndSwap(0, term)
}

// stopWaiting forgets the present wait.
func (d *cloneDetector) stopWaiting() {
	d.waitingSince = format.Heartbeat{}
}

// check returns nil if the writer of the store's newest heartbeat was this cluster, or has gone.
func (d *cloneDetector) check(newest format.Heartbeat, self newLeader, takeoverSilence time.Duration) error {
	// An unknown writer has gone when it has missed two heartbeats. A known clone must be silent for longer.
	requiredSilence := 2 * takeoverSilence / heartbeatsPerSilence
	if d.cloneFound {
		requiredSilence = takeoverSilence
	}

	writerHasGone := self.now.Sub(newest.At) >= requiredSilence

	// A clone changes its leader too, so once one is known, no heartbeat passes as this cluster's.
	writerWasOurs := !d.cloneFound && d.isFromOwnCluster(newest, self)

	if writerWasOurs || writerHasGone {
		d.stopWaiting()
		d.cloneFound = false

		return nil
	}

	if d.waitingSince.At.IsZero() {
		d.waitingSince = newest
	}

	// The previous leader's last uploads may still arrive, so only a heartbeat that is much later proves a clone.
	if newest.At.Sub(d.waitingSince.At) > requiredSilence/2 {
		d.cloneFound = true
	}

	if d.cloneFound {
		return refusalf(
			"another cluster with the same ID uses the store, so one of the two runs on copies of the other's volumes")
	}

	return errLastWriterUnknown
}

// isFromOwnCluster reports whether an earlier leader of this cluster can be taken as the heartbeat's writer.
func (d *cloneDetector) isFromOwnCluster(heartbeat format.Heartbeat, self newLeader) bool {
	// The writer has handed the store over.
	if heartbeat.Parting {
		return true
	}

	// This member wrote the heartbeat, or a later one.
	if !heartbeat.At.After(self.lastOwnHeartbeat) {
		return true
	}

	// This member was running during the writer's term, and leads a later one.
	firstTerm := d.firstTerm.Load()
	wasRunning := firstTerm > 0 && firstTerm <= heartbeat.Term

	return wasRunning && heartbeat.Term < self.term
}

func (s *session) checkForClone(catalog format.Catalog, cluster member.ID) error {
	newest, found := newestHeartbeat(catalog)
	if !found || newest.Cluster != cluster {
		return nil
	}

	self := newLeader{term: s.term, lastOwnHeartbeat: s.volume.LastHeartbeat(), now: time.Now()}

	return s.clones.check(newest, self, s.takeoverSilence())
}

func newestHeartbeat(catalog format.Catalog) (format.Heartbeat, bool) {
	if len(catalog.Heartbeats) == 0 {
		return format.Heartbeat{}, false
	}

	return catalog.Heartbeats[len(catalog.Heartbeats)-1], true
}
