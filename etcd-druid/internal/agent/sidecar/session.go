package sidecar

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// partingGrace is how long a member that no longer leads, or is stopping, may take over its last delta.
const partingGrace = 15 * time.Second

// lagSlack is the time for an upload, beyond three delta periods, after which the backup counts as behind.
const lagSlack = 10 * time.Second

// session is one spell of leading, with one unbroken run of deltas.
type session struct {
	*keeper
	local client
	era   format.Era
	term  uint64
	// aside is true while new snapshots must stay out of sight of Gardener's sidecar.
	aside bool

	// over is done once the member no longer leads, or something has failed.
	over context.Context
	end  context.CancelCauseFunc

	// resumedAt is etcd's revision when the session began. The watch continues from first, and rooted is closed
	// once the store has that. If gapAfter is set, the store ends there, and etcd's history may fill the gap.
	resumedAt, first, gapAfter int64
	rooted                     chan struct{}
	// copying is set once etcd's database has been asked for.
	copying atomic.Bool

	// stored is the store's last revision, and sizes are those of the uploads that a restore of it needs, by key.
	stored atomic.Int64
	sizes  sync.Map
	// newestFull is the time of the last full snapshot that this session has stored.
	newestFull atomic.Pointer[time.Time]
	// aloneInTerm is the Raft term in which this member was last found to be the only writer.
	aloneInTerm uint64
	heart       heart

	cuts     chan cutRequest
	releases chan int64
	// fullDue carries a wish for an early full snapshot, and events counts the changes since the last.
	fullDue chan struct{}
	events  atomic.Int64

	// inherited is the full snapshot that the session has found in the store, if any, and lastDelta the time
	// of the delta that it goes on from.
	inherited format.File
	lastDelta time.Time
	// fullLock is held while a full snapshot is taken, and guards lastFull.
	fullLock sync.Mutex
	lastFull format.Name
}

// runSession returns nil if the member has merely stopped leading. It is told why the last one ended.
func (k *keeper) runSession(ctx context.Context, now role, lastEnd error) error {
	local, err := k.connect()
	if err != nil {
		return err
	}
	defer local.Close()

	over, end := context.WithCancelCause(ctx)
	s := &session{
		keeper:   k,
		local:    local,
		term:     now.term,
		over:     over,
		end:      end,
		rooted:   make(chan struct{}),
		cuts:     make(chan cutRequest),
		releases: make(chan int64),
		fullDue:  make(chan struct{}, 1),
	}

	var group sync.WaitGroup
	defer group.Wait()
	defer end(nil)

	group.Go(func() { end(s.watchRole(over, now)) })

	if err := s.resume(over, now, lastEnd); err != nil {
		return err
	}

	k.session.Store(s)
	defer k.session.Store(nil)

	group.Go(func() { end(s.takeFulls(over)) })
	group.Go(func() { end(s.watchStore(over)) })

	if err := s.takeDeltas(over); err != nil {
		return err
	}

	if cause := context.Cause(over); !errors.Is(cause, context.Canceled) {
		return cause
	}

	// The next leader need not wait to see whether this one is gone.
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), k.config.LeaderTimeout)
	defer cancel()

	if s.stillOwner(parting) == nil {
		_ = s.beat(parting)
	}

	return nil
}

// resume finds out where the store's history ends, and that it is this cluster's.
func (s *session) resume(ctx context.Context, now role, lastEnd error) error {
	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return err
	}

	s.resumedAt, err = s.local.revision(ctx)
	if err != nil {
		return err
	}

	s.era, err = s.ownStore(ctx, catalog, now.cluster, s.resumedAt)
	if err != nil {
		return err
	}

	if err := s.checkForTwin(catalog, now.cluster); err != nil {
		return err
	}

	found := chainOf(catalog, s.era)
	begin := chooseStart(found, s.era, s.resumedAt, s.config.DeltaPeriod > 0, lastEnd)

	s.aside = writesAside(catalog)
	s.first = begin.first
	s.gapAfter = begin.gapAfter
	s.inherited = found.full
	s.lastFull = found.full.Name
	s.lastDelta = found.taken
	if found.whole {
		s.stored.Store(found.head)
	}

	// A store that lists and takes no writes shows here, before etcd is asked for anything costly.
	s.inheritHeartbeat(catalog)

	if err := s.beat(ctx); err != nil {
		return err
	}

	if !begin.rooted {
		s.board.change(func(f *facts) { f.based = 0 })
		return nil
	}

	s.events.Store(found.head - found.full.Last)

	if limit := s.config.FullAfterEvents; limit > 0 && s.events.Load() >= limit {
		nudge(s.fullDue)
	}

	s.metrics.stored(found.full.Name)
	s.root()

	return nil
}

// start is how a session takes up the history.
type start struct {
	first, gapAfter int64
	rooted          bool
}

func chooseStart(found chain, era format.Era, revision int64, takesDeltas bool, lastEnd error) start {
	compacted := errors.Is(lastEnd, errCompacted)
	mayWatchFrom := func(after int64) bool {
		return !compacted && !errors.Is(lastEnd, errBehind) && revision-after < longestBacklog/2
	}

	switch {
	case found.whole && (!takesDeltas || mayWatchFrom(found.head)):
		return start{first: found.head, rooted: true}
	case found.whole && !compacted:
		return start{first: revision, gapAfter: found.head}
	case era.Restored() && found.empty && mayWatchFrom(era.First):
		// Clients may have written between the restore and this moment.
		return start{first: era.First}
	}

	return start{first: revision}
}

func (s *session) root() {
	close(s.rooted)
	s.board.change(func(f *facts) { f.based = s.era.Cluster })
}

func (s *session) isRooted() bool {
	select {
	case <-s.rooted:
		return true
	default:
		return false
	}
}

// watchRole returns once the member no longer leads. Until then it judges whether the backup keeps up.
func (s *session) watchRole(ctx context.Context, began role) error {
	for pause(ctx, s.config.LeaderPeriod, nil) {
		now, _ := s.lookAtRole(ctx)
		if !now.leading || now.cluster != began.cluster {
			return nil
		}

		if !s.isRooted() {
			continue
		}

		// A watch that began before authentication was turned on would not notice.
		if _, err := s.local.revision(ctx); localetcd.NeedsLogin(err) {
			return err
		}

		s.judgeLag(now.revision)
	}

	return nil
}

func (s *session) judgeLag(revision int64) {
	stored := s.stored.Load()
	if revision <= stored {
		// What has failed before is over only if nothing waits to be stored.
		s.board.settle(following, nil)
	}

	_, oldest := s.clock.between(stored+1, time.Now())
	limit := 3*s.config.DeltaPeriod + lagSlack
	if s.config.DeltaPeriod == 0 || time.Since(oldest) < limit {
		s.board.settle(keepingUp, nil)
		return
	}

	s.board.settle(keepingUp, fmt.Errorf(
		"the store lacks writes from over %s ago; check its speed, and the CPU in spec.backup.resources", limit))
}

// keyOf is where a new snapshot goes.
func (s *session) keyOf(name format.Name) string {
	if s.aside {
		return name.AsideKey()
	}

	return name.Key()
}

// during is the context for a request from outside the session.
func (s *session) during(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.over, cancel)

	return ctx, func() {
		stop()
		cancel()
	}
}
