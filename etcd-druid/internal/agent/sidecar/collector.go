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
	// maxQueuedDeltas bounds the deltas that wait on disk for a slow store, or for their base.
	maxQueuedDeltas = 16
	// maxCachedLeases bounds the memory for the TTLs of leases.
	maxCachedLeases = 4096
	// maxEventsPerRevision is the most operations that Gardener's restore can replay as one revision.
	maxEventsPerRevision = 10 * 1024

	// finalUploadGrace is how long the last deltas may take after the session has ended.
	finalUploadGrace = 15 * time.Second
	// drainWait is how long an ending session waits for the next event that it knows to exist. drainWaitIfUnknown
	// applies if etcd no longer says how far it has come.
	drainWait          = 2 * time.Second
	drainWaitIfUnknown = 200 * time.Millisecond
)

// collector writes etcd's changes into deltas, and has them uploaded in order, one at a time. It keeps receiving
// during an upload, because a watch that falls behind is costly for etcd.
//
// One goroutine owns all of its fields, so it needs no lock. Other goroutines reach it through channels.
type collector struct {
	*session

	responses    <-chan *etcdserverpb.WatchResponse
	watchResult  <-chan error
	uploadResult chan error

	// lastRevision is the revision of the last event received, and eventsInRevision counts that revision's events.
	lastRevision     int64
	eventsInRevision int
	// midRevision is true if more events of lastRevision may follow. A delta must never end there.
	midRevision bool

	// open receives the next events. It is nil if there has been none since the last cut.
	open *delta
	// lastCut is the name of the last delta that was cut.
	lastCut format.Name
	// queue holds the deltas that have been cut and are not yet stored. While uploading is true, another goroutine is
	// reading the first of them.
	queue     []*delta
	uploading bool

	// baseSeen is true once the loop has seen that the store has a base.
	baseSeen bool
	// periodElapsed is true if a delta period has ended since the last cut.
	periodElapsed bool
	// No delta is cut while held is true, or below earliestCut. See openDatabase for the reason.
	held        bool
	earliestCut int64

	pendingRequests []cutRequest
	leaseTTLs       map[int64]int64
}

// takeDeltas collects and uploads etcd's changes until ctx ends or something fails. It then uploads what it has left,
// because it may be a long time until there is another leader.
func (s *session) takeDeltas(ctx context.Context) error {
	if !s.takesDeltas() {
		s.status.clearFailure(activitySession)
		<-ctx.Done()

		return nil
	}

	// The watch and the uploads use graceCtx, which ends finalUploadGrace after ctx does.
	graceCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()

	context.AfterFunc(ctx, func() { time.AfterFunc(finalUploadGrace, cancel) })

	// The watch has its own connection, so that its unread messages cannot block the session's other calls.
	watchClient, err := s.connectToEtcd()
	if err != nil {
		return err
	}
	defer watchClient.Close()

	// The result channels have a buffer, so that their goroutines can end after the loop has returned.
	responses := make(chan *etcdserverpb.WatchResponse)
	watchResult := make(chan error, 1)
	go func() { watchResult <- watchClient.watchFrom(graceCtx, s.watchAfter+1, responses) }()

	c := &collector{
		session:      s,
		responses:    responses,
		watchResult:  watchResult,
		uploadResult: make(chan error, 1),
		lastRevision: s.watchAfter,
		lastCut:      format.Name{Last: s.watchAfter, Taken: s.inheritedHeadTaken},
		// The previous leader's last full snapshot may hold revisions up to here.
		earliestCut: s.startRevision,
	}
	defer c.discardAll()

	return c.run(ctx, graceCtx)
}

