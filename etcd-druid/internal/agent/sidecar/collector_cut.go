package sidecar

import (
	"context"
	"errors"
	"time"
)

// This file has the part of the collector that cuts delta snapshots and uploads them.

// mayCut is false in the middle of a revision, and where Gardener's restore could not continue from the cut.
func (c *collector) mayCut() bool {
	if c.midRevision || c.held {
		return false
	}

	return c.lastRevision >= c.earliestCut
}

// shouldCut is true if the open delta is due or full, or if a request waits for a revision in it.
func (c *collector) shouldCut() bool {
	// The period alone causes a cut only if the delta can be uploaded at once. Otherwise the delta keeps growing, and
	// the queue does not fill with small ones.
	canUploadNow := c.baseSeen && len(c.queue) == 0
	if c.periodElapsed && canUploadNow {
		return true
	}

	for _, request := range c.pendingRequests {
		if request.revision > c.lastCut.Last && request.revision <= c.lastRevision {
			return true
		}
	}

	return c.open.size() >= c.config.DeltaLimit
}

// cut closes the open delta, if there is one, and queues it.
func (c *collector) cut() error {
	if c.open == nil {
		return nil
	}

	if err := c.open.close(); err != nil {
		return err
	}

	c.lastCut = c.open.name
	c.queue = append(c.queue, c.open)
	c.open = nil

	return nil
}

// startNextUpload uploads the first queued delta in a goroutine. Only one upload runs at a time, so the store never
// has a delta without the one before it.
func (c *collector) startNextUpload(ctx context.Context) {
	if !c.baseSeen || c.uploading {
		return
	}

	if len(c.queue) == 0 {
		return
	}

	next := c.queue[0]
	c.uploading = true

	go func() { c.uploadResult <- c.storeDelta(ctx, next) }()
}

// answerCutRequests answers the requests whose revision has been reached.
func (c *collector) answerCutRequests() {
	var stillPending []cutRequest

	for _, request := range c.pendingRequests {
		reached := c.storedRevision.Load()
		if request.hold {
			reached = c.lastCut.Last
		}

		if reached < request.revision {
			stillPending = append(stillPending, request)
			continue
		}

		if request.hold {
			// A requester that has given up may already have sent its release, and nothing else would end this hold.
			requesterIsWaiting := request.ctx.Err() == nil
			c.held = requesterIsWaiting
		}

		request.answer <- deltaEnd{revision: reached, taken: c.lastCut.Taken}
	}

	c.pendingRequests = stillPending
}

// drainWatch receives the events that are still on their way when the session ends.
func (c *collector) drainWatch(ctx context.Context) {
	current, _ := c.checkRole(ctx)

	// An etcd that is stopping does not report its revision, but may still have events to deliver.
	revisionIsKnown := current.revision > 0

	wait := drainWaitIfUnknown
	if revisionIsKnown {
		wait = drainWait
	}

	for {
		caughtUp := c.lastRevision >= current.revision && !c.midRevision
		if revisionIsKnown && caughtUp {
			return
		}

		select {
		case response := <-c.responses:
			if err := c.receive(ctx, response); err != nil {
				return
			}
		case <-time.After(wait):
			return
		}
	}
}

// uploadRemaining uploads the session's last deltas, in order. It leaves out a delta that ends in the middle of a
// revision, and uploads nothing if there is no base. The next session reads those changes from etcd again.
func (c *collector) uploadRemaining(ctx context.Context) error {
	if c.uploading {
		if err := <-c.uploadResult; err != nil {
			return err
		}

		c.dropFirstQueued()
	}

	if !c.hasBase() {
		return nil
	}

	if !c.midRevision {
		if err := c.cut(); err != nil {
			return err
		}
	}

	for len(c.queue) > 0 {
		if err := c.storeDelta(ctx, c.queue[0]); err != nil {
			return err
		}

		c.dropFirstQueued()
	}

	return nil
}

// uploadRemainingAndFail saves what was collected before a failure. It returns the cause, and any error of the upload.
func (c *collector) uploadRemainingAndFail(ctx context.Context, cause error) error {
	uploadErr := c.uploadRemaining(ctx)

	return errors.Join(cause, uploadErr)
}

func (c *collector) dropFirstQueued() {
	c.queue[0].discard()
	c.queue = c.queue[1:]
}

func (c *collector) discardAll() {
	c.open.discard()

	for len(c.queue) > 0 {
		c.dropFirstQueued()
	}
}
