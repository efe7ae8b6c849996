package sidecar

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// These errors end a session. The next session watches from etcd's present revision, and takes a full snapshot. After
// errBacklogTooLong, it first tries to read the missing revisions from a copy of the database (catchup.go).
var (
	errCompacted      = errors.New("etcd has compacted the revisions that the store lacks")
	errBacklogTooLong = errors.New("the store lacks too many revisions to read them with a watch")
)

const (
	// A watch that is up to date gets one message for each write. A watch that is behind gets up to a thousand writes
	// in one message, which costs etcd much less. So when busyEvents or more arrive within one batchPeriod, the watch
	// closes, and reopens after another batchPeriod.
	batchPeriod = 150 * time.Millisecond
	busyEvents  = 100

	// maxBacklog is how many revisions a watch may be behind. For each message to such a watch, etcd reads the whole
	// backlog, and blocks all writes while it does.
	maxBacklog = 20_000

	// maxMessageSize is the size above which etcd must split a message into fragments. etcd's work for that grows with
	// the square of the number of events, so fragments are not used for more deletions than maxFragmentedDeletes.
	maxMessageSize       = 32 << 20
	maxFragmentedDeletes = 20_000

	// maxDeliveryWait is how long a watch stays open while the collector does not take its messages.
	maxDeliveryWait = time.Second
)

// watcher opens one watch after another, with no gap between their revisions.
type watcher struct {
	etcd      etcdClient
	responses chan<- *etcdserverpb.WatchResponse
	// nextRevision is the first revision that has not been received completely.
	nextRevision int64
	// useFragments is true if the next watch lets etcd split large messages.
	useFragments bool
}

// watchFrom sends every change from firstRevision on to responses. It returns only with an error.
func (c etcdClient) watchFrom(
	ctx context.Context, firstRevision int64, responses chan<- *etcdserverpb.WatchResponse,
) error {
	w := &watcher{etcd: c, responses: responses, nextRevision: firstRevision}

	for {
		err := w.watchOnce(ctx)
		w.useFragments = false

		switch {
		case status.Code(err) == codes.ResourceExhausted:
			// A message was larger than maxMessageSize.
			if !w.fragmentsAreAffordable(ctx, firstRevision) {
				return errBacklogTooLong
			}

			w.useFragments = true
		case errors.Is(err, errCompacted), errors.Is(err, errBacklogTooLong):
			return err
		case err != nil:
			return fmt.Errorf("watching etcd: %w", err)
		}

		if !sleep(ctx, batchPeriod) {
			return ctx.Err()
		}
	}
}

// fragmentsAreAffordable reports whether an oversized message is due to a few large values, and not to very many
// events. If it cannot tell, the answer is no.
func (w *watcher) fragmentsAreAffordable(ctx context.Context, firstRevision int64) bool {
	// If nothing has arrived yet, the message is the backlog from before the session, which may be of any size.
	if w.nextRevision == firstRevision {
		return false
	}

	keysBefore, err := w.etcd.countKeys(ctx, w.nextRevision-1)
	if err != nil {
		return false
	}

	keysNow, err := w.etcd.countKeys(ctx, currentRevision)
	if err != nil {
		return false
	}

	return keysBefore-keysNow <= maxFragmentedDeletes
}

// watchOnce runs one watch. It returns nil only at the end of a revision, where the next watch can continue.
func (w *watcher) watchOnce(ctx context.Context) error {
	etcdRevision, err := w.etcd.revision(ctx)
	if err != nil {
		return err
	}

	if etcdRevision-w.nextRevision >= maxBacklog {
		return errBacklogTooLong
	}

	watchCtx, closeWatch := context.WithCancel(ctx)
	defer closeWatch()

	stream, err := w.openStream(watchCtx)
	if err != nil {
		return err
	}

	rate := eventRate{since: time.Now()}

	for {
		response, err := receiveResponse(stream)
		if err != nil {
			return err
		}

		closed, err := w.deliver(ctx, response, closeWatch)
		if err != nil {
			return err
		}

		if closed {
			return nil
		}

		if !endsRevision(response) {
			continue
		}

		rate.add(len(response.GetEvents()))

		lastReceived := w.nextRevision - 1
		backlog := response.GetHeader().GetRevision() - lastReceived
		if backlog > maxBacklog {
			return errBacklogTooLong
		}

		// Once the watch is up to date, it closes if etcd is busy. It also closes in order to stop using fragments.
		upToDate := backlog <= 0
		shouldReopen := rate.isBusy() || w.useFragments
		if upToDate && shouldReopen {
			return nil
		}
	}
}

// openStream starts a watch on all keys.
func (w *watcher) openStream(ctx context.Context) (etcdserverpb.Watch_WatchClient, error) {
	stream, err := etcdserverpb.NewWatchClient(w.etcd).Watch(ctx, grpc.MaxCallRecvMsgSize(maxMessageSize))
	if err != nil {
		return nil, err
	}

	allKeys := &etcdserverpb.WatchCreateRequest{
		Key:           []byte{0},
		RangeEnd:      []byte{0},
		StartRevision: w.nextRevision,
		Fragment:      w.useFragments,
	}
	request := &etcdserverpb.WatchRequest{
		RequestUnion: &etcdserverpb.WatchRequest_CreateRequest{CreateRequest: allKeys},
	}

	if err := stream.Send(request); err != nil {
		return nil, err
	}

	return stream, nil
}

func receiveResponse(stream etcdserverpb.Watch_WatchClient) (*etcdserverpb.WatchResponse, error) {
	response, err := stream.Recv()

	switch {
	case err != nil:
		return nil, err
	case response.GetCompactRevision() != 0:
		return nil, errCompacted
	case response.GetCanceled():
		return nil, errors.New(response.GetCancelReason())
	default:
		return response, nil
	}
}

// endsRevision reports whether a response has events, and no further fragment of it follows.
func endsRevision(response *etcdserverpb.WatchResponse) bool {
	return len(response.GetEvents()) > 0 && !response.GetFragment()
}

// deliver advances nextRevision, and waits until the collector has taken the response. It reports whether it closed
// the watch in the meantime.
//
// If the collector is slow, an open watch would make etcd build up a backlog of unknown length. So the watch is closed,
// but only at the end of a revision, because no watch can start in the middle of one. The response is still delivered.
func (w *watcher) deliver(ctx context.Context, response *etcdserverpb.WatchResponse, closeWatch func()) (bool, error) {
	var waitedTooLong <-chan time.Time

	if endsRevision(response) {
		events := response.GetEvents()
		lastEvent := events[len(events)-1]

		w.nextRevision = lastEvent.GetKv().GetModRevision() + 1
		waitedTooLong = time.After(maxDeliveryWait)
	}

	closed := false

	for {
		select {
		case w.responses <- response:
			return closed, nil
		case <-waitedTooLong:
			closeWatch()
			closed = true
		case <-ctx.Done():
			return closed, ctx.Err()
		}
	}
}

// eventRate counts the events of the present batchPeriod.
type eventRate struct {
	since time.Time
	count int
}

func (r *eventRate) add(events int) {
	if time.Since(r.since) > batchPeriod {
		r.since = time.Now()
		r.count = 0
	}

	r.count += events
}

func (r *eventRate) isBusy() bool {
	return r.count >= busyEvents
}
