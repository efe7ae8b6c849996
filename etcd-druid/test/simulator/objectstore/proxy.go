package objectstore

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands between a client and a store, and has one fault at a time.
type Proxy struct {
	URL string

	server *httptest.Server
	next   http.Handler

	mu       sync.Mutex
	fault    Fault
	healed   chan struct{}
	requests []string
}

// Fault handles a request, which it may hand on to the store.
type Fault func(w http.ResponseWriter, r *http.Request, store http.Handler)

func newProxy(t testing.TB, next http.Handler) *Proxy {
	p := &Proxy{next: next, healed: make(chan struct{})}
	p.server = httptest.NewServer(p)
	p.URL = p.server.URL
	t.Cleanup(func() {
		p.Heal()
		p.server.CloseClientConnections()
		p.server.Close()
	})

	return p
}

// forwardTo keeps the Host header, which requests are signed for.
func forwardTo(address string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: address})
			r.Out.Host = r.In.Host
		},
		Transport:     &http.Transport{DisableCompression: true, DisableKeepAlives: true},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
		ErrorHandler:  func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	fault := p.fault
	p.requests = append(p.requests, r.Method+" "+r.URL.RequestURI())
	p.mu.Unlock()

	if fault == nil {
		p.next.ServeHTTP(w, r)
	} else {
		fault(w, r, p.next)
	}
}

// Requests are those so far, each as "METHOD /path?query".
func (p *Proxy) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()

	return slices.Clone(p.requests)
}

// Set replaces the fault, and drops the requests that hang.
func (p *Proxy) Set(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()

	close(p.healed)
	p.fault = fault
	p.healed = make(chan struct{})
}

// Heal removes the fault.
func (p *Proxy) Heal() { p.Set(nil) }

// Refuse drops every connection, those in use included.
func (p *Proxy) Refuse() {
	p.Set(func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
	p.server.CloseClientConnections()
}

// Hang accepts requests, and neither reads nor answers them.
func (p *Proxy) Hang() {
	p.Heal()
	p.mu.Lock()
	defer p.mu.Unlock()

	healed := p.healed
	p.fault = func(http.ResponseWriter, *http.Request, http.Handler) {
		<-healed
		panic(http.ErrAbortHandler)
	}
}

// CutUploads lets so many bytes of PUT requests reach the store in all, and breaks off any that has more.
func (p *Proxy) CutUploads(after int64) {
	var left atomic.Int64
	left.Store(after)

	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if IsUpload(r) {
			r.Body = cutBody{r.Body, &left}
		}

		store.ServeHTTP(w, r)
	})
}

// CutDownloads breaks off each answer that is longer than so many bytes.
func (p *Proxy) CutDownloads(after int64) {
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		store.ServeHTTP(&cutAnswer{ResponseWriter: w, left: after}, r)
	})
}

var errCut = errors.New("cut off")

type cutBody struct {
	io.ReadCloser
	left *atomic.Int64
}

func (b cutBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if over := -b.left.Add(-int64(n)); over > 0 && n > 0 {
		return max(0, n-int(over)), errCut
	}

	return n, err
}

type cutAnswer struct {
	http.ResponseWriter
	left int64
}

func (a *cutAnswer) Write(p []byte) (int, error) {
	if int64(len(p)) <= a.left {
		a.left -= int64(len(p))
		return a.ResponseWriter.Write(p)
	}

	n, _ := a.ResponseWriter.Write(p[:a.left])
	_ = http.NewResponseController(a.ResponseWriter).Flush()

	return n, errCut
}

// IsUpload reports whether a request carries an object's content, at any provider.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPut || r.URL.Query().Get("uploadType") == "multipart"
}
