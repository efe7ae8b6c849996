package sidecar

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// errOvertaken ends a session whose idea of the store is out of date. The next starts from the new one.
var errOvertaken = errors.New("the store has changed")

// datingSlack is how much later than a write its stamp may be, beyond the time between two looks at etcd.
const datingSlack = 10 * time.Second

// delta is a run of whole revisions on its way to the store.
type delta struct {
	name    format.Name
	content *spool
	writer  *format.DeltaWriter
	// stamp is that of the last event.
	stamp time.Time
}

func (s *session) newDelta(after int64) (*delta, error) {
	content, err := s.newSpool(s.RunDir)
	if err != nil {
		return nil, err
	}

	return &delta{
		name: format.Name{
			Kind:        format.Delta,
			First:       after + 1,
			Compression: format.Compression(s.config.Compression),
		},
		content: content,
		writer:  format.NewDeltaWriter(content),
	}, nil
}

// add stamps an event with a time that is never before it was written, so a restore to a time holds nothing
// from after it.
func (s *session) add(d *delta, event format.Event, now time.Time) error {
	notBefore, notAfter := s.clock.between(event.KV.ModRevision, now)

	event.Time = notAfter
	late := notAfter.Sub(notBefore) > s.config.LeaderPeriod+datingSlack
	if late && !notAfter.Equal(d.stamp) {
		event.NotBefore = notBefore
	}

	d.name.Last = event.KV.ModRevision
	d.stamp = notAfter

	return d.writer.Add(event)
}

func (d *delta) size() int64 {
	if d == nil {
		return 0
	}

	return d.writer.Size()
}

func (d *delta) close() error {
	d.name.Taken = time.Now().Truncate(time.Second)

	return d.writer.Close()
}

func (d *delta) discard() {
	if d != nil {
		d.content.discard()
	}
}

// storeDelta uploads a closed delta. Only one call runs at a time.
func (s *session) storeDelta(ctx context.Context, d *delta) error {
	if err := s.avoidOverlap(ctx, d.name); err != nil {
		return err
	}

	if err := s.upload(ctx, d.content, d.name); err != nil {
		return err
	}

	s.board.settle(following, nil)

	return nil
}

// avoidOverlap looks for another member's deltas around a change of leader. Our restore would cope with
// an overlap, but that of Gardener's sidecar does not.
func (s *session) avoidOverlap(ctx context.Context, next format.Name) error {
	now, _ := s.lookAtRole(ctx)
	if now.leading && now.term == s.aloneInTerm {
		return nil
	}

	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return err
	}

	for _, file := range catalog.Files {
		if file.Kind == format.Delta && !file.Excluded && file.Last >= next.First {
			return fmt.Errorf("%w: another member has written %s", errOvertaken, file.Name)
		}
	}

	s.aloneInTerm = now.term

	return nil
}
