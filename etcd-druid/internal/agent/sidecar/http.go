package sidecar

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const readHeaderTimeout = 10 * time.Second

// serveHTTP serves the metrics and the health check until ctx ends. If it cannot listen, it keeps trying, and the
// backups go on.
func (sc *sidecar) serveHTTP(ctx context.Context) {
	server := &http.Server{
		Addr:              net.JoinHostPort(sc.ListenAddress, strconv.Itoa(int(sc.config.Port))),
		Handler:           sc.handler(),
		ReadHeaderTimeout: readHeaderTimeout,
	}

	if sc.config.CertFile != "" {
		server.TLSConfig = &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: sc.loadCertificate}
	}

	context.AfterFunc(ctx, func() { _ = server.Close() })

	for {
		err := sc.listenAndServe(server)
		if errors.Is(err, http.ErrServerClosed) {
			return
		}

		if !sleep(ctx, maxRetryDelay) {
			return
		}

		sc.Log.Error("cannot serve metrics", "error", err)
	}
}

func (sc *sidecar) listenAndServe(server *http.Server) error {
	if sc.config.CertFile == "" {
		return server.ListenAndServe()
	}

	// The certificate comes from the server's TLSConfig.
	return server.ListenAndServeTLS("", "")
}

// loadCertificate reads the files for each handshake, so it picks up a renewed certificate.
func (sc *sidecar) loadCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	certificate, err := tls.LoadX509KeyPair(sc.config.CertFile, sc.config.KeyFile)
	if err != nil {
		return nil, err
	}

	return &certificate, nil
}

// handler has no endpoint that changes anything. A user asks for a snapshot with an EtcdOpsTask, which needs a
// permission in Kubernetes.
func (sc *sidecar) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(sc.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", sc.serveHealth)

	if sc.config.Profiling {
		mux.HandleFunc("GET /debug/pprof/", pprof.Index)
		mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	}

	return mux
}

func (sc *sidecar) serveHealth(w http.ResponseWriter, _ *http.Request) {
	report := sc.status.get().report()
	if report.Problem != "" {
		http.Error(w, report.Problem, http.StatusServiceUnavailable)
	}
}
