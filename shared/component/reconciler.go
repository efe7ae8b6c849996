package component

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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
	retryStaleAfter       = 100 * time.Millisecond
	retryNotObservedAfter = time.Second
	// maxRestarts bounds how often a pass starts over after writing a record, so that other resources get a turn.
	maxRestarts = 5
)

// ReasonUndecodable is the reason of a stored resource with a value that its Go type cannot hold.
const ReasonUndecodable = "Undecodable"

// Clients are a Reconciler's connections to the API server.
type Clients struct {
	// Client reads from a cache made by NewCache. Both it and Live must connect through Tolerant.
	Client client.Client
	// Live reads from the API server.
	Live   client.Reader
	Events events.EventRecorder
	// Clock, if set, replaces time.Now for timing how long steps have waited.
	Clock func() time.Time
}

// Reconciler runs a Definition.
type Reconciler[R Resource, S any] struct {
	definition Definition[R, S]
	clients    Clients
	gvk        schema.GroupVersionKind
	// kinds are the kinds of each component's children, by the component's name.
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
	r.store = &children.Store{Client: clients.Client, Live: clients.Live, Wrote: r.noteWrite}
	r.addGauges()

	return r, nil
}

func (r *Reconciler[R, S]) noteWrite(ctx context.Context, verb string, id children.ID) {
	log.FromContext(ctx).Info("Changed an object", "verb", verb, "object", id.String())
	r.metrics.writes.WithLabelValues(id.Kind.Kind, verb).Inc()
}

// GetOperatorRegistry returns the steps that the reconciler runs.
func (r *Reconciler[R, S]) GetOperatorRegistry() Registry[S] {
	return r.definition.Registry
}

// Reconcile runs one pass. It implements reconcile.Reconciler.
func (r *Reconciler[R, S]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	ctx = log.IntoContext(ctx, redact.Logger(log.FromContext(ctx)))

	resource, err := r.getResource(ctx, request.NamespacedName)
	if apierrors.IsNotFound(err) {
		r.forget(request.NamespacedName)
		return reconcile.Result{}, nil
	}
	if err != nil {
		return reconcile.Result{}, err
	}

	pass, err := r.newPass(ctx, resource)
	if err != nil {
		return reconcile.Result{}, err
	}

	nextPassIn, err := r.reconcile(ctx, pass)
	r.rememberVersions(request.NamespacedName, pass)

	switch {
	case isStale(err):
		log.FromContext(ctx).V(1).Info("Starting over", "cause", err.Error())
		return reconcile.Result{RequeueAfter: retryStaleAfter}, nil
	case errors.Is(err, ErrNotObserved):
		return reconcile.Result{RequeueAfter: retryNotObservedAfter}, nil
	case err != nil:
		return reconcile.Result{}, err
	}

	return reconcile.Result{RequeueAfter: nextPassIn}, nil
}

// getResource reads from the cache, unless the cache lags behind what an earlier pass has seen or written.
func (r *Reconciler[R, S]) getResource(ctx context.Context, key client.ObjectKey) (R, error) {
	cached := r.definition.New()
	if err := r.clients.Client.Get(ctx, key, cached); err != nil {
		return cached, err
	}

	lastSeen, _ := r.versions.Load(key)
	if !isOlder(cached.GetResourceVersion(), lastSeen) {
		return cached, nil
	}

	live := r.definition.New()
	err := r.clients.Live.Get(ctx, key, live)

	return live, err
}

func (r *Reconciler[R, S]) newPass(ctx context.Context, resource R) (*Pass, error) {
	records, err := r.readRecords(ctx, resource)
	if err != nil {
		return nil, err
	}

	pass := &Pass{
		Client:  r.clients.Client,
		Live:    r.clients.Live,
		store:   r.store,
		events:  r.clients.Events,
		records: records,
	}
	pass.owner = children.Owner{Object: resource, GVK: r.gvk, Operator: r.definition.Operator, Confirm: pass.Confirm}

	return pass, nil
}

func (r *Reconciler[R, S]) rememberVersions(key client.ObjectKey, pass *Pass) {
	if version := pass.records.version(); version != "" {
		r.recordVersions.Store(key, version)
	}

	r.versions.Store(key, pass.owner.GetResourceVersion())
}

