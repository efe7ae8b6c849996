package testkit

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/decodable"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

const (
	neighbourName = "neighbour"
	// passesDeadline is for a few passes, on a machine that is busy with other tests.
	passesDeadline = time.Minute
)

// neighbourSearch is a good resource, beside which bad ones come and go. Kubernetes is not played for those,
// since it would create all the pods that they ask for.
type neighbourSearch[R component.Resource, S any, M Model] struct {
	*World[R, S, M]

	present, released schema.GroupVersionKind
	// single is true of a kind that allows only one name, so that there is no good resource.
	single bool
	// goodConditions is what the good resource's conditions said when it was alone.
	goodConditions string
}

// searchBadNeighbours stores a resource with each field at each extreme that the present or the released CRD admits.
func searchBadNeighbours[R component.Resource, S any, M Model](
	w *World[R, S, M], _ *chooser,
) (coverage string, err error) {
	n := &neighbourSearch[R, S, M]{World: w}

	// The bad resources must go, since other tests list the kind without component.Tolerant.
	defer func() { err = errors.Join(err, w.mirror.Clear(w.ctx)) }()

	extremes, err := n.listExtremes()
	if err != nil {
		return "", err
	}

	if err := n.settleGood(); err != nil {
		return "", err
	}

	var admitted int
	var undecodable []extreme

	for _, candidate := range extremes {
		neighbour, err := n.try(candidate)
		if err != nil {
			return "", fmt.Errorf("beside a resource with %s: %w", candidate, err)
		}

		if neighbour == nil {
			continue
		}

		admitted++

		if decodable.FaultsOf(neighbour) != "" {
			undecodable = append(undecodable, candidate)
		}
	}

	if admitted == 0 {
		return "", fmt.Errorf("the API server has refused all %d extremes", len(extremes))
	}

	if !n.single {
		if err := n.serveBeside(undecodable); err != nil {
			return "", fmt.Errorf(
				"under a real manager, beside %d resources that cannot be decoded: %w", len(undecodable), err)
		}
	}

	return fmt.Sprintf(
		"%d extremes, of which %d are admitted and %d cannot be decoded",
		len(extremes), admitted, len(undecodable)), nil
}

func (n *neighbourSearch[R, S, M]) listExtremes() ([]extreme, error) {
	resource := n.process.newResource()
	root := position{goType: reflect.TypeOf(resource).Elem()}

	var err error
	n.present, err = n.Client.GroupVersionKindFor(resource)
	if err != nil {
		return nil, err
	}

	crd, err := manifest.FindSchema(n.suite.CRDs, n.present)
	if err != nil {
		return nil, err
	}

	root.present = crd.OpenAPI
	n.released, root.released = n.suite.Env.ServeReleased(n.t, n.present)

	var extremes []extreme

	for _, path := range slices.Sorted(maps.Keys(n.suite.Fields.ByPath)) {
		field := n.suite.Fields.ByPath[path]

		spec, err := n.baseOf(field)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", path, err)
		}

		spec, err = withValue(spec, path, field.Values[0])
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", path, err)
		}

		extremes = append(extremes, extremesOf(spec, path, root)...)
	}

	return extremes, nil
}

func (n *neighbourSearch[R, S, M]) settleGood() error {
	twin, err := n.place(n.suite.Scenarios[0].Resource)
	if err != nil {
		return err
	}

	twin.SetName(neighbourName)
	n.single = apierrors.IsInvalid(n.Client.Create(n.ctx, twin, client.DryRunAll))

	if !n.single {
		if _, err := n.playUntil(n.suite.Scenarios[0], 1); err != nil {
			return err
		}
	}

	for _, object := range n.suite.Fields.Objects {
		if err := n.create(object); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}

	// A model's invariants are about one resource.
	n.journal.check = func() error { return nil }

	if n.single {
		return nil
	}

	if err := n.Settle(); err != nil {
		return err
	}

	n.goodConditions, err = n.conditionsOfGood()

	return err
}

func (n *neighbourSearch[R, S, M]) conditionsOfGood() (string, error) {
	good, err := n.Resource()
	if err != nil {
		return "", err
	}

	ready, _, _ := strings.Cut(Condition(good, component.ConditionReady), " ")

	return fmt.Sprintf("Ready %s, Stalled %s", ready, Condition(good, component.ConditionStalled)), nil
}

