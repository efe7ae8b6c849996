package fleet

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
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
	"github.com/quartet-operators/quartet/shared/internal/kubesim"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is everything around the operator: simulated pods, and a model for each resource that answers in them.
type world[M testkit.Model] struct {
	Benchmark[M]
	ctx       context.Context
	client    client.Client
	namespace string

	mu sync.Mutex
	// models and finished are by the resource's UID, and serving by the pod's address.
	models   map[types.UID]M
	finished sets.Set[types.UID]
	serving  sets.Set[string]
	failures []error
}

func (b Benchmark[M]) startWorld(t *testing.T, namespace string) (*world[M], error) {
	log.SetLogger(logr.Discard())
	admin := rest.CopyConfig(b.Env.Config)
	admin.QPS = -1
	mgr, err := manager.New(admin, manager.Options{
		Scheme:     b.Scheme,
		NewCache:   component.NewCache(b.Operator, labels.Everything(), b.Resource),
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, err
	}
	w := &world[M]{
		Benchmark: b, ctx: t.Context(), client: mgr.GetClient(), namespace: namespace,
		models: map[types.UID]M{}, finished: sets.New[types.UID](), serving: sets.New[string](),
	}
	resources, err := mgr.GetCache().GetInformer(w.ctx, b.Resource)
	if err != nil {
		return nil, err
	}
	_, err = resources.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, resource any) { w.note(resource.(component.Resource)) }})
	if err = errors.Join(err, (&kubesim.Fleet{ContainersOf: w.containersOf}).Register(mgr)); err != nil {
		return nil, err
	}
	var running sync.WaitGroup
	running.Go(func() { w.fail(mgr.Start(w.ctx)) })
	t.Cleanup(running.Wait)
	return w, nil
}

func (w *world[M]) containersOf(set *appsv1.StatefulSet) (kubesim.Containers, func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	owner := metav1.GetControllerOf(set).UID
	if _, exists := w.models[owner]; !exists {
		w.models[owner] = w.NewModel()
	}
	return served[M]{world: w, model: w.models[owner]}, w.models[owner].Tick
}

// served is a model that answers in each pod that it runs in.
type served[M testkit.Model] struct {
	*world[M]
	model M
}

func (s served[M]) Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (bool, string) {
	s.mu.Lock()
	first := !s.serving.Has(pod.Status.PodIP)
	s.serving.Insert(pod.Status.PodIP)
	s.mu.Unlock()
	if first {
		s.fail(s.Serve(s.ctx, s.model, pod))
	}
	return s.model.Run(ctx, pod, objects)
}

func (s served[M]) Stop(pod *corev1.Pod) { s.model.Stop(pod) }

func (w *world[M]) note(resource component.Resource) {
	w.mu.Lock()
	defer w.mu.Unlock()
	conditions := resource.GetConditions()
	if meta.IsStatusConditionTrue(conditions, component.ConditionReady) && meta.IsStatusConditionFalse(conditions, component.ConditionReconciling) {
		w.finished.Insert(resource.GetUID())
	} else {
		w.finished.Delete(resource.GetUID())
	}
}

func (w *world[M]) withStatefulSets() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.models)
}

func (w *world[M]) ready() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.finished.Len()
}

func (w *world[M]) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.failures = append(w.failures, err)
	}
}

func (w *world[M]) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.failures...)
}
