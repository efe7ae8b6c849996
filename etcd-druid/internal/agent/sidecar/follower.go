package sidecar

import (
	"context"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

const (
	mostLeases = 4096
	// longestQueue bounds the deltas that wait on disk for a slow store, or for their full snapshot.
	longestQueue = 16
	// largestTransaction is the most operations that Gardener's restore replays as one revision.
	largestTransaction = 10 * 1024
)

// follower cuts etcd's changes into deltas. It goes on while they are uploaded, because a watch that falls
// behind costs etcd dearly.
type follower struct {
	*session

	// seen is etcd's last revision. It is torn if its events have only begun, and revisionEvents counts them.
	seen           int64
	torn           bool
	revisionEvents int

	// open takes the next events, and is nil if there have been none since the last cut. The queue waits for
	// the store, and its first is under way if uploading is true.
	open      *delta
	lastCut   format.Name
	queue     []*delta
	uploading bool

	// No delta ends while held is true, or before floor.
	held  bool
	floor int64

	waiting []cutRequest
	ttls    map[int64]int64
}

func (f *follower) receive(ctx context.Context, response *etcdserverpb.WatchResponse) (err error) {
	now := time.Now()

	for _, change := range response.GetEvents() {
		revision := change.GetKv().GetModRevision()
		if revision > f.seen+1 {
			// Some versions of etcd drop a deletion that is compacted, and do not say so.
			return errCompacted
		}

		f.torn = true
		if f.open == nil {
			f.open, err = f.newDelta(f.seen)
			if err != nil {
				return err
			}
		}

		event := format.Event{
			Deleted:  change.GetType() == mvccpb.Event_DELETE,
			KV:       change.GetKv(),
			LeaseTTL: f.ttl(ctx, change.GetKv().GetLease()),
		}
		if err := f.add(f.open, event, now); err != nil {
			return err
		}

		f.count(revision)
	}

	f.torn = response.GetFragment()

	return nil
}

// count brings the next full snapshot forward once a restore would have too much to replay.
func (f *follower) count(revision int64) {
	if revision > f.seen {
		f.seen = revision
		f.revisionEvents = 0
	}

	f.revisionEvents++

	if f.events.Add(1) == f.config.FullAfterEvents || f.revisionEvents == largestTransaction+1 {
		nudge(f.fullDue)
	}
}

func (f *follower) ttl(ctx context.Context, lease int64) int64 {
	ttl, known := f.ttls[lease]
	if lease == 0 || known {
		return ttl
	}

	if f.ttls == nil || len(f.ttls) == mostLeases {
		f.ttls = map[int64]int64{}
	}

	ctx, cancel := context.WithTimeout(ctx, f.config.LeaderTimeout)
	defer cancel()

	f.ttls[lease] = f.local.grantedTTL(ctx, lease)

	return f.ttls[lease]
}

// mayCut is false in the middle of a revision, and where Gardener's restore could not go on from the cut.
func (f *follower) mayCut() bool {
	return !f.torn && !f.held && f.seen >= f.floor
}

// wantsCut is true if the open delta is full, or a request waits for what it holds.
func (f *follower) wantsCut() bool {
	asked := slices.ContainsFunc(f.waiting, func(request cutRequest) bool {
		return request.revision > f.lastCut.Last && request.revision <= f.seen
	})

	return asked || f.open.size() >= f.config.DeltaLimit
}

func (f *follower) cut() error {
	if f.open == nil {
		return nil
	}

	if err := f.open.close(); err != nil {
		return err
	}

	f.lastCut = f.open.name
	f.queue = append(f.queue, f.open)
	f.open = nil

	return nil
}

// answer ends the requests that have what they wait for.
func (f *follower) answer() {
	var unanswered []cutRequest

	for _, request := range f.waiting {
		reached := f.stored.Load()
		if request.hold {
			reached = f.lastCut.Last
		}

		if reached < request.revision {
			unanswered = append(unanswered, request)
			continue
		}

		if request.hold {
			// Nobody would release a hold that has been given up.
			f.held = request.ctx.Err() == nil
		}

		request.done <- boundary{revision: reached, taken: f.lastCut.Taken}
	}

	f.waiting = unanswered
}

func (f *follower) dropFirst() {
	f.queue[0].discard()
	f.queue = f.queue[1:]
}

func (f *follower) discardAll() {
	f.open.discard()

	for len(f.queue) > 0 {
		f.dropFirst()
	}
}

// drain waits a moment for the events that are still on their way.
func (f *follower) drain(ctx context.Context, responses <-chan *etcdserverpb.WatchResponse) {
	now, _ := f.lookAtRole(ctx)

	// An etcd that is stopping no longer says how far it has come, but may still have changes to deliver.
	patience := 200 * time.Millisecond
	for f.seen < now.revision || f.torn || now.revision == 0 {
		if now.revision > 0 {
			patience = 2 * time.Second
		}

		select {
		case response := <-responses:
			if f.receive(ctx, response) != nil {
				return
			}
		case <-time.After(patience):
			return
		}
	}
}

// part uploads a session's last changes, if they are whole and have something to continue.
func (f *follower) part(ctx context.Context, uploaded <-chan error) error {
	if f.uploading {
		if err := <-uploaded; err != nil {
			return err
		}

		f.dropFirst()
	}

	if !f.isRooted() {
		return nil
	}

	if !f.torn {
		if err := f.cut(); err != nil {
			return err
		}
	}

	for len(f.queue) > 0 {
		if err := f.storeDelta(ctx, f.queue[0]); err != nil {
			return err
		}

		f.dropFirst()
	}

	return nil
}
