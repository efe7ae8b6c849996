package testkit

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// Companion is the controller of one kind, without the definition's type parameters.
type Companion struct {
	operator      string
	kinds         []client.Object
	pollers       []component.Poller
	newResource   func() client.Object
	reconciles    func(client.Object) bool
	newReconciler func(component.Clients) (reconciler, error)
}

type reconciler interface {
	reconcile.Reconciler
	RegisterWithManager(manager.Manager, string) error
}

// NewCompanion turns a definition into a Companion, for Suite.Beside.
func NewCompanion[R component.Resource, S any](definition component.Definition[R, S]) Companion {
	// A resync would hide a missing watch.
	definition.SyncPeriod = 0
	kinds := append([]client.Object{definition.New()}, definition.References...)
	for _, step := range definition.Registry {
		part, _ := step.(component.Component[S])
		for _, kind := range part.Owns {
			kinds = append(kinds, kind.Object)
		}
	}

	for _, watch := range definition.Watches {
		kinds = append(kinds, watch.Object)
	}

	if definition.RecordsIn != nil {
		kinds = append(kinds, &corev1.ConfigMap{})
	}

	return Companion{
		operator:    definition.Operator,
		kinds:       kinds,
		pollers:     definition.Pollers,
		newResource: func() client.Object { return definition.New() },
		reconciles: func(object client.Object) bool {
			_, isResource := object.(R)
			return isResource
		},
		newReconciler: func(clients component.Clients) (reconciler, error) {
			return component.NewReconciler(definition, clients)
		},
	}
}

// controllers are those of the suite's own kind, and then of its companions.
func (s Suite[R, S, M]) controllers(
	define func(M, Outside) component.Definition[R, S], model M, outside Outside,
) []Companion {
	controllers := []Companion{NewCompanion(define(model, outside))}
	if s.Beside != nil {
		controllers = append(controllers, s.Beside(model, outside)...)
	}

	return controllers
}

// poll runs each poller of the controller once, and returns the sum of the periods that they ask for.
func (c Companion) poll(ctx context.Context) (period time.Duration) {
	for _, poller := range c.pollers {
		period += poller.Sweep(ctx)
	}

	return period
}

func (c Companion) resourcesIn(objects kubesim.Snapshot) (keys []client.ObjectKey) {
	for _, object := range objects.Filter(c.reconciles).All() {
		keys = append(keys, client.ObjectKeyFromObject(object))
	}

	return keys
}
