package restore

import (
	"bytes"
	"context"
	"io"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// These limit the memory that prefetching takes.
const (
	maxPrefetchedFiles = 8
	maxPrefetchedSize  = 1 << 20
)

// prefetcher is a Bucket that downloads the next few small files before they are opened. One day has thousands
// of deltas, and a round trip for each in turn would take longer than the rest of the restore.
type prefetcher struct {
	store.Bucket

	// ctx is the context of the downloads.
	ctx       context.Context
	cancel    context.CancelFunc
	downloads sync.WaitGroup

	// queue has the files whose download has not started.
	queue []format.File
	// started has a channel for each download, by key. It delivers the content, or nil if there is none.
	started map[string]chan []byte
}

// startPrefetcher expects the files to be opened in the given order, by one goroutine. The caller must call stop.
func startPrefetcher(ctx context.Context, bucket store.Bucket, files []format.File) *prefetcher {
	ctx, cancel := context.WithCancel(ctx)

	return &prefetcher{
		Bucket:  bucket,
		ctx:     ctx,
		cancel:  cancel,
		queue:   files,
		started: map[string]chan []byte{},
	}
}

// stop cancels the downloads, and waits for them to end.
func (p *prefetcher) stop() {
	p.cancel()
	p.downloads.Wait()
}

func (p *prefetcher) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	p.startDownloads()

	result, isStarted := p.started[key]
	if !isStarted {
		return p.Bucket.Open(ctx, key)
	}

	delete(p.started, key)

	content := <-result
	if content == nil {
		return p.Bucket.Open(ctx, key)
	}

	return io.NopCloser(bytes.NewReader(content)), nil
}

func (p *prefetcher) startDownloads() {
	for len(p.queue) > 0 && len(p.started) < maxPrefetchedFiles {
		file := p.queue[0]
		p.queue = p.queue[1:]

		result := make(chan []byte, 1)
		p.started[file.Key()] = result

		p.downloads.Go(func() {
			result <- p.download(file)
		})
	}
}

// download returns a file's content, or nil if the file is large or anything goes wrong. Open then reads the
// file in the usual way, which reports any error.
func (p *prefetcher) download(file format.File) []byte {
	if file.Size > maxPrefetchedSize {
		return nil
	}

	body, err := p.Bucket.Open(p.ctx, file.Key())
	if err != nil {
		return nil
	}
	defer body.Close()

	// One more byte is read, to notice a file that is longer than the listing said.
	content, err := io.ReadAll(io.LimitReader(body, file.Size+1))
	if err != nil || int64(len(content)) != file.Size {
		return nil
	}

	return content
}
