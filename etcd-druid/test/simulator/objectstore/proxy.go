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

// Proxy is an HTTP proxy between a client and a store. It records the requests, and injects one fault at a time.
type Proxy struct {
	URL string

	server *httptest.Server
	store  http.Handler

	// mu guards the fields below it.
	mu    sync.Mutex
	fault Fault
	// faultEnded is closed when the current fault is replaced.
	faultEnded chan struct{}
	requests   []string
}

// Fault handles a request in place of the store. It may pass the request on to the store.
type Fault func(w http.ResponseWriter, r *http.Request, store http.Handler)

func newProxy(t testing.TB, store http.Handler) *Proxy {
	proxy := &Proxy{store: store, faultEnded: make(chan struct{})}
	proxy.server = httptest.NewServer(proxy)
	proxy.URL = proxy.server.URL

	t.Cleanup(func() {
		// Close waits for requests to end, so those that hang must be released first.
		proxy.Heal()
		proxy.server.CloseClientConnections()
		proxy.server.Close()
	})

	return proxy
}

// forwardTo returns a handler that passes requests on to a server.
func forwardTo(address string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: address})

			// The Host header is part of a request's signature.
			r.Out.Host = r.In.Host
		},
		Transport:     &http.Transport{DisableCompression: true, DisableKeepAlives: true},
		FlushInterval: -1, // Flush after every write.
		ErrorLog:      log.New(io.Discard, "", 0),
		ErrorHandler:  func(http.ResponseWriter, *http.Request, error) { dropConnection() },
	}
}

// dropConnection ends the calling handler, and makes net/http close the connection without a response.
func dropConnection() {
	panic(http.ErrAbortHandler)
}

// ServeHTTP records a request, and passes it to the current fault or to the store.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	fault := p.fault
	p.requests = append(p.requests, r.Method+" "+r.URL.RequestURI())
	p.mu.Unlock()

	if fault != nil {
		fault(w, r, p.store)
		return
	}

	p.store.ServeHTTP(w, r)
}

// Requests returns the requests so far, each as "METHOD /path?query".
func (p *Proxy) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()

	return slices.Clone(p.requests)
}

// Set replaces the fault, and drops the requests that hang.
func (p *Proxy) Set(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()

	close(p.faultEnded)

	p.fault = fault
	p.faultEnded = make(chan struct{})
}

// Heal removes the fault.
func (p *Proxy) Heal() {
	p.Set(nil)
}

// Refuse drops every connection, including those that are in use.
func (p *Proxy) Refuse() {
	p.Set(func(http.ResponseWriter, *http.Request, http.Handler) { dropConnection() })
	p.server.CloseClientConnections()
}

// Hang accepts requests, and neither reads nor answers them until the fault is replaced.
func (p *Proxy) Hang() {
	p.Heal()

	p.mu.Lock()
	defer p.mu.Unlock()

	ended := p.faultEnded
	p.fault = func(http.ResponseWriter, *http.Request, http.Handler) {
		<-ended
		dropConnection()
	}
}

// CutUploads lets the given number of bytes reach the store, counted over all uploads. After that, it breaks off
// every upload.
func (p *Proxy) CutUploads(after int64) {
	var remaining atomic.Int64
	remaining.Store(after)

	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if IsUpload(r) {
			r.Body = cutRequestBody{ReadCloser: r.Body, remaining: &remaining}
		}

		store.ServeHTTP(w, r)
	})
}

// CutDownloads breaks off each response after the given number of bytes.
func (p *Proxy) CutDownloads(after int64) {
	p.Set(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		store.ServeHTTP(&cutResponseWriter{ResponseWriter: w, remaining: after}, r)
	})
}

// IsUpload reports whether a request carries an object's content, at any provider.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPut || r.URL.Query().Get("uploadType") == "multipart"
}

var errCut = errors.New("cut off")

type cutRequestBody struct {
	io.ReadCloser
	// remaining is shared by all uploads. It becomes negative once they have exceeded the limit.
	remaining *atomic.Int64
}

func (b cutRequestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)

	remaining := b.remaining.Add(-int64(n))
	if remaining >= 0 || n == 0 {
		return n, err
	}

	excess := int(-remaining)

	return max(0, n-excess), errCut
}

type cutResponseWriter struct {
	http.ResponseWriter
	remaining int64
}

func (w *cutResponseWriter) Write(p []byte) (int, error) {
	if int64(len(p)) <= w.remaining {
		w.remaining -= int64(len(p))
		return w.ResponseWriter.Write(p)
	}

	// The flush makes the client see the start of the response before the connection breaks.
	n, _ := w.ResponseWriter.Write(p[:w.remaining])
	_ = http.NewResponseController(w.ResponseWriter).Flush()

	return n, errCut
}
