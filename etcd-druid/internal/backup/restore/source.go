package restore

import (
	"bytes"
	"context"
	"io"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// meter reports the bytes that are read through it.
type meter struct {
	store.Bucket
	progress    Progress
	done, total int64
}

func (m *meter) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := m.Bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}

	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(body, m), body}, nil
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	if m.progress != nil {
		m.progress(min(m.done, m.total), m.total)
	}

	return len(p), nil
}

func (m *meter) finish() {
	if m.progress != nil && m.done < m.total {
		m.progress(m.total, m.total)
	}
}

const (
	filesAhead = 8
	smallFile  = 1 << 20
)

// prefetcher downloads the next few small files early. A day's chain has thousands of them, and a
// round trip for each in turn would take longer than all the rest.
type prefetcher struct {
	store.Bucket
	ctx       context.Context
	downloads sync.WaitGroup
	waiting   []format.File
	// started delivers a file's content, or nothing if the download failed.
	started map[string]chan []byte
}

// prefetch expects the files to be opened in order, by one goroutine.
func prefetch(ctx context.Context, bucket store.Bucket, files []format.File) (_ store.Bucket, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	p := &prefetcher{Bucket: bucket, ctx: ctx, waiting: files, started: map[string]chan []byte{}}

	return p, func() {
		cancel()
		p.downloads.Wait()
	}
}

func (p *prefetcher) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	for ; len(p.waiting) > 0 && len(p.started) < filesAhead; p.waiting = p.waiting[1:] {
		file := p.waiting[0]
		delivery := make(chan []byte, 1)
		p.started[file.Key()] = delivery
		p.downloads.Go(func() { delivery <- p.download(file) })
	}

	if delivery, ok := p.started[key]; ok {
		delete(p.started, key)

		if content := <-delivery; content != nil {
			return io.NopCloser(bytes.NewReader(content)), nil
		}
	}

	return p.Bucket.Open(ctx, key)
}

// download leaves any trouble to the ordinary read that follows, which reports it.
func (p *prefetcher) download(file format.File) []byte {
	if file.Size > smallFile {
		return nil
	}

	body, err := p.Bucket.Open(p.ctx, file.Key())
	if err != nil {
		return nil
	}
	defer body.Close()

	content, err := io.ReadAll(io.LimitReader(body, file.Size+1))
	if err != nil || int64(len(content)) != file.Size {
		return nil
	}

	return content
}
