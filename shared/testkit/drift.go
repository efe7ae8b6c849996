package testkit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	runtimecache "sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

const (
	// No timer starts a pass over a resource at rest, so only a watch can meet this deadline.
	repairDeadline = 10 * time.Second
	restDeadline   = time.Minute
)

// searchDrift deletes and edits each child under a real manager, with real caches and no resync.
func searchDrift[R component.Resource, S any, M Model](w *World[R, S, M], _ *chooser) (coverage string, err error) {
	scenario := w.suite.Scenarios[0]
	if _, err := w.playUntil(scenario, 1); err != nil {
		return "", err
	}

	all, err := w.children()
	if err != nil {
		return "", err
	}

	stop, err := w.startManager()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, stop()) }()

	for _, child := range all {
		for _, harm := range w.harmsFor(child) {
			if err := w.expectRepair(child, harm.do); err != nil {
				return "", scenario.at(0, fmt.Errorf("after %s %s: %w", harm.name, kubesim.Name(child), err))
			}
		}
	}

	return fmt.Sprintf("%d children, each edited, stripped of labels and deleted", len(all)), nil
}

// harm is something that a person might do to a child.
type harm struct {
	name string
	do   func(*unstructured.Unstructured) error
}

func (w *World[R, S, M]) harmsFor(child client.Object) []harm {
	harms := []harm{
		{name: "editing", do: w.editByHand},
		{name: "stripping the labels of", do: w.stripLabels},
	}

	if slices.Contains(w.suite.Irreplaceable, child.GetObjectKind().GroupVersionKind().Kind) {
		return harms
	}

	return append(harms, harm{name: "deleting", do: w.deleteByHand})
}

// children returns those of the resource's children that the operator must repair.
func (w *World[R, S, M]) children() ([]client.Object, error) {
	resource, err := w.Resource()
	if err != nil {
		return nil, err
	}

	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return nil, err
	}

	gvk, err := w.Client.GroupVersionKindFor(resource)
	if err != nil {
		return nil, err
	}

	isRepairable := func(object client.Object) bool {
		if metav1.IsControlledBy(object, resource) {
			return true
		}

		owner, isMarked := children.OwnerOf(object, gvk.GroupKind())

		return isMarked && owner == w.key && !holdsData(object, resource.GetNamespace())
	}

	return now.Filter(isRepairable).All(), nil
}

// holdsData is true of a retained key or volume, and of a whole namespace. Those could not be made again.
func holdsData(retained client.Object, resourceNamespace string) bool {
	switch retained.GetObjectKind().GroupVersionKind().Kind {
	case "Namespace":
		return true
	case "Secret", "PersistentVolumeClaim":
		return retained.GetNamespace() == resourceNamespace
	}

	return false
}

