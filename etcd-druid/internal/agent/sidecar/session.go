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

// The backup counts as behind if the store lacks a write for lagPeriods delta periods, plus lagAllowance for the
// upload.
const (
	lagPeriods   = 3
	lagAllowance = 10 * time.Second
)

// session is one period in which the member is the leader and uploads an unbroken run of deltas. It has four
// goroutines: takeDeltas, takeFulls, watchStore and watchRole. The operator's requests call it from others.
//
// The session's base is the full snapshot that its deltas continue. No delta from the watch is uploaded before the
// store has a base.
type session struct {
	*sidecar
	etcd etcdClient
	// term is the Raft term in which the session began.
	term uint64

	// lifetime is done once the member is no longer the leader, or something has failed. end cancels it, and the
	// first cause wins.
	lifetime context.Context
	end      context.CancelCauseFunc

	// resume sets these fields before any other goroutine reads them, and they do not change afterwards.
	era format.Era
	// aside is true if new snapshots must go where Gardener's sidecar does not look.
	aside bool
	// startRevision is etcd's revision when the session began.
	startRevision int64
	// watchAfter is the revision after which the watch begins.
	watchAfter int64
	// gapAfter is the store's last revision, if the revisions from there to watchAfter are missing. Otherwise it is 0.
	gapAfter int64
	// inheritedFull is the newest full snapshot that was already in the store, if any.
	inheritedFull format.File
	// inheritedHeadTaken is the time of the store's last file, which the first delta continues.
	inheritedHeadTaken time.Time

	// baseStored is closed once the store has a base.
	baseStored chan struct{}
	// copyStarted is set once the session has asked etcd for its database.
	copyStarted atomic.Bool
	// storedRevision is the last revision that the store is known to hold.
	storedRevision atomic.Int64
	// uploadedSizes maps the key of each upload that a restore of the latest state needs to its size, as an int64.
	uploadedSizes sync.Map
	// newestFullTaken is the time of the last full snapshot that this session has stored, or nil.
	newestFullTaken atomic.Pointer[time.Time]
	// soleWriterTerm is the Raft term in which this member last found no other member's deltas in the store. It
	// needs no lock, because only one delta is uploaded at a time.
	soleWriterTerm uint64

	// cutRequests and holdReleases go to the collector's goroutine. They have no buffer, so a release cannot
	// overtake the hold that it ends.
	cutRequests  chan cutRequest
	holdReleases chan int64

	// fullNeeded asks for a full snapshot before the schedule does.
	fullNeeded chan struct{}
	// eventsSinceFull counts the changes that a restore would have to replay.
	eventsSinceFull atomic.Int64

	// fullLock allows one full snapshot at a time, scheduled or requested, because the collector supports only one
	// hold. It also guards lastFull.
	fullLock sync.Mutex
	lastFull format.Name

	// heartbeatLock guards lastHeartbeat. It is held while a heartbeat is written, so that heartbeats are written one
	// at a time and their stored revision never decreases.
	heartbeatLock sync.Mutex
	lastHeartbeat format.Heartbeat
}

// runSession backs the cluster up until the session ends. It returns nil if the member is no longer the leader or the
// container is stopping, and otherwise the cause.
func (sc *sidecar) runSession(ctx context.Context, leader role, previousEnd error) error {
	etcd, err := sc.connectToEtcd()
	if err != nil {
		return err
	}
	defer etcd.Close()

	lifetime, end := context.WithCancelCause(ctx)
	s := &session{
		sidecar:      sc,
		etcd:         etcd,
		term:         leader.term,
		lifetime:     lifetime,
		end:          end,
		baseStored:   make(chan struct{}),
		cutRequests:  make(chan cutRequest),
		holdReleases: make(chan int64),
		fullNeeded:   make(chan struct{}, 1),
	}

	// Deferred calls run in reverse: the session ends, its goroutines return, and only then does the connection
	// close. So two sessions never overlap.
	var group sync.WaitGroup
	defer group.Wait()
	defer end(nil)

	// Each of these goroutines ends the session when it returns.
	start := func(work func(context.Context) error) {
		group.Go(func() {
			err := work(lifetime)
			end(err)
		})
	}

	// This starts first, so that a loss of leadership interrupts a slow resume.
	start(func(ctx context.Context) error { return s.watchRole(ctx, leader) })

	if err := s.resume(lifetime, leader, previousEnd); err != nil {
		return err
	}

	// Requests may use the session only now, when the store is known to be this cluster's.
	sc.activeSession.Store(s)
	defer sc.activeSession.Store(nil)

	start(s.takeFulls)
	start(s.watchStore)

	if err := s.takeDeltas(lifetime); err != nil {
		return err
	}

	if cause := context.Cause(lifetime); !errors.Is(cause, context.Canceled) {
		return cause
	}

	s.sendPartingHeartbeat(ctx)

	return nil
}

// markBaseStored lets the collector upload deltas. It may be called only once.
func (s *session) markBaseStored() {
	close(s.baseStored)
	s.status.update(func(status *backupStatus) { status.backedUpCluster = s.era.Cluster })
}

func (s *session) hasBase() bool {
	select {
	case <-s.baseStored:
		return true
	default:
		return false
	}
}

// withLifetime returns a context that also ends when the session does. It is for work that a request starts.
func (s *session) withLifetime(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	unregister := context.AfterFunc(s.lifetime, cancel)

	return ctx, func() {
		unregister()
		cancel()
	}
}

// watchRole returns when the member is no longer the leader of the same cluster. Until then, it checks that the
// backup keeps up with etcd.
func (s *session) watchRole(ctx context.Context, initial role) error {
	for sleep(ctx, s.config.LeaderPeriod) {
		current, _ := s.checkRole(ctx)
		if !current.isLeader || current.cluster != initial.cluster {
			return nil
		}

		if !s.hasBase() {
			continue
		}

		// A watch that began before authentication was enabled reports no error, so a read has to find that out.
		if _, err := s.etcd.revision(ctx); localetcd.NeedsLogin(err) {
			return err
		}

		s.checkLag(current.revision)
	}

	return nil
}

func (s *session) checkLag(etcdRevision int64) {
	stored := s.storedRevision.Load()
	if etcdRevision <= stored {
		// An idle cluster uploads no delta that could clear an earlier failure. With nothing left to store, that
		// failure is over.
		s.status.clearFailure(activitySession)
	}

	_, oldestMissingWrite := s.clock.between(stored+1, time.Now())
	limit := lagPeriods*s.config.DeltaPeriod + lagAllowance

	if !s.takesDeltas() || time.Since(oldestMissingWrite) < limit {
		s.status.clearFailure(activityLag)
		return
	}

	s.status.setResult(activityLag, fmt.Errorf(
		"the store lacks writes from over %s ago; check its speed, and the CPU in spec.backup.resources", limit))
}
