package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

var errStalled = unreachable("the store has stopped answering")

// watchedTransport ends a request once no byte has moved for a while. A deadline for the whole request
// would have to be too short for a large snapshot, or too long for an outage.
type watchedTransport struct {
	*http.Transport
	patience time.Duration
}

func newTransport(settings store.Settings, patience time.Duration) *watchedTransport {
	transport := &watchedTransport{patience: patience, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		// With a TLS configuration of its own, it speaks only HTTP/1.1, where ending a request drops its dead connection.
		TLSClientConfig:       &tls.Config{InsecureSkipVerify: settings.InsecureSkipVerify},
		DisableCompression:    true,
		MaxIdleConnsPerHost:   8,
		IdleConnTimeout:       time.Minute,
		ExpectContinueTimeout: time.Second,
	}}

	transport.trust(settings.TrustedCA)

	return transport
}

// trust adds to the system's authorities, which a provider's token service still needs.
func (t *watchedTransport) trust(pem []byte) {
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

// client follows no redirect, which would take a signed request elsewhere.
func (t *watchedTransport) client() *http.Client {
	return &http.Client{
		Transport:     t,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (t *watchedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	stall := func() { cancel(errStalled) }
	sending := time.AfterFunc(t.patience, stall)
	request = request.WithContext(ctx)
	answered := make(chan struct{})
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = sentBody{request.Body, func() {
			select {
			case <-answered:
			default:
				sending.Reset(t.patience)
			}
		}}

		request.GetBody = nil
	}

	response, err := t.Transport.RoundTrip(request)
	close(answered)
	sending.Stop()

	if err != nil {
		err = orStalled(ctx, err)
		cancel(nil)

		return nil, err
	}

	receiving := time.AfterFunc(t.patience, stall)
	receiving.Stop()

	response.Body = &receivedBody{
		ReadCloser: response.Body,
		ctx:        ctx,
		cancel:     cancel,
		watchdog:   receiving,
		patience:   t.patience,
	}

	return response, nil
}

func orStalled(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errStalled) {
		return errStalled
	}

	return err
}

type sentBody struct {
	io.ReadCloser
	moved func()
}

func (b sentBody) Read(p []byte) (int, error) {
	defer b.moved()

	return b.ReadCloser.Read(p)
}

// receivedBody counts only the time spent in Read, because a reader that pauses is no fault of the store.
type receivedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
	patience time.Duration
}

func (b *receivedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(b.patience)
	n, err := b.ReadCloser.Read(p)
	b.watchdog.Stop()

	if err != nil && err != io.EOF { //nolint:errorlint // io.Reader's end is never wrapped.
		err = orStalled(b.ctx, err)
	}

	return n, err
}

func (b *receivedBody) Close() error {
	defer b.cancel(nil)

	return b.ReadCloser.Close()
}

// hasNoSubdomains is true of an endpoint where a bucket or an account can hardly be part of the host's name.
func hasNoSubdomains(endpoint string) bool {
	parsed, err := url.Parse(endpoint)
	if err != nil || endpoint == "" {
		return false
	}

	host := strings.TrimSuffix(parsed.Hostname(), ".")

	return net.ParseIP(host) != nil || !strings.Contains(host, ".") || parsed.Port() != "" && parsed.Port() != "443" ||
		strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".local")
}