// reconcile returns the time until the next pass. Zero means that only a watch starts one.
func (r *Reconciler[R, S]) reconcile(ctx context.Context, pass *Pass) (time.Duration, error) {
	if faults := decodable.FaultsOf(pass.owner); faults != "" {
		return 0, r.reportUndecodable(ctx, pass, faults)
	}

	deleting := pass.owner.GetDeletionTimestamp() != nil
	if deleting && !controllerutil.ContainsFinalizer(pass.owner, r.definition.Finalizer) {
		return 0, nil
	}

	result := r.runUntilNothingIsRecorded(ctx, pass)
	failure := result.report.Err()

	// Starting over is routine. It is worth a status only if the resource never gets past it.
	endedEarly := isStale(failure) || errors.Is(failure, ErrNotObserved)
	if r.historyOf(pass.owner).mayStartOverSilently(endedEarly, r.clients.Clock()) {
		return 0, failure
	}

	if deleting && result.report.Outcome().Done() {
		return 0, r.removeFinalizer(ctx, pass)
	}

	r.explainPods(ctx, result)
	r.timeWaits(result)

	// The status is written after a failure too, so that it shows the failure.
	statusErr := r.writeStatus(ctx, result)

	return result.report.nextPass(r.definition.SyncPeriod), errors.Join(failure, statusErr)
}

// runUntilNothingIsRecorded starts over after each record, since the observed state is then out of date.
func (r *Reconciler[R, S]) runUntilNothingIsRecorded(ctx context.Context, pass *Pass) *run[S] {
	if err := r.addFinalizer(ctx, pass); err != nil {
		return r.runWithoutState(pass, StepResult{Err: err})
	}

	for range 1 + maxRestarts {
		result := r.runOnce(ctx, pass)
		if !pass.recorded || result.report.Err() != nil {
			return result
		}
	}

	return r.runWithoutState(pass, StepResult{Err: errStale})
}

// runOnce observes the resource and runs the registry: forwards, backwards for a deleted resource, and not at all
// for a suspended one.
func (r *Reconciler[R, S]) runOnce(ctx context.Context, pass *Pass) *run[S] {
	resource := pass.owner.Object.(R)
	deleting := resource.GetDeletionTimestamp() != nil
	pass.recorded = false

	result := &run[S]{
		Pass:     pass,
		kinds:    r.kinds,
		rendered: sets.New[children.ID](),
		report: Report{
			Now:       time.Now(),
			Deleting:  deleting,
			Suspended: !deleting && r.definition.isSuspended(resource),
		},
	}

	view := r.newView(pass)

	state, err := r.definition.Observe(ctx, view, resource)
	if err != nil {
		r.historyOf(resource).rememberPollers(view)
		result.report.Steps = []StepResult{{Name: observeStep, Err: err}}

		return result
	}

	result.state = state
	result.observed = true
	r.references.keepOnly(view.resource, view.used)
	r.historyOf(resource).stopUnusedPollers(view)

	switch {
	case deleting:
		result.backward(ctx, r.definition.Registry)
	case !result.report.Suspended:
		result.forward(ctx, r.definition.Registry)
	}

	return result
}

func (r *Reconciler[R, S]) newView(pass *Pass) *View {
	return &View{
		Reader:     r.clients.Client,
		Mode:       Reconciling,
		live:       r.clients.Live,
		scheme:     r.clients.Client.Scheme(),
		store:      r.store,
		references: r.references,
		resource:   client.ObjectKeyFromObject(pass.owner),
		used:       sets.New[children.ID](),
		records:    pass.records,
		pollers:    r.definition.Pollers,
		sampled:    sets.New[Poller](),
	}
}

// runWithoutState stands for a run that ended before the resource was observed.
func (r *Reconciler[R, S]) runWithoutState(pass *Pass, cause StepResult) *run[S] {
	cause.Name = observeStep

	return &run[S]{
		Pass: pass,
		report: Report{
			Steps:    []StepResult{cause},
			Deleting: pass.owner.GetDeletionTimestamp() != nil,
			Now:      time.Now(),
		},
	}
}

// reportUndecodable runs no step, since the resource lacks the values that could not be read.
func (r *Reconciler[R, S]) reportUndecodable(ctx context.Context, pass *Pass, faults string) error {
	blocked := outcome.Blocked(ReasonUndecodable,
		"%s. Correct the resource; until then the operator changes nothing for it", faults)

	return r.writeStatus(ctx, r.runWithoutState(pass, StepResult{Outcome: blocked}))
}

func (r *Reconciler[R, S]) addFinalizer(ctx context.Context, pass *Pass) error {
	if controllerutil.ContainsFinalizer(pass.owner, r.definition.Finalizer) {
		return nil
	}

	return pass.patch(ctx, func(resource client.Object) {
		controllerutil.AddFinalizer(resource, r.definition.Finalizer)
	})
}

func (r *Reconciler[R, S]) removeFinalizer(ctx context.Context, pass *Pass) error {
	return pass.patch(ctx, func(resource client.Object) {
		controllerutil.RemoveFinalizer(resource, r.definition.Finalizer)
	})
}

// forget drops all that is held in memory for a resource that is gone.
func (r *Reconciler[R, S]) forget(key client.ObjectKey) {
	r.versions.Delete(key)
	r.recordVersions.Delete(key)
	r.histories.Delete(key)
	r.store.Forget(key)
	r.references.keepOnly(key, nil)
	r.metrics.forget(key)

	for _, poller := range r.definition.Pollers {
		poller.Forget(key)
	}
}