// run is the collector's loop. Each turn waits for one thing to happen, and then does whatever has become possible.
func (c *collector) run(ctx, graceCtx context.Context) error {
	ticker := time.NewTicker(c.config.DeltaPeriod)
	defer ticker.Stop()

	baseStored := c.baseStored
	var watchErr error

	for {
		select {
		case response := <-c.responsesIfRoom():
			if err := c.receive(graceCtx, response); err != nil {
				return c.uploadRemainingAndFail(graceCtx, err)
			}
		case <-ticker.C:
			c.periodElapsed = true
		case <-baseStored:
			c.baseSeen = true
			// The closed channel would always be ready, and a nil one never is.
			baseStored = nil
		case request := <-c.cutRequests:
			c.pendingRequests = append(c.pendingRequests, request)
		case earliestCut := <-c.holdReleases:
			c.held = false
			c.earliestCut = max(c.earliestCut, earliestCut)
		case err := <-c.uploadResult:
			if err != nil {
				// The later deltas must not be uploaded, because they would follow a hole.
				return err
			}

			c.uploading = false
			c.dropFirstQueued()
		case watchErr = <-c.watchResult:
		case <-ctx.Done():
			c.drainWatch(graceCtx)
			return c.uploadRemaining(graceCtx)
		}

		if c.mayCut() && c.shouldCut() {
			c.periodElapsed = false

			if err := c.cut(); err != nil {
				return c.uploadRemainingAndFail(graceCtx, err)
			}
		}

		c.startNextUpload(graceCtx)
		c.answerCutRequests()

		if watchErr != nil && !c.baseCanStillFinish() {
			return c.uploadRemainingAndFail(graceCtx, watchErr)
		}
	}
}

// responsesIfRoom returns the watch's channel, or nil while the queue is full. A revision that has begun is always
// received to its end.
func (c *collector) responsesIfRoom() <-chan *etcdserverpb.WatchResponse {
	if len(c.queue) >= maxQueuedDeltas && !c.midRevision {
		return nil
	}

	return c.responses
}

// baseCanStillFinish reports whether the session's first full snapshot is under way, and needs nothing more from the
// watch. Such a snapshot is worth finishing even after the watch has failed.
func (c *collector) baseCanStillFinish() bool {
	if c.baseSeen || !c.copyStarted.Load() {
		return false
	}

	waitsForCut := slices.ContainsFunc(c.pendingRequests, func(request cutRequest) bool { return request.hold })

	return !waitsForCut
}

// receive adds the events of one response to the open delta.
func (c *collector) receive(ctx context.Context, response *etcdserverpb.WatchResponse) error {
	receivedAt := time.Now()

	for _, change := range response.GetEvents() {
		if err := c.receiveEvent(ctx, change, receivedAt); err != nil {
			return err
		}
	}

	c.midRevision = response.GetFragment()

	return nil
}

func (c *collector) receiveEvent(ctx context.Context, change *mvccpb.Event, receivedAt time.Time) error {
	revision := change.GetKv().GetModRevision()
	if revision > c.lastRevision+1 {
		// Some versions of etcd leave out a deletion that has been compacted, and report no error.
		return errCompacted
	}

	// This is set before anything can fail, so that a delta with half of a revision is never uploaded.
	c.midRevision = true

	if c.open == nil {
		open, err := c.newDelta(c.lastRevision + 1)
		if err != nil {
			return err
		}

		c.open = open
	}

	event := format.Event{
		Deleted:  change.GetType() == mvccpb.Event_DELETE,
		KV:       change.GetKv(),
		LeaseTTL: c.leaseTTL(ctx, change.GetKv().GetLease()),
	}
	if err := c.addEvent(c.open, event, receivedAt); err != nil {
		return err
	}

	c.countEvent(revision)

	return nil
}

// countEvent advances lastRevision, and asks for a full snapshot when a restore would have too much to replay.
func (c *collector) countEvent(revision int64) {
	if revision > c.lastRevision {
		c.lastRevision = revision
		c.eventsInRevision = 0
	}

	c.eventsInRevision++
	eventsSinceFull := c.eventsSinceFull.Add(1)

	// Both tests are for equality, so that passing a limit asks for only one snapshot.
	if eventsSinceFull == c.config.FullAfterEvents || c.eventsInRevision == maxEventsPerRevision+1 {
		notify(c.fullNeeded)
	}
}

// leaseTTL returns the seconds that a lease was granted for, or zero. Events carry only the lease's ID, and a restore
// has to create the lease again.
func (c *collector) leaseTTL(ctx context.Context, lease int64) int64 {
	if lease == 0 {
		return 0
	}

	if ttl, cached := c.leaseTTLs[lease]; cached {
		return ttl
	}

	if c.leaseTTLs == nil || len(c.leaseTTLs) == maxCachedLeases {
		c.leaseTTLs = map[int64]int64{}
	}

	ctx, cancel := context.WithTimeout(ctx, c.config.LeaderTimeout)
	defer cancel()

	ttl := c.etcd.grantedTTL(ctx, lease)
	c.leaseTTLs[lease] = ttl

	return ttl
}
