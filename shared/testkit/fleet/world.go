package fleet

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// world is everything around the operator, in one namespace: a client that creates the resources, and simulated pods.
type world struct {
	Benchmark
	ctx       context.Context
	stop      func()
	client    client.Client
	namespace string
	// silent holds the names of the resources whose pods do not answer.
	silent sync.Map

	mu sync.Mutex
	// models and finished are by the resource's name.
	models   map[string]*served
	finished sets.Set[string]
	failures []error
}

func (b Benchmark) startWorld(t *testing.T) (*world, error) {
	log.SetLogger(logr.Discard())
	admin := rest.CopyConfig(b.Env.Config)
	namespace := b.Env.Namespace(t)
	kind := b.Resource(sample)
	admin.QPS = -1
	mgr, err := manager.New(admin, manager.Options{
		Scheme:     b.Scheme,
		NewCache:   component.NewCache(b.Operator, labels.Everything(), kind),
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, err
	}

	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	w := &world{
		Benchmark: b,
		ctx:       ctx,
		stop: func() {
			cancel()
			running.Wait()
		},
		client:    mgr.GetClient(),
		namespace: namespace,
		models:    map[string]*served{},
		finished:  sets.New[string](),
	}

	t.Cleanup(w.stop)

	resources, err := mgr.GetCache().GetInformer(ctx, kind)
	if err != nil {
		return nil, err
	}

	note := func(resource any) { w.note(resource.(component.Resource)) }
	_, err = resources.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    note,
		UpdateFunc: func(_, resource any) { note(resource) },
	})
	if err != nil {
		return nil, err
	}

	if b.Pods != nil {
		pods := &kubesim.Fleet{ContainersOf: w.containersOf}
		if err := pods.Register(mgr); err != nil {
			return nil, err
		}
	}

	running.Go(func() { w.fail(mgr.Start(ctx)) })

	return w, nil
}

func (w *world) create(name string) (component.Resource, error) {
	resource := w.Resource(name)
	resource.SetName(name)
	resource.SetNamespace(w.namespace)

	return resource, w.client.Create(w.ctx, resource)
}

func isReconciled(resource component.Resource) bool {
	conditions := progress.Of(resource).Conditions
	return meta.IsStatusConditionTrue(conditions, component.ConditionReady) &&
		meta.IsStatusConditionFalse(conditions, component.ConditionReconciling)
}

func (w *world) note(resource component.Resource) {
	w.mu.Lock()
	defer w.mu.Unlock()

	isFinished := w.Finished
	if isFinished == nil {
		isFinished = isReconciled
	}

	if isFinished(resource) {
		w.finished.Insert(resource.GetName())
	} else {
		w.finished.Delete(resource.GetName())
	}
}

func (w *world) ready() int {
	w.mu.Lock()
	defer w.mu.Unlock()

	return w.finished.Len()
}

func (w *world) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()

	if err != nil {
		w.failures = append(w.failures, err)
	}
}

func (w *world) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()

	return errors.Join(w.failures...)
}
