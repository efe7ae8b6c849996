package component

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// Resource is a custom resource with a status subresource. Its Status embeds progress.Progress, which the library
// fills in.
type Resource interface {
	client.Object
}

// Definition is everything that an operator says about one kind R, whose observed state is S.
type Definition[R Resource, S any] struct {
	// Operator is the field manager, and the app.kubernetes.io/managed-by label of every child.
	Operator string
	// Finalizer holds a deleted resource until every step has been torn down.
	Finalizer string
	// New returns an empty resource.
	New func() R
	// Observe gathers all that the steps decide on. It only reads, and must work on a resource that is
	// being deleted. Bad input belongs in the state, for a step to report: an error is only for failure.
	Observe func(context.Context, *View, R) (S, error)
	// Registry lists the steps, in the order in which they run.
	Registry Registry[S]

	// The remaining fields are optional.

	// RecordsIn names a ConfigMap, in the resource's namespace, for Pass.WriteRecords and View.Records. It outlives
	// the resource.
	RecordsIn func(R) string
	// Suspended reports whether no step should run for a resource. Its status is still written, and it can still
	// be deleted.
	Suspended func(R) bool
	// Status fills in the kind's own status fields, and returns its own conditions. Those replace the
	// library's of the same type. Equal input must give an equal status, so that none is written. It may set
	// ObservedGeneration back, for an edit that has not been acted on.
	Status func(R, S, Report) []metav1.Condition
	// Review is for the render and plan commands. It returns warnings about a state, or an error if the operator
	// would refuse the resource.
	Review func(S) (warnings []string, err error)
	// Unsupported lists the fields that are set to no effect. They become the condition FieldsSupported, and
	// warnings of render and plan.
	Unsupported func(R, S) unsupported.Fields
	// Gauges are the kind's own metrics.
	Gauges []Gauge[R, S]
	// Describe gives the status command more branches for its tree.
	Describe func(R) []Branch

	// References lists the kinds of other people's objects that Observe reads with View.Reference.
	// An unstructured one is optional: ask View.Serves before reading it.
	References []client.Object
	// Watches lists kinds that matter although they are not children, such as a StatefulSet's pods.
	Watches []Watch
	// Pollers are those that Observe reads with Sample or LatestSample. The library starts them, runs a pass when a
	// result changes, and stops polling for a resource that is gone.
	Pollers []Poller
	// SyncPeriod is the longest time between two passes over a resource.
	SyncPeriod time.Duration
	// Rest is the shortest time between two passes over a resource, so that one pass takes in many changes.
	// It is for a kind with few resources, each of which watches very many objects.
	Rest time.Duration
	// Workers is how many resources are reconciled at once.
	Workers int
}

// Watch is a kind whose objects carry the operator's managed-by label without being children.
type Watch struct {
	Object client.Object
	// Resource returns the resource to reconcile when the object changes. An empty name means none.
	Resource func(client.Object) client.ObjectKey
}

// Branch is a line of the status command's tree, and the lines below it.
type Branch struct {
	Text     string
	Branches []Branch
}

// ErrNotObserved, returned from Observe, ends the pass without a write. It is for the moment before a poller's
// first result, which starts another pass. Reporting "unknown" instead would raise an alarm at every restart.
var ErrNotObserved = errors.New("the outside system has not been observed yet")

func (d Definition[R, S]) check() error {
	if d.Operator == "" || d.Finalizer == "" || d.New == nil || d.Observe == nil {
		return errors.New("a definition needs Operator, Finalizer, New and Observe")
	}

	if err := progress.Check(d.New()); err != nil {
		return err
	}

	return d.Registry.Check()
}

// resolve checks the definition, and looks up its kind and the kinds of each component's children.
func (d Definition[R, S]) resolve(scheme *runtime.Scheme) (schema.GroupVersionKind, map[string][]children.Kind, error) {
	if err := d.check(); err != nil {
		return schema.GroupVersionKind{}, nil, err
	}

	gvk, err := apiutil.GVKForObject(d.New(), scheme)
	if err != nil {
		return schema.GroupVersionKind{}, nil, err
	}

	kinds, err := d.Registry.kinds(scheme)
	if err != nil {
		return schema.GroupVersionKind{}, nil, err
	}

	return gvk, kinds, nil
}

func (d Definition[R, S]) isSuspended(resource R) bool {
	return d.Suspended != nil && d.Suspended(resource)
}