func (w *World[R, S, M]) startManager() (stop func() error, err error) {
	withoutFaults := func(_ string, write func() error) error { return write() }
	controllers := w.suite.controllers(w.Define, w.Model, withoutFaults)

	var resources []client.Object
	for _, controller := range controllers {
		resources = append(resources, controller.newResource())
	}

	operator := controllers[0].operator

	var scope runtimecache.Options
	if !w.mirror.Everywhere || w.suite.Confined {
		scope.DefaultNamespaces = map[string]runtimecache.Config{w.Namespace: {}}
	}

	mgr, err := manager.New(w.account(), manager.Options{
		Scheme:     w.suite.Scheme,
		NewCache:   component.NewCache(operator, labels.Everything(), resources...),
		Cache:      scope,
		Client:     client.Options{Cache: &client.CacheOptions{Unstructured: true}},
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	if err != nil {
		return nil, err
	}

	for _, controller := range controllers {
		reconciler, err := controller.newReconciler(component.ClientsOf(mgr, operator))
		if err != nil {
			return nil, err
		}

		if err := reconciler.RegisterWithManager(mgr, operator); err != nil {
			return nil, err
		}
	}

	ctx, cancel := context.WithCancel(w.ctx)
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()

	return func() error {
		cancel()
		return <-stopped
	}, nil
}

func (w *World[R, S, M]) expectRepair(child client.Object, harm func(*unstructured.Unstructured) error) error {
	if err := w.keepPlaying(restDeadline, w.atRest()); err != nil {
		return err
	}

	live, expected, err := w.readChild(child)
	if err != nil {
		return err
	}

	if err := harm(live); err != nil {
		return err
	}

	return w.keepPlaying(repairDeadline, func() error {
		_, found, err := w.readChild(child)
		if err != nil {
			return err
		}

		return stateDump{"the child": found}.differenceFrom(stateDump{"the child": expected})
	})
}

// atRest returns a condition for keepPlaying. It holds once the operator has finished, and nothing has changed for
// long enough that no retry is due.
func (w *World[R, S, M]) atRest() func() error {
	const quietTime = 300 * time.Millisecond

	var lastFingerprint string
	var lastChange time.Time

	return func() error {
		fingerprint, err := w.fingerprint()
		if err != nil {
			return err
		}

		if fingerprint != lastFingerprint {
			lastFingerprint = fingerprint
			lastChange = time.Now()
		}

		resource, err := w.Resource()
		if err != nil {
			return err
		}

		if time.Since(lastChange) < quietTime || !hasFinished(resource) {
			return fmt.Errorf("it has not come to rest: %v", progress.Of(resource).PendingSteps)
		}

		return nil
	}
}

// hasFinished reports whether the operator has said that it has no work left.
func hasFinished(resource component.Resource) bool {
	return meta.IsStatusConditionFalse(progress.Of(resource).Conditions, component.ConditionReconciling)
}

// keepPlaying plays Kubernetes and the outside system until the condition holds.
func (w *World[R, S, M]) keepPlaying(limit time.Duration, condition func() error) error {
	deadline := time.Now().Add(limit)

	for {
		if err := w.playOthers(); err != nil {
			return err
		}

		w.Model.Tick()

		err := condition()
		if err == nil {
			return nil
		}

		if time.Now().After(deadline) {
			return fmt.Errorf("still, after %s: %w", limit, err)
		}

		time.Sleep(20 * time.Millisecond)
	}
}

// readChild returns the child, and its comparable YAML. The status is left out, since the operator does not repair it.
func (w *World[R, S, M]) readChild(child client.Object) (*unstructured.Unstructured, string, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(child.GetObjectKind().GroupVersionKind())

	if err := w.Client.Get(w.ctx, client.ObjectKeyFromObject(child), live); err != nil {
		return nil, "", err
	}

	delete(live.Object, "status")
	text, err := w.comparableYAML(live)

	return live, text, err
}

func (w *World[R, S, M]) deleteByHand(child *unstructured.Unstructured) error {
	return w.Client.Delete(w.ctx, child)
}

func (w *World[R, S, M]) stripLabels(child *unstructured.Unstructured) error {
	stripped := child.DeepCopy()
	stripped.SetLabels(nil)

	return w.patchByHand(child, stripped)
}

// editByHand changes every value of the child that the API server lets it, in one edit.
func (w *World[R, S, M]) editByHand(child *unstructured.Unstructured) error {
	edited := child.DeepCopy()

	for _, field := range slices.Sorted(maps.Keys(edited.Object)) {
		if field == "apiVersion" || field == "kind" || field == "metadata" {
			continue
		}

		eachValue(edited.Object, field, func(parent map[string]any, key string) {
			old := runtime.DeepCopyJSONValue(parent[key])
			parent[key] = another(old)
			if w.patchByHand(child, edited.DeepCopy(), client.DryRunAll) != nil {
				parent[key] = old
			}
		})
	}

	return w.patchByHand(child, edited)
}

func (w *World[R, S, M]) patchByHand(before, after *unstructured.Unstructured, options ...client.PatchOption) error {
	return w.Client.Patch(w.ctx, after, client.MergeFrom(before), append(options, client.FieldOwner("kubectl-edit"))...)
}

// eachValue visits the strings, numbers and booleans at and below a key.
func eachValue(parent map[string]any, key string, visit func(parent map[string]any, key string)) {
	objects := []any{parent[key]}
	switch value := parent[key].(type) {
	case string, int64, bool:
		visit(parent, key)
	case []any:
		objects = value
	}

	for _, item := range objects {
		object, _ := item.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(object)) {
			eachValue(object, key, visit)
		}
	}
}

// another returns a different string, number or boolean.
func another(value any) any {
	switch value := value.(type) {
	case string:
		return value + "x"
	case int64:
		return value + 1
	case bool:
		return !value
	}

	return value
}
