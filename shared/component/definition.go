package component

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/unsupported"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// Resource is a custom resource with a status subresource. Its Status embeds progress.Progress, which the library
// fills in.
type Resource interface {
	client.Object
}

// Definition is everything that an operator says about one kind R, whose observed state is S.
type Definition[R Resource, S any] struct {
	// Operator is the field manager, and the app.kubernetes.io/managed-by label of every child.
	Operator  string
	Finalizer string
	// New returns an empty resource.
	New func() R
	// Observe gathers all that the steps decide on. It only reads, and must work on a resource that is
	// being deleted. Bad input belongs in the state, for a step to report: an error is only for failure.
	Observe  func(context.Context, *View, R) (S, error)
	Registry Registry[S]

	// The remaining fields are optional.

	// RecordsIn names a ConfigMap, in the resource's namespace, for Pass.WriteRecords and View.Records. It outlives
	// the resource.
	RecordsIn func(R) string
	// Suspended stops the steps for a resource. Its status and its deletion go on.
	Suspended func(R) bool
	// Status fills in the kind's own status fields, and returns its own conditions. Those replace the
	// library's of the same type. Equal input must give an equal status, so that none is written.
	Status func(R, S, Report) []metav1.Condition
	// Review gives render and plan the warnings about a state, or the reason why it would be refused.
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
	// Resource names the resource that an object matters to. An empty name means none.
	Resource func(client.Object) client.ObjectKey
}

// Branch is a line of the status command's tree, and the lines below it.
type Branch struct {
	Text     string
	Branches []Branch
}

// ErrNotObserved, from Observe, ends the pass without a write. It is for the moment before a poller's
// first result, which starts another pass; reporting "unknown" then would make every restart an alarm.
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

// resolve checks the definition, and looks up its kind and those of its children.
func (d Definition[R, S]) resolve(scheme *runtime.Scheme) (gvk schema.GroupVersionKind, kinds map[string][]children.Kind, err error) {
	if err := d.check(); err != nil {
		return gvk, nil, err
	}

	gvk, err = apiutil.GVKForObject(d.New(), scheme)
	if err != nil {
		return gvk, nil, err
	}

	kinds, err = d.Registry.kinds(scheme)

	return gvk, kinds, err
}
