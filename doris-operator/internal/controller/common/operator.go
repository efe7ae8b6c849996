package common

import (
	"crypto/rand"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	// Finalizer keeps a resource until its children are gone.
	Finalizer = "doris.quartet.dev/doris-operator"
	// SyncPeriod is the longest time between two passes over a resource.
	SyncPeriod = time.Minute

	// suspendAnnotation, with any value, stops all changes to a cluster.
	suspendAnnotation = "doris.quartet.dev/suspend"

	// defaultRefreshDeadline leaves the rest of a pass enough time for its step.
	defaultRefreshDeadline = 30 * time.Second
)

// Options configure the operator. They are the same for all kinds.
type Options struct {
	// GuardImage is the operator's own image, from which FE pods copy doris-guard.
	GuardImage string
	// PullSecrets are for pods whose spec names none.
	PullSecrets pods.PullSecrets
	// Namespace is where the operator's pods run.
	Namespace string
	// AllowedFEHosts are the external FEs that the operator may log in to, as patterns for path.Match.
	AllowedFEHosts []string
	// Admin calls the FEs.
	Admin doris.Admin

	// RefreshDeadline limits the survey that comes right before a step. Zero means 30 seconds.
	RefreshDeadline time.Duration
	// GenerateSecret returns a new password or token. Nil means rand.Text, whose characters every script accepts.
	GenerateSecret func() string
}

// Operator observes the resources of one kind, and runs the steps that call Doris. Each kind needs its own, because
// its poller knows a resource only by namespace and name.
type Operator struct {
	options      Options
	surveyPoller *poll.Poller[doris.Target, doris.Survey]
}

// NewOperator returns an Operator for one kind.
func NewOperator(options Options) *Operator {
	if options.RefreshDeadline == 0 {
		options.RefreshDeadline = defaultRefreshDeadline
	}

	if options.GenerateSecret == nil {
		options.GenerateSecret = rand.Text
	}

	return &Operator{
		options:      options,
		surveyPoller: poll.New(doris.SurveyDeadline, options.Admin.Survey),
	}
}

// SurveyPoller returns the poller that Observe reads. List it in the kind's Definition.Pollers.
func (o *Operator) SurveyPoller() component.Poller {
	return o.surveyPoller
}

// RecordsConfigMap returns the name of the ConfigMap with a resource's records. The kind is its short name.
func RecordsConfigMap(resource client.Object, kind string) string {
	return nodegroup.Cluster{Name: resource.GetName(), Kind: kind}.ObjectName("records")
}

// IsSuspended reports whether the user has told the operator to change nothing for the resource.
func IsSuspended(resource client.Object) bool {
	_, isSuspended := resource.GetAnnotations()[suspendAnnotation]

	return isSuspended
}

// WorkloadWatches returns the watches on the pods and claims of a kind's StatefulSets. The kind is its short name.
func WorkloadWatches(kind string) []component.Watch {
	resourceOf := func(object client.Object) client.ObjectKey {
		labels := object.GetLabels()
		if labels[nodegroup.KindLabel] != kind {
			return client.ObjectKey{}
		}

		return client.ObjectKey{Namespace: object.GetNamespace(), Name: labels[nodegroup.ClusterLabel]}
	}

	return []component.Watch{
		{Object: &corev1.Pod{}, Resource: resourceOf},
		{Object: &corev1.PersistentVolumeClaim{}, Resource: resourceOf},
	}
}
