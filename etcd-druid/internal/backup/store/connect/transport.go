package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const maxIdleConnections = 8

// watchdogTransport cancels a request once it has sent and received nothing for stallTimeout. A deadline for
// the whole request would be either too short for a large snapshot, or too long to notice an outage.
type watchdogTransport struct {
	*http.Transport
	stallTimeout time.Duration
}

func newTransport(settings store.Settings, stallTimeout time.Duration) *watchdogTransport {
	base := &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		// Setting a TLS configuration also turns HTTP/2 off. That is wanted: with HTTP/1.1, cancelling a request
		// closes its dead connection.
		TLSClientConfig:       &tls.Config{InsecureSkipVerify: settings.InsecureSkipVerify},
		DisableCompression:    true,
		MaxIdleConnsPerHost:   maxIdleConnections,
		IdleConnTimeout:       time.Minute,
		ExpectContinueTimeout: time.Second,
	}

	transport := &watchdogTransport{Transport: base, stallTimeout: stallTimeout}
	transport.trust(settings.TrustedCA)

	return transport
}

// trust adds certificate authorities. The system's are kept, because a provider's token service needs them.
func (t *watchdogTransport) trust(pem []byte) {
	if len(pem) == 0 {
		return
	}

	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}

	pool.AppendCertsFromPEM(pem)
	t.TLSClientConfig.RootCAs = pool
}

// client returns an HTTP client that follows no redirects, because they would send a signed request elsewhere.
func (t *watchdogTransport) client() *http.Client {
	return &http.Client{
		Transport:     t,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (t *watchdogTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	cancelAsStalled := func() { cancel(errStalled) }

	response, err := t.send(request.WithContext(ctx), cancelAsStalled)
	if err != nil {
		err = explainStall(ctx, err)
		cancel(nil)

		return nil, err
	}

	// This timer runs only while the body is being read.
	watchdog := time.AfterFunc(t.stallTimeout, cancelAsStalled)
	watchdog.Stop()

	response.Body = &responseBody{
		ReadCloser:   response.Body,
		ctx:          ctx,
		cancel:       cancel,
		watchdog:     watchdog,
		stallTimeout: t.stallTimeout,
	}

	return response, nil
}

// send sends a request and waits for the response's headers. It calls onStall if that makes no progress. It
// modifies the request, so the caller must pass a copy.
func (t *watchdogTransport) send(request *http.Request, onStall func()) (*http.Response, error) {
	watchdog := time.AfterFunc(t.stallTimeout, onStall)
	answered := make(chan struct{})

	onProgress := func() {
		select {
		case <-answered:
			// The server may answer before the body has been sent. The timer must then stay stopped.
		default:
			watchdog.Reset(t.stallTimeout)
		}
	}

	if request.Body != nil && request.Body != http.NoBody {
		request.Body = requestBody{ReadCloser: request.Body, onProgress: onProgress}

		// A body from GetBody would not report its progress.
		request.GetBody = nil
	}

	response, err := t.Transport.RoundTrip(request)

	close(answered)
	watchdog.Stop()

	return response, err
}

// explainStall returns errStalled if the watchdog cancelled the request, and otherwise err.
func explainStall(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errStalled) {
		return errStalled
	}

	return err
}

// requestBody calls onProgress after each read.
type requestBody struct {
	io.ReadCloser
	onProgress func()
}

func (b requestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.onProgress()

	return n, err
}

// responseBody runs the watchdog only during Read, because a reader that pauses is not the store's fault.
type responseBody struct {
	io.ReadCloser
	ctx          context.Context
	cancel       context.CancelCauseFunc
	watchdog     *time.Timer
	stallTimeout time.Duration
}

func (b *responseBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.stallTimeout)
	n, err := b.ReadCloser.Read(p)
	b.watchdog.Stop()

	if err != nil && err != io.EOF {
		return n, explainStall(b.ctx, err)
	}

	return n, err
}

func (b *responseBody) Close() error {
	defer b.cancel(nil)

	return b.ReadCloser.Close()
}
