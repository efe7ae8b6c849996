package sidecar

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// errStoreChanged ends a session whose knowledge of the store is out of date. The next session lists the store again.
var errStoreChanged = errors.New("the store has changed")

// timestampTolerance is how much later than the write an event's time may be, beyond the period between two checks of
// etcd. Above that, the delta also records the earliest possible time.
const timestampTolerance = 10 * time.Second

// delta is a delta snapshot on its way to the store.
type delta struct {
	name   format.Name
	spool  *spool
	writer *format.DeltaWriter
	// lastEventTime is the time that the last event was given.
	lastEventTime time.Time
}

func (s *session) newDelta(firstRevision int64) (*delta, error) {
	compression := format.Compression(s.config.Compression)

	spool, err := newSpool(s.RunDir, compression)
	if err != nil {
		return nil, err
	}

	return &delta{
		name:   format.Name{Kind: format.Delta, First: firstRevision, Compression: compression},
		spool:  spool,
		writer: format.NewDeltaWriter(spool),
	}, nil
}

// addEvent gives an event a time and appends it to a delta. The time is never earlier than the write, so a restore to
// a point in time contains nothing from after that point.
func (s *session) addEvent(target *delta, event format.Event, receivedAt time.Time) error {
	notBefore, notAfter := s.clock.between(event.KV.ModRevision, receivedAt)
	event.Time = notAfter

	// Among consecutive events with the same time, only the first carries NotBefore.
	isImprecise := notAfter.Sub(notBefore) > s.config.LeaderPeriod+timestampTolerance
	if isImprecise && !notAfter.Equal(target.lastEventTime) {
		event.NotBefore = notBefore
	}

	target.name.Last = event.KV.ModRevision
	target.lastEventTime = notAfter

	return target.writer.Add(event)
}

// size returns the delta's size before compression. A nil delta has size zero.
func (d *delta) size() int64 {
	if d == nil {
		return 0
	}

	return d.writer.Size()
}

// close completes the delta's name and content.
func (d *delta) close() error {
	d.name.Taken = time.Now().Truncate(time.Second)

	return d.writer.Close()
}

// discard frees the delta's space on disk. It does nothing for a nil delta.
func (d *delta) discard() {
	if d != nil {
		d.spool.discard()
	}
}

// storeDelta uploads a closed delta. Only one call may run at a time.
func (s *session) storeDelta(ctx context.Context, closed *delta) error {
	if err := s.checkNoOverlap(ctx, closed.name); err != nil {
		return err
	}

	if err := s.upload(ctx, closed.spool, closed.name); err != nil {
		return err
	}

	s.status.clearFailure(activitySession)

	return nil
}

// checkNoOverlap fails if another member has stored any of the next delta's revisions, as can happen around a change
// of leader. Our restore accepts deltas that overlap, but Gardener's restore does not.
func (s *session) checkNoOverlap(ctx context.Context, next format.Name) error {
	// Listing the store is costly, and is needed only once in each term in which this member leads.
	current, _ := s.checkRole(ctx)
	if current.isLeader && current.term == s.soleWriterTerm {
		return nil
	}

	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return err
	}

	for _, file := range catalog.Files {
		if isUsableDelta(file) && file.Last >= next.First {
			return fmt.Errorf("%w: another member has written %s", errStoreChanged, file.Name)
		}
	}

	s.soleWriterTerm = current.term

	return nil
}

func isUsableDelta(file format.File) bool {
	return file.Kind == format.Delta && !file.Excluded
}
