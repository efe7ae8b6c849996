package component

import "github.com/prometheus/client_golang/prometheus"

// Gauge is a metric that each resource has one value of.
type Gauge[R Resource, S any] struct {
	Name, Help string
	// Value is given the resource with its new status. It returns false while there is none.
	Value func(R, S) (float64, bool)
}

func (r *Reconciler[R, S]) addGauges() {
	for _, gauge := range r.definition.Gauges {
		r.metrics.own = append(r.metrics.own, perResource(r.gvk.Kind, gauge.Name, gauge.Help))
	}
}

func (r *Reconciler[R, S]) updateGauges(resource R, state S) {
	for i, gauge := range r.definition.Gauges {
		value, known := gauge.Value(resource, state)
		setOrDelete(r.metrics.own[i], resource, value, known)
	}
}

func perResource(kind, name, help string) *prometheus.GaugeVec {
	options := prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"kind": kind}}

	return prometheus.NewGaugeVec(options, []string{"namespace", "name"})
}

func setOrDelete(gauge *prometheus.GaugeVec, resource Resource, value float64, known bool) {
	if known {
		gauge.WithLabelValues(resource.GetNamespace(), resource.GetName()).Set(value)
	} else {
		gauge.DeleteLabelValues(resource.GetNamespace(), resource.GetName())
	}
}

// QuotaUse returns the gauge for a kind that has a quota. A quota of 0 means none, and then the gauge has no value.
func QuotaUse[R Resource, S any](read func(R, S) (used, quota float64)) Gauge[R, S] {
	return Gauge[R, S]{
		Name: "quartet_quota_use_ratio",
		Help: "How much of its quota is used, from 0 to 1 and beyond.",
		Value: func(resource R, state S) (float64, bool) {
			used, quota := read(resource, state)
			return used / quota, quota > 0
		},
	}
}
