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

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

type metrics struct {
	registry       *prometheus.Registry
	time, revision *prometheus.GaugeVec
	failures       *prometheus.CounterVec
}

// newMetrics keeps the names that dashboards and alerts for Gardener's sidecar use.
func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	kind := []string{"kind"}
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)

	return &metrics{
		registry: registry,
		time: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "etcdbr_snapshot_latest_timestamp",
			Help: "When this member last stored a snapshot, in Unix seconds.",
		}, kind),
		revision: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "etcdbr_snapshot_latest_revision",
			Help: "The revision that this member's last snapshot reaches.",
		}, kind),
		failures: with.NewCounterVec(prometheus.CounterOpts{
			Name: "etcdbr_snapshot_failures_total",
			Help: "Uploads that failed, or did not read back whole.",
		}, kind),
	}
}

func (m *metrics) stored(name format.Name) {
	m.time.WithLabelValues(string(name.Kind)).Set(float64(name.Taken.Unix()))
	m.revision.WithLabelValues(string(name.Kind)).Set(float64(name.Last))
}

// serve only tells. Snapshots are asked for with a task, which takes a right in the API server.
func (k *keeper) serve(ctx context.Context) {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(k.metrics.registry, promhttp.HandlerOpts{}))

	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if report := k.board.read().summary(); report.Problem != "" {
			http.Error(w, report.Problem, http.StatusServiceUnavailable)
		}
	})

	if k.config.Profiling {
		mux.HandleFunc("GET /debug/pprof/", pprof.Index)
		mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	}

	web := &http.Server{
		Addr:              net.JoinHostPort(k.ListenAddress, strconv.Itoa(int(k.config.Port))),
		Handler:           mux,
		ReadHeaderTimeout: 10 * time.Second,
	}

	context.AfterFunc(ctx, func() { _ = web.Close() })

	listen := web.ListenAndServe
	if k.config.CertFile != "" {
		web.TLSConfig = &tls.Config{
			MinVersion: tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
				pair, err := tls.LoadX509KeyPair(k.config.CertFile, k.config.KeyFile)
				return &pair, err
			},
		}

		listen = func() error { return web.ListenAndServeTLS("", "") }
	}

	for err := listen(); !errors.Is(err, http.ErrServerClosed) && pause(ctx, longestRetry, nil); err = listen() {
		k.Log.Error("cannot serve metrics", "error", err)
	}
}
