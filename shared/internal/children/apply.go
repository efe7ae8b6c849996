package children

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Limits are what other steps forbid for now. Each is done when it forbids nothing.
type Limits struct {
	// Create holds back new objects.
	Create outcome.Outcome
	// Shrink holds back fewer replicas, and deleting an object in order to replace it.
	Shrink outcome.Outcome
}

func (l Limits) recreate() outcome.Outcome { return outcome.Worst(l.Create, l.Shrink) }

// Result is how far one child got.
type Result struct {
	outcome.Outcome
	// Live is the object as it now stands, or nil if it could not be applied.
	Live client.Object
}

// Apply makes one child what was rendered. It makes no request while the cache shows that it already is.
func (s *Store) Apply(ctx context.Context, owner Owner, child Child, limits Limits) (Result, error) {
	if missing, err := s.requireServed(child); err != nil || !missing.Done() {
		return Result{Outcome: missing}, err
	}

	cached, err := s.getCached(ctx, child)
	if err != nil {
		return Result{}, fmt.Errorf("reading %s: %w", child.ID(), err)
	}

	if cached != nil && s.memo.matches(owner, child, cached) {
		expansion, err := s.expandClaims(ctx, owner, child)
		return Result{Outcome: expansion, Live: cached}, err
	}

	if _, seen := s.memo.recall(owner, child.ID()); cached == nil && !seen && limits.Create.Done() {
		if result, err := s.create(ctx, owner, child); !apierrors.IsConflict(err) {
			return result, err
		}
	}

	live, err := s.getLive(ctx, child)
	switch {
	case err != nil:
		return Result{}, fmt.Errorf("reading %s: %w", child.ID(), err)
	case live != nil:
		return s.update(ctx, owner, child, live, limits)
	case !limits.Create.Done():
		return Result{Outcome: limits.Create}, nil
	}

	return s.create(ctx, owner, child)
}

// create fails with a conflict if the object exists. The API server ignores a resource version when
// an apply creates, and compares it otherwise, so one that no object has means "only create".
func (s *Store) create(ctx context.Context, owner Owner, child Child) (Result, error) {
	request := child.DeepCopy()
	request.SetResourceVersion("1")

	live, err := s.send(ctx, owner, child, request, "create")
	if apierrors.IsInvalid(err) {
		return Result{Outcome: refused(child, err)}, nil
	}

	return Result{Live: live}, err
}

func (s *Store) update(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured, limits Limits,
) (Result, error) {
	if permission := owner.mayChange(child, live); !permission.Done() {
		return Result{Outcome: permission}, nil
	}

	if err := s.free(ctx, owner, child, live); err != nil {
		return Result{}, err
	}

	child.Unstructured = child.DeepCopy()
	held := holdReplicas(child, live, limits.Shrink)

	volumes, recreating, err := s.fitVolumes(ctx, owner, child, live, limits.recreate())
	if recreating || err != nil {
		return Result{Outcome: volumes}, err
	}

	result := Result{Outcome: outcome.Worst(held, volumes)}
	result.Live, err = child.Kind.typed(live)
	if err != nil || s.memo.matches(owner, child, result.Live) {
		return result, err
	}

	if err := s.takeForeignFields(ctx, owner, child, live); err != nil {
		return Result{}, err
	}

	// The preconditions tie the write to the very object whose ownership was checked.
	request := child.DeepCopy()
	request.SetUID(live.GetUID())
	request.SetResourceVersion(live.GetResourceVersion())

	result.Live, err = s.send(ctx, owner, child, request, "update")
	if apierrors.IsInvalid(err) {
		return s.replaceOrBlock(ctx, owner, child, live, err, limits.recreate())
	}

	return result, err
}

// free takes a recognised object from its owners, which an apply cannot, and offers it so that a crash loses nothing.
func (s *Store) free(ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured) error {
	if !owner.recognises(child, live) || len(live.GetOwnerReferences()) == 0 {
		return nil
	}

	if err := owner.Confirm(ctx); err != nil {
		return err
	}

	patch := client.MergeFromWithOptions(live.DeepCopy(), client.MergeFromWithOptimisticLock{})
	live.SetOwnerReferences(nil)
	live.SetAnnotations(labels.Merge(live.GetAnnotations(), labels.Set{adoptAnnotation: owner.GetName()}))

	if err := s.Client.Patch(ctx, live, patch); err != nil {
		return fmt.Errorf("taking %s over: %w", child.ID(), err)
	}

	return nil
}

func (s *Store) send(
	ctx context.Context, owner Owner, child Child, request *unstructured.Unstructured, verb string,
) (client.Object, error) {
	if err := owner.Confirm(ctx); err != nil {
		return nil, err
	}

	before := request.GetResourceVersion()

	if err := s.apply(ctx, owner, request); err != nil {
		return nil, fmt.Errorf("applying %s: %w", child.ID(), err)
	}

	if request.GetResourceVersion() != before {
		s.Wrote(ctx, verb, child.ID())
	}

	live, err := child.Kind.typed(request)
	if err != nil {
		return nil, err
	}

	s.memo.remember(owner, child, live)

	return live, nil
}

// apply overwrites the request with the server's answer.
func (s *Store) apply(
	ctx context.Context, owner Owner, request *unstructured.Unstructured, options ...client.ApplyOption,
) error {
	options = append(options, client.FieldOwner(owner.Operator), client.ForceOwnership)
	return s.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(request), options...)
}

// holdReplicas keeps the live number of replicas while shrinking is forbidden.
func holdReplicas(child Child, live *unstructured.Unstructured, shrink outcome.Outcome) outcome.Outcome {
	wanted, rendered, _ := unstructured.NestedInt64(child.Object, "spec", "replicas")
	running, _, _ := unstructured.NestedInt64(live.Object, "spec", "replicas")
	if !rendered || wanted >= running || shrink.Done() {
		return outcome.Done()
	}

	child.Object["spec"].(map[string]any)["replicas"] = running

	return shrink
}
