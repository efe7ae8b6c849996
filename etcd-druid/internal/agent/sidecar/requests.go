package sidecar

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const requestPollPeriod = 200 * time.Millisecond

var errNoSession = errors.New("the member is not the leader, or has not started its backups yet")

// answerRequests reads the operator's request, and keeps one worker running for each of its parts.
func (sc *sidecar) answerRequests(ctx context.Context) {
	snapshots := requestWorker[member.Snapshot]{answer: sc.answerSnapshot}
	fetches := requestWorker[member.Fetch]{answer: sc.answerFetch}
	claims := requestWorker[member.Claim]{answer: sc.answerClaim}

	for {
		// The status gets the request before the workers do, so that a sweep knows of a fetch before that begins.
		request := sc.readRequest()
		if request != sc.status.get().request {
			sc.status.update(func(status *backupStatus) { status.request = request })
		}

		snapshots.follow(ctx, request.Snapshot)
		fetches.follow(ctx, request.Fetch)
		claims.follow(ctx, request.Claim)

		if !sleep(ctx, requestPollPeriod) {
			break
		}
	}

	snapshots.stop()
	fetches.stop()
	claims.stop()
}

// readRequest returns the empty request if the file is missing or malformed.
func (sc *sidecar) readRequest() member.BackupRequest {
	text, err := os.ReadFile(filepath.Join(sc.OrderDir, member.BackupRequestFile))
	if err != nil {
		return member.BackupRequest{}
	}

	var request member.BackupRequest
	if err := json.Unmarshal(text, &request); err != nil {
		return member.BackupRequest{}
	}

	return request
}

// requestWorker runs answer in a goroutine, once for each new value of one part of the request. It does so for the
// zero value too, which lets answer clean up after a request that has been withdrawn.
type requestWorker[T comparable] struct {
	answer func(context.Context, T)

	// These fields describe the last goroutine. done is nil until the first has been started.
	request T
	cancel  context.CancelFunc
	done    chan struct{}
}

// follow replaces the goroutine if the request has changed.
func (w *requestWorker[T]) follow(ctx context.Context, request T) {
	started := w.done != nil
	if started && request == w.request {
		return
	}

	w.stop()

	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})

	w.request = request
	w.cancel = cancel
	w.done = done

	go func() {
		defer close(done)

		w.answer(ctx, request)
	}()
}

// stop cancels the goroutine and waits for it. Because it waits, an old request can never overwrite the answer or the
// files of a newer one.
func (w *requestWorker[T]) stop() {
	if w.done == nil {
		return
	}

	w.cancel()
	<-w.done
}
