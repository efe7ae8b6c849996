package component

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/internal/decodable"
	"github.com/quartet-operators/quartet/shared/internal/redact"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	retryStaleAfter = 100 * time.Millisecond
	// A pass starts over after each record. Past this many, it gives other resources their turn.
	mostRestarts = 5
)

// ReasonUndecodable is the reason of a stored resource with a value that its Go type cannot hold.
const ReasonUndecodable = "Undecodable"

// Clients are a Reconciler's connections to the API server.
type Clients struct {
	// Client reads from a cache made by NewCache. Like Live, it connects through Tolerant.
	Client client.Client
	Live   client.Reader
	Events events.EventRecorder
	// Clock, if set, times the waits in place of time.Now.
	Clock func() time.Time
}

// Reconciler runs a Definition.
type Reconciler[R Resource, S any] struct {
	definition Definition[R, S]
	clients    Clients
	gvk        schema.GroupVersionKind
	kinds      map[string][]children.Kind
	store      *children.Store
	references *references
	metrics    *metrics
	// versions holds the last resource version seen of each resource, to notice a cache that lags behind it.
	versions sync.Map
	// recordVersions does the same for each resource's records.
	recordVersions sync.Map
	// histories holds a *history for each resource.
	histories sync.Map
}

// NewReconciler checks a definition and returns its reconciler.
func NewReconciler[R Resource, S any](definition Definition[R, S], clients Clients) (*Reconciler[R, S], error) {
	gvk, kinds, err := definition.resolve(clients.Client.Scheme())
	if err != nil {
		return nil, err
	}

	if clients.Clock == nil {
		clients.Clock = time.Now
	}

	r := &Reconciler[R, S]{
		definition: definition,
		clients:    clients,
		gvk:        gvk,
		kinds:      kinds,
		references: newReferences(),
		metrics:    newMetrics(gvk.Kind),
	}

	r.addGauges()

	r.store = &children.Store{
		Client: clients.Client,
		Live:   clients.Live,
		Wrote: func(ctx context.Context, verb string, id children.ID) {
			log.FromContext(ctx).Info("Changed an object", "verb", verb, "object", id.String())
			r.metrics.writes.WithLabelValues(id.Kind.Kind, verb).Inc()
		},
	}

	return r, nil
}

// GetOperatorRegistry returns the steps that the reconciler runs.
func (r *Reconciler[R, S]) GetOperatorRegistry() Registry[S] { return r.definition.Registry }

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler[R, S]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ctx = log.IntoContext(ctx, redact.Logger(log.FromContext(ctx)))
	resource, err := r.get(ctx, request.NamespacedName)
	if apierrors.IsNotFound(err) {
		r.forget(request.NamespacedName)
		return reconcile.Result{}, nil
	}

	if err != nil {
		return reconcile.Result{}, err
	}

	pass := &Pass{Client: r.clients.Client, Live: r.clients.Live, store: r.store, events: r.clients.Events}
	pass.owner = children.Owner{Object: resource, GVK: r.gvk, Operator: r.definition.Operator, Confirm: pass.Confirm}
	pass.records, err = r.readRecords(ctx, resource)
	if err != nil {
		return reconcile.Result{}, err
	}

	next, err := r.reconcile(ctx, pass)

	if version := pass.records.version(); version != "" {
		r.recordVersions.Store(request.NamespacedName, version)
	}

	r.versions.Store(request.NamespacedName, pass.owner.GetResourceVersion())

	switch {
	case isStale(err):
		log.FromContext(ctx).V(1).Info("Starting over", "cause", err.Error())
		return reconcile.Result{RequeueAfter: retryStaleAfter}, nil
	case errors.Is(err, ErrNotObserved):
		return reconcile.Result{RequeueAfter: time.Second}, nil
	case err != nil:
		return reconcile.Result{}, err
	}

	return reconcile.Result{RequeueAfter: next}, nil
}

func (r *Reconciler[R, S]) get(ctx context.Context, key client.ObjectKey) (R, error) {
	resource := r.definition.New()
	if err := r.clients.Client.Get(ctx, key, resource); err != nil {
		return resource, err
	}

	if seen, _ := r.versions.Load(key); isOlder(resource.GetResourceVersion(), seen) {
		resource = r.definition.New()
		return resource, r.clients.Live.Get(ctx, key, resource)
	}

	return resource, nil
}

