package sidecar

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// cutRequest asks for a delta that ends at a revision or later.
type cutRequest struct {
	ctx      context.Context
	revision int64
	// hold is answered once the delta is cut, and lets no other end until the release. Any other request is
	// answered once the delta is in the store.
	hold bool
	done chan<- boundary
}

// boundary is where a delta ends.
type boundary struct {
	revision int64
	taken    time.Time
}

func (s *session) askForCut(ctx context.Context, revision int64, hold bool) (boundary, error) {
	if s.config.DeltaPeriod == 0 {
		return boundary{revision: revision}, nil
	}

	done := make(chan boundary, 1)
	for requests := s.cuts; ; requests = nil {
		select {
		case requests <- cutRequest{ctx: ctx, revision: revision, hold: hold, done: done}:
		case end := <-done:
			return end, nil
		case <-ctx.Done():
			return boundary{}, fmt.Errorf("waiting for a delta: %w", context.Cause(ctx))
		}
	}
}

// release ends a hold. The next delta reaches at least the floor.
func (s *session) release(floor int64) {
	if s.config.DeltaPeriod == 0 {
		return
	}

	select {
	case s.releases <- floor:
	case <-s.over.Done():
	}
}

// flush returns the store's last revision, once the store is seen to hold every write acknowledged so far.
func (s *session) flush(ctx context.Context) (int64, error) {
	revision, err := s.local.revision(ctx)
	if err != nil {
		return 0, err
	}

	end, err := s.askForCut(ctx, revision, false)
	if err != nil {
		return 0, err
	}

	if _, err := s.audit(ctx); err != nil {
		return 0, err
	}

	return end.revision, s.beat(ctx)
}

// takeDeltas follows etcd until ctx ends, and then uploads what it has: the next leader may be long in coming.
func (s *session) takeDeltas(ctx context.Context) error {
	if s.config.DeltaPeriod == 0 {
		s.board.settle(following, nil)
		<-ctx.Done()

		return nil
	}

	parting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()

	context.AfterFunc(ctx, func() { time.AfterFunc(partingGrace, stop) })

	watcher, err := s.connect()
	if err != nil {
		return err
	}
	defer watcher.Close()

	responses := make(chan *etcdserverpb.WatchResponse)
	broken := make(chan error, 1)
	go func() { broken <- watcher.watch(parting, s.first+1, responses) }()

	f := &follower{
		session: s,
		seen:    s.first,
		lastCut: format.Name{Last: s.first, Taken: s.lastDelta},
		floor:   s.resumedAt,
	}
	defer f.discardAll()

	return f.run(ctx, parting, responses, broken)
}

func (f *follower) run(
	ctx, parting context.Context, responses <-chan *etcdserverpb.WatchResponse, broken <-chan error,
) error {
	ticker := time.NewTicker(f.config.DeltaPeriod)
	defer ticker.Stop()

	uploaded := make(chan error, 1)
	rooted := f.rooted
	due := false

	var watchEnd error

	for {
		incoming := responses
		if len(f.queue) >= longestQueue && !f.torn {
			incoming = nil
		}

		select {
		case response := <-incoming:
			if err := f.receive(parting, response); err != nil {
				return errors.Join(err, f.part(parting, uploaded))
			}
		case <-ticker.C:
			due = true
		case <-rooted:
			rooted = nil
		case request := <-f.cuts:
			f.waiting = append(f.waiting, request)
		case floor := <-f.releases:
			f.held = false
			f.floor = max(f.floor, floor)
		case err := <-uploaded:
			if err != nil {
				return err
			}

			f.uploading = false
			f.dropFirst()
		case watchEnd = <-broken:
		case <-ctx.Done():
			f.drain(parting, responses)
			return f.part(parting, uploaded)
		}

		onTime := due && len(f.queue) == 0 && rooted == nil
		if f.mayCut() && (onTime || f.wantsCut()) {
			due = false

			if err := f.cut(); err != nil {
				return errors.Join(err, f.part(parting, uploaded))
			}
		}

		if rooted == nil && !f.uploading && len(f.queue) > 0 {
			f.uploading = true
			go func(next *delta) { uploaded <- f.storeDelta(parting, next) }(f.queue[0])
		}

		f.answer()

		// A first snapshot that has begun is worth finishing, unless it waits for what the watch would bring.
		finishesFirst := rooted != nil && f.copying.Load() && !slices.ContainsFunc(f.waiting, func(r cutRequest) bool { return r.hold })
		if watchEnd != nil && !finishesFirst {
			return errors.Join(watchEnd, f.part(parting, uploaded))
		}
	}
}
