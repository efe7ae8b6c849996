package sidecar

import (
	"context"
	"fmt"
	"time"
)

// To cut a delta is to end it, so that it can be uploaded. Only the collector's goroutine does that. The functions in
// this file let other goroutines ask it for a cut.

// cutRequest asks the collector for a delta that ends at a revision or later.
type cutRequest struct {
	// ctx is the requester's context. It tells the collector whether the requester is still waiting.
	ctx      context.Context
	revision int64
	// A request with hold is answered as soon as the delta is cut, and no further delta is cut until releaseHold. Any
	// other request is answered when the delta is in the store.
	hold bool
	// answer has a buffer of one, so that the collector never blocks on a requester that has given up.
	answer chan deltaEnd
}

// deltaEnd says where a delta ends, and when it was cut.
type deltaEnd struct {
	revision int64
	taken    time.Time
}

// awaitDeltaStored returns when the store has a delta that reaches the revision.
func (s *session) awaitDeltaStored(ctx context.Context, revision int64) (deltaEnd, error) {
	return s.requestCut(ctx, cutRequest{revision: revision})
}

// cutAndHold cuts a delta that reaches the revision, and prevents further cuts. The caller must call releaseHold, even
// after an error.
func (s *session) cutAndHold(ctx context.Context, revision int64) (deltaEnd, error) {
	return s.requestCut(ctx, cutRequest{revision: revision, hold: true})
}

func (s *session) requestCut(ctx context.Context, request cutRequest) (deltaEnd, error) {
	if !s.takesDeltas() {
		return deltaEnd{revision: request.revision}, nil
	}

	request.ctx = ctx
	request.answer = make(chan deltaEnd, 1)

	select {
	case s.cutRequests <- request:
	case <-ctx.Done():
		return deltaEnd{}, fmt.Errorf("waiting for a delta: %w", context.Cause(ctx))
	}

	select {
	case end := <-request.answer:
		return end, nil
	case <-ctx.Done():
		return deltaEnd{}, fmt.Errorf("waiting for a delta: %w", context.Cause(ctx))
	}
}

// releaseHold allows cuts again. The next delta ends at earliestCut or later.
func (s *session) releaseHold(earliestCut int64) {
	if !s.takesDeltas() {
		return
	}

	// This does not wait on the requester's context: a hold must be released even if that has ended.
	select {
	case s.holdReleases <- earliestCut:
	case <-s.lifetime.Done():
	}
}

// flush waits until the store holds every write that etcd has acknowledged, and returns the store's last revision.
func (s *session) flush(ctx context.Context) (int64, error) {
	revision, err := s.etcd.revision(ctx)
	if err != nil {
		return 0, err
	}

	end, err := s.awaitDeltaStored(ctx, revision)
	if err != nil {
		return 0, err
	}

	// The session only remembers what it has uploaded. The audit checks that the store still has it.
	if _, err := s.audit(ctx); err != nil {
		return 0, err
	}

	if err := s.sendHeartbeat(ctx); err != nil {
		return 0, err
	}

	return end.revision, nil
}