func (r *Reconciler[R, S]) reconcile(ctx context.Context, pass *Pass) (time.Duration, error) {
	if faults := decodable.FaultsOf(pass.owner); faults != "" {
		return 0, r.reportUndecodable(ctx, pass, faults)
	}

	finalizer := r.definition.Finalizer
	deleting := pass.owner.GetDeletionTimestamp() != nil

	if deleting && !controllerutil.ContainsFinalizer(pass.owner, finalizer) {
		return 0, nil
	}

	walk := r.walkWithFinalizer(ctx, pass)
	failure := walk.report.Err()

	// Starting over is routine, and worth reporting only if the resource never gets past it.
	startsOver := isStale(failure) || errors.Is(failure, ErrNotObserved)
	if r.historyOf(pass.owner).isStartingOver(startsOver, r.clients.Clock()) {
		return 0, failure
	}

	if deleting && walk.report.Outcome().Done() {
		return 0, pass.patch(ctx, func(o client.Object) { controllerutil.RemoveFinalizer(o, finalizer) })
	}

	r.explainPods(ctx, walk)
	r.timeWaits(walk)

	return walk.report.nextPass(r.definition.SyncPeriod), errors.Join(failure, r.writeStatus(ctx, walk))
}

// walkWithFinalizer walks again after each record, since the state is then out of date.
func (r *Reconciler[R, S]) walkWithFinalizer(ctx context.Context, pass *Pass) *run[S] {
	if finalizer := r.definition.Finalizer; !controllerutil.ContainsFinalizer(pass.owner, finalizer) {
		if err := pass.patch(ctx, func(o client.Object) { controllerutil.AddFinalizer(o, finalizer) }); err != nil {
			return r.unobserved(pass, StepResult{Err: err})
		}
	}

	for range 1 + mostRestarts {
		walk := r.walk(ctx, pass)
		if !pass.recorded || walk.report.Err() != nil {
			return walk
		}
	}

	return r.unobserved(pass, StepResult{Err: errStale})
}

// unobserved is a walk that has ended before there was a state.
func (r *Reconciler[R, S]) unobserved(pass *Pass, result StepResult) *run[S] {
	result.Name = observeStep

	return &run[S]{
		Pass: pass,
		report: Report{
			Steps:    []StepResult{result},
			Deleting: pass.owner.GetDeletionTimestamp() != nil,
			Now:      time.Now(),
		},
	}
}

// reportUndecodable runs no step, since the resource lacks the values that could not be read.
func (r *Reconciler[R, S]) reportUndecodable(ctx context.Context, pass *Pass, faults string) error {
	blocked := outcome.Blocked(ReasonUndecodable,
		"%s. Correct the resource; until then the operator changes nothing for it", faults)

	return r.writeStatus(ctx, r.unobserved(pass, StepResult{Outcome: blocked}))
}

// walk observes the resource, and runs the registry forwards, backwards or not at all.
func (r *Reconciler[R, S]) walk(ctx context.Context, pass *Pass) *run[S] {
	resource := pass.owner.Object.(R)
	pass.recorded = false
	walk := &run[S]{Pass: pass, kinds: r.kinds, rendered: sets.New[children.ID]()}
	walk.report = Report{Now: time.Now(), Deleting: resource.GetDeletionTimestamp() != nil}
	walk.report.Suspended = !walk.report.Deleting && r.definition.Suspended != nil && r.definition.Suspended(resource)

	view := &View{
		Reader:     r.clients.Client,
		live:       r.clients.Live,
		scheme:     r.clients.Client.Scheme(),
		store:      r.store,
		references: r.references,
		resource:   client.ObjectKeyFromObject(resource),
		used:       sets.New[children.ID](),
		records:    pass.records,
		pollers:    r.definition.Pollers,
		sampled:    sets.New[Poller](),
	}

	var err error
	walk.state, err = r.definition.Observe(ctx, view, resource)
	r.historyOf(resource).stopUnusedPollers(view, err == nil)

	if err != nil {
		walk.report.Steps = []StepResult{{Name: observeStep, Err: err}}
		return walk
	}

	walk.observed = true
	r.references.narrow(view.resource, view.used)

	switch {
	case walk.report.Deleting:
		walk.backward(ctx, r.definition.Registry)
	case !walk.report.Suspended:
		walk.forward(ctx, r.definition.Registry)
	}

	return walk
}

func (r *Reconciler[R, S]) writeStatus(ctx context.Context, walk *run[S]) error {
	before := walk.owner.Object.(R)
	after := before.DeepCopyObject().(R)
	var own func() []metav1.Condition
	if walk.observed && r.definition.hasOwnStatus() {
		own = func() []metav1.Condition { return r.definition.ownStatus(after, walk.state, walk.report) }
	}

	setStatus(after, walk.report, own)
	r.metrics.observe(after, walk.report)

	if walk.observed {
		r.measure(after, walk.state)
	}

	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}

	if err := r.clients.Client.Status().Update(ctx, after); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("writing the status: %w", err))
	}

	walk.owner.Object = after
	announce(walk.Pass, before, after)

	return nil
}

func (r *Reconciler[R, S]) forget(key client.ObjectKey) {
	r.versions.Delete(key)
	r.recordVersions.Delete(key)
	r.histories.Delete(key)
	r.store.Forget(key)
	r.references.narrow(key, nil)
	r.metrics.forget(key)

	for _, poller := range r.definition.Pollers {
		poller.Forget(key)
	}
}