// try stores one bad resource, judges both, and removes the bad one. It returns nil if no CRD admits that.
func (n *neighbourSearch[R, S, M]) try(candidate extreme) (*unstructured.Unstructured, error) {
	before, err := n.mirror.Now(n.ctx)
	if err != nil {
		return nil, err
	}

	name := neighbourName
	if n.single {
		name = n.suite.Fields.Resource.GetName()
	}

	neighbour, err := n.store(name, candidate)
	if neighbour == nil {
		return nil, err
	}

	if decodable.FaultsOf(neighbour) != "" && neighbour.GroupVersionKind() == n.present && candidate.hasSchema {
		return nil, errors.New("the present CRD admits it, and it cannot be decoded")
	}

	key := client.ObjectKeyFromObject(neighbour)
	if err := n.passes(key, 3); err != nil {
		return nil, err
	}

	if err := n.checkBad(key, candidate); err != nil {
		return nil, err
	}

	if err := n.checkGood(); err != nil {
		return nil, err
	}

	return neighbour, n.evict(key, before.All(), before.Versions())
}

// store returns nil if both CRDs refuse the resource.
func (n *neighbourSearch[R, S, M]) store(name string, candidate extreme) (*unstructured.Unstructured, error) {
	placed, err := n.place(n.suite.Fields.Resource)
	if err != nil {
		return nil, err
	}

	for _, kind := range []schema.GroupVersionKind{n.present, n.released} {
		neighbour := &unstructured.Unstructured{Object: map[string]any{"spec": runtime.DeepCopyJSON(candidate.spec)}}
		neighbour.SetGroupVersionKind(kind)
		neighbour.SetNamespace(placed.GetNamespace())
		neighbour.SetName(name)
		neighbour.SetLabels(placed.GetLabels())
		neighbour.SetAnnotations(placed.GetAnnotations())

		err := n.Client.Create(n.ctx, neighbour, client.FieldValidation("Strict"))
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) {
			continue
		}

		if err != nil {
			return nil, err
		}

		return neighbour, n.markFaults(neighbour)
	}

	return nil, nil //nolint:nilnil // Being refused is no failure.
}

// markFaults gives the neighbour the annotations that the operator will see, which list the undecodable fields.
func (n *neighbourSearch[R, S, M]) markFaults(neighbour *unstructured.Unstructured) error {
	stored := n.process.newResource()
	if err := n.Client.Get(n.ctx, client.ObjectKeyFromObject(neighbour), stored); err != nil {
		return err
	}

	neighbour.SetAnnotations(stored.GetAnnotations())

	return nil
}

// passes fails on a panic, and on a pass that would hold a worker for too long.
func (n *neighbourSearch[R, S, M]) passes(key client.ObjectKey, count int) error {
	ended := make(chan error, 1)

	go func() {
		for range count {
			if err := n.process.reconcile(n.ctx, key); err != nil {
				ended <- err
				return
			}
		}

		ended <- nil
	}()

	select {
	case err := <-ended:
		return err
	case <-time.After(passesDeadline):
		return fmt.Errorf("%d passes over %s have not ended after %s", count, key.Name, passesDeadline)
	}
}

func (n *neighbourSearch[R, S, M]) checkBad(key client.ObjectKey, candidate extreme) error {
	bad := n.process.newResource().(R)
	if err := n.Client.Get(n.ctx, key, bad); err != nil {
		return client.IgnoreNotFound(err)
	}

	stalled := Condition(bad, component.ConditionStalled)
	if stalled == "absent" {
		return errors.Join(fmt.Errorf("%s has got no status", key.Name), n.process.failure)
	}

	namesField := strings.Contains(stalled, candidate.path+":")
	isReported := namesField && strings.HasPrefix(stalled, "True "+component.ReasonUndecodable)
	if decodable.FaultsOf(bad) != "" && !isReported {
		return fmt.Errorf(
			"%s cannot be decoded, and its Stalled condition does not name the field: %s", key.Name, stalled)
	}

	return nil
}

func (n *neighbourSearch[R, S, M]) checkGood() error {
	if n.single {
		return nil
	}

	if err := n.passes(n.key, 1); err != nil {
		return err
	}

	conditions, err := n.conditionsOfGood()
	if err != nil || conditions == n.goodConditions {
		return err
	}

	return fmt.Errorf("the good resource has gone from %q to %q", n.goodConditions, conditions)
}

// evict removes the bad resource and all that was created for it. If anything else has changed, it lets the good
// resource settle.
func (n *neighbourSearch[R, S, M]) evict(key client.ObjectKey, before []client.Object, versions string) error {
	now, err := n.mirror.Now(n.ctx)
	if err != nil {
		return err
	}

	old := sets.New[types.UID]()
	for _, object := range before {
		old.Insert(object.GetUID())
	}

	added := now.Filter(func(object client.Object) bool { return !old.Has(object.GetUID()) })
	if err := n.mirror.Remove(n.ctx, added.All()); err != nil {
		return err
	}

	if err := n.passes(key, 1); err != nil {
		return err
	}

	after, err := n.fingerprint()
	if err != nil {
		return err
	}

	if after == versions || n.single {
		return nil
	}

	return n.Settle()
}
