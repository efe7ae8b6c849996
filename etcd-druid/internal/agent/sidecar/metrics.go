package sidecar

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

type metrics struct {
	registry        *prometheus.Registry
	latestTimestamp *prometheus.GaugeVec
	latestRevision  *prometheus.GaugeVec
	failures        *prometheus.CounterVec
}

// newMetrics uses the metric names of Gardener's sidecar, so that existing dashboards and alerts keep working.
func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	factory := promauto.With(registry)
	labels := []string{"kind"}

	return &metrics{
		registry: registry,
		latestTimestamp: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "etcdbr_snapshot_latest_timestamp",
			Help: "When this member last stored a snapshot, in Unix seconds.",
		}, labels),
		latestRevision: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "etcdbr_snapshot_latest_revision",
			Help: "The revision that this member's last snapshot reaches.",
		}, labels),
		failures: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "etcdbr_snapshot_failures_total",
			Help: "Uploads that failed, or did not read back whole.",
		}, labels),
	}
}

func (m *metrics) recordStored(name format.Name) {
	kind := string(name.Kind)

	m.latestTimestamp.WithLabelValues(kind).Set(float64(name.Taken.Unix()))
	m.latestRevision.WithLabelValues(kind).Set(float64(name.Last))
}

func (m *metrics) recordFailure(kind format.Kind) {
	m.failures.WithLabelValues(string(kind)).Inc()
}
