package backup

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// partingGrace is how long a member that no longer leads, or is stopping, may take over its last delta.
const partingGrace = 15 * time.Second

// session is one spell of leading, with one unbroken run of deltas.
type session struct {
	*keeper
	local client
	era   snapshot.Era
	// over is done once the member no longer leads, or something has failed.
	over context.Context

	// first is the revision that the deltas continue from, and rooted is closed once the store has it.
	first  int64
	rooted chan struct{}
	// flushes carries requests for a delta, and fullDue a wish for an early full snapshot.
	flushes chan flushRequest
	fullDue chan struct{}
	// events counts the changes since the last full snapshot.
	events atomic.Int64
	// inherited is the full snapshot that the session has found in the store, if any.
	inherited snapshot.File

	// fullLock is held while a full snapshot is taken, and guards lastFull.
	fullLock sync.Mutex
	lastFull snapshot.Name
}

// runSession returns nil if the member has merely stopped leading.
func (k *keeper) runSession(ctx context.Context, now role, rebase bool) error {
	local, err := k.connect()
	if err != nil {
		return err
	}
	defer local.Close()
	over, end := context.WithCancelCause(ctx)
	s := &session{keeper: k, local: local, over: over, rooted: make(chan struct{}), flushes: make(chan flushRequest), fullDue: make(chan struct{}, 1)}
	var group sync.WaitGroup
	defer group.Wait()
	defer end(nil)
	group.Go(func() { s.awaitDemotion(over, now); end(nil) })
	if err := s.resume(over, now, rebase); err != nil {
		return err
	}
	k.session.Store(s)
	defer k.session.Store(nil)

	group.Go(func() { end(s.takeFulls(over)) })
	group.Go(func() { end(s.collect(over)) })
	if err := s.takeDeltas(over, now.term); err != nil {
		return err
	} else if cause := context.Cause(over); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// resume finds out where the store's history ends, and that it is this cluster's.
func (s *session) resume(ctx context.Context, now role, rebase bool) error {
	catalog, err := snapshot.List(ctx, s.bucket)
	if err != nil {
		return err
	}
	revision, err := s.local.revision(ctx)
	if err != nil {
		return err
	}
	if s.era, err = s.ownStore(ctx, catalog, now.cluster, revision); err != nil {
		return err
	}
	found := chainOf(catalog, s.era)
	if rebase || !found.whole {
		s.first = revision
		s.board.change(func(f *facts) { f.based = false })
		return nil
	}
	s.first, s.inherited, s.lastFull = found.head, found.full, found.full.Name
	s.events.Store(found.head - found.full.Last)
	s.metrics.stored(found.full.Name)
	s.root()
	return nil
}

func (s *session) root() {
	close(s.rooted)
	s.board.change(func(f *facts) { f.based = true })
}

func (s *session) isRooted() bool {
	select {
	case <-s.rooted:
		return true
	default:
		return false
	}
}

func (s *session) awaitDemotion(ctx context.Context, began role) {
	for pause(ctx, s.config.LeaderPeriod, nil) {
		if now, _ := s.lookAtRole(ctx); !now.leading || now.cluster != began.cluster {
			return
		}
	}
}

// during is the context for a request from outside the session.
func (s *session) during(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.over, cancel)
	return ctx, func() { stop(); cancel() }
}

// chain is an era's newest full snapshot, and the deltas after it.
type chain struct {
	full snapshot.File
	head int64
	// whole is false without a full snapshot, or if something lies beyond a hole.
	whole bool
}

func chainOf(catalog snapshot.Catalog, era snapshot.Era) (found chain) {
	for _, file := range catalog.Files {
		switch {
		case file.Last < era.First || file.Excluded:
		case file.Kind == snapshot.Full:
			found = chain{full: file, head: file.Last, whole: true}
		case file.First <= found.head+1:
			found.head = file.Last
		default:
			found.whole = false
		}
	}
	return found
}
