package component

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/progress"
)

type metrics struct {
	conditions *prometheus.GaugeVec
	failures   *prometheus.CounterVec
	writes     *prometheus.CounterVec
	stalled    *prometheus.GaugeVec
	// own are the Definition's Gauges, in order.
	own []*prometheus.GaugeVec
}

func newMetrics(kind string) *metrics {
	labels := prometheus.Labels{"kind": kind}
	return &metrics{
		stalled: perResource(kind, "quartet_resource_stalled_since_seconds",
			"Since when a resource has needed a person, in Unix seconds."),
		conditions: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name:        "quartet_resource_condition",
			ConstLabels: labels,
			Help:        "Whether a resource's Ready, Reconciling or Stalled condition is true.",
		}, []string{"namespace", "name", "condition"}),
		failures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name:        "quartet_step_failures_total",
			ConstLabels: labels,
			Help:        "Passes in which a step of the registry failed.",
		}, []string{"step"}),
		writes: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name:        "quartet_object_changes_total",
			ConstLabels: labels,
			Help:        "Objects that were created, updated, expanded or deleted on behalf of a resource.",
		}, []string{"object_kind", "verb"}),
	}
}

// register replaces the metrics of an earlier reconciler for the same kind.
func (m *metrics) register(registry prometheus.Registerer) error {
	var failures []error

	collectors := []prometheus.Collector{m.conditions, m.failures, m.writes, m.stalled}
	for _, gauge := range m.own {
		collectors = append(collectors, gauge)
	}

	for _, collector := range collectors {
		registry.Unregister(collector)
		failures = append(failures, registry.Register(collector))
	}

	return errors.Join(failures...)
}

func (m *metrics) observe(resource Resource, report Report) {
	conditions := progress.Of(resource).Conditions
	for _, condition := range []string{ConditionReady, ConditionReconciling, ConditionStalled} {
		value := 0.0
		if meta.IsStatusConditionTrue(conditions, condition) {
			value = 1
		}

		m.conditions.WithLabelValues(resource.GetNamespace(), resource.GetName(), condition).Set(value)
	}

	if stalled := meta.FindStatusCondition(conditions, ConditionStalled); stalled != nil {
		since := float64(stalled.LastTransitionTime.Unix())
		isStalled := stalled.Status == metav1.ConditionTrue
		setOrDelete(m.stalled, resource, since, isStalled)
	}

	for _, step := range report.Steps {
		if step.Err != nil {
			m.failures.WithLabelValues(step.Name).Inc()
		}
	}
}

func (m *metrics) forget(key client.ObjectKey) {
	for _, gauge := range append([]*prometheus.GaugeVec{m.conditions, m.stalled}, m.own...) {
		gauge.DeletePartialMatch(prometheus.Labels{"namespace": key.Namespace, "name": key.Name})
	}
}
