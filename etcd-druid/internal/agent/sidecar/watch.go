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

var (
	errCompacted = errors.New("etcd has compacted the revisions that the store lacks")
	errBehind    = errors.New("the store lacks more than a watch should ask of etcd")
)

const (
	// etcd sends a watch that is up to date one message for each write, and one that is behind a thousand
	// writes in one. So above busyEvents in a burstPause, the watch lets itself fall behind.
	burstPause = 150 * time.Millisecond
	busyEvents = 100

	// For each of those messages, etcd reads the watch's whole backlog while it holds up all writes.
	longestBacklog = 20_000

	// A larger message has to come in fragments. etcd's work to make those grows with the square of the events
	// in each, so they are no way to receive more than mostFragmentedDeletes.
	largestMessage        = 32 << 20
	mostFragmentedDeletes = 20_000

	// longestWait is how long a watch stays open while nobody takes its messages.
	longestWait = time.Second
)

// stream is one watch after another, with no gap between them.
type stream struct {
	client
	responses chan<- *etcdserverpb.WatchResponse
	next      int64
	fragments bool
}

// watch passes on every change from a revision on, until it fails.
func (c client) watch(ctx context.Context, from int64, responses chan<- *etcdserverpb.WatchResponse) error {
	s := &stream{client: c, responses: responses, next: from}

	for {
		err := s.watchOnce(ctx)
		s.fragments = false

		if status.Code(err) == codes.ResourceExhausted {
			err = s.allowFragments(ctx, from)
		}

		if errors.Is(err, errCompacted) || errors.Is(err, errBehind) {
			return err
		}

		if err != nil {
			return fmt.Errorf("watching etcd: %w", err)
		}

		if !pause(ctx, burstPause, nil) {
			return ctx.Err()
		}
	}
}

// allowFragments is for large values. A backlog from before the watch may be of any size, so it is not.
func (s *stream) allowFragments(ctx context.Context, from int64) error {
	before, beforeErr := s.countKeys(ctx, s.next-1)
	now, nowErr := s.countKeys(ctx, 0)
	if s.next == from || errors.Join(beforeErr, nowErr) != nil || before-now > mostFragmentedDeletes {
		return errBehind
	}

	s.fragments = true

	return nil
}

// watchOnce returns nil where the next watch should go on: at the end of a revision.
func (s *stream) watchOnce(ctx context.Context) error {
	current, err := s.revision(ctx)
	if err != nil {
		return err
	}
	if current-s.next >= longestBacklog {
		return errBehind
	}

	watching, hangUp := context.WithCancel(ctx)
	defer hangUp()

	messages, err := s.open(watching)
	if err != nil {
		return err
	}

	since := time.Now()
	count := 0
	for {
		response, err := receive(messages)
		if err != nil {
			return err
		}

		if stopped, err := s.deliver(ctx, response, hangUp); stopped || err != nil {
			return err
		}

		events := response.GetEvents()
		if len(events) == 0 || response.GetFragment() {
			continue
		}

		if time.Since(since) > burstPause {
			since = time.Now()
			count = 0
		}

		count += len(events)

		backlog := response.GetHeader().GetRevision() - (s.next - 1)
		if backlog > longestBacklog {
			return errBehind
		}

		if backlog <= 0 && (count >= busyEvents || s.fragments) {
			return nil
		}
	}
}

func (s *stream) open(ctx context.Context) (etcdserverpb.Watch_WatchClient, error) {
	messages, err := etcdserverpb.NewWatchClient(s.client).Watch(ctx, grpc.MaxCallRecvMsgSize(largestMessage))
	if err != nil {
		return nil, err
	}

	everything := &etcdserverpb.WatchCreateRequest{
		Key:           []byte{0},
		RangeEnd:      []byte{0},
		StartRevision: s.next,
		Fragment:      s.fragments,
	}

	return messages, messages.Send(&etcdserverpb.WatchRequest{
		RequestUnion: &etcdserverpb.WatchRequest_CreateRequest{CreateRequest: everything},
	})
}

func receive(messages etcdserverpb.Watch_WatchClient) (*etcdserverpb.WatchResponse, error) {
	response, err := messages.Recv()
	switch {
	case err != nil:
		return nil, err
	case response.GetCompactRevision() != 0:
		return nil, errCompacted
	case response.GetCanceled():
		return nil, errors.New(response.GetCancelReason())
	}

	return response, nil
}

// deliver hangs up rather than let etcd gather a backlog of unknown length for this watch.
func (s *stream) deliver(
	ctx context.Context, response *etcdserverpb.WatchResponse, hangUp func(),
) (stopped bool, err error) {
	var impatient <-chan time.Time
	if events := response.GetEvents(); len(events) > 0 && !response.GetFragment() {
		s.next = events[len(events)-1].GetKv().GetModRevision() + 1
		impatient = time.After(longestWait)
	}

	for {
		select {
		case s.responses <- response:
			return stopped, nil
		case <-impatient:
			hangUp()
			stopped = true
		case <-ctx.Done():
			return stopped, ctx.Err()
		}
	}
}
