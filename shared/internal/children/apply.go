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

// recreate holds back deleting a child in order to create it again.
func (l Limits) recreate() outcome.Outcome { return outcome.Worst(l.Create, l.Shrink) }

// Result is how far one child got.
type Result struct {
	outcome.Outcome
	// Live is the object as it now stands, or nil if it could not be applied.
	Live client.Object
}

// Apply makes one child in the cluster match what was rendered. It makes no request while the cache shows that
// it already does.
func (s *Store) Apply(ctx context.Context, owner Owner, child Child, limits Limits) (Result, error) {
	served, err := s.requireServed(child)
	if err != nil {
		return Result{}, err
	}
	if !served.Done() {
		return Result{Outcome: served}, nil
	}

	cached, err := s.getCached(ctx, child)
	if err != nil {
		return Result{}, fmt.Errorf("reading %s: %w", child.ID(), err)
	}

	if cached != nil && s.memo.matches(owner, child, cached) {
		expansion, err := s.expandClaims(ctx, owner, child)
		return Result{Outcome: expansion, Live: cached}, err
	}

	// A child that has never been seen is most likely new, so creating it at once saves a read.
	_, wasApplied := s.memo.recall(owner, child.ID())
	if cached == nil && !wasApplied && limits.Create.Done() {
		result, err := s.create(ctx, owner, child)
		if !apierrors.IsConflict(err) {
			return result, err
		}
	}

	live, err := s.getLive(ctx, child)
	if err != nil {
		return Result{}, fmt.Errorf("reading %s: %w", child.ID(), err)
	}

	if live != nil {
		return s.update(ctx, owner, child, live, limits)
	}

	if !limits.Create.Done() {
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

	if err := s.removeFormerOwners(ctx, owner, child, live); err != nil {
		return Result{}, err
	}

	// The next two steps may put live values in place of rendered ones, so they get a copy.
	child.Unstructured = child.DeepCopy()
	replicas := holdReplicas(child, live, limits.Shrink)

	volumes, isRecreating, err := s.resizeVolumes(ctx, owner, child, live, limits.recreate())
	if err != nil {
		return Result{}, err
	}
	if isRecreating {
		return Result{Outcome: volumes}, nil
	}

	heldBack := outcome.Worst(replicas, volumes)

	current, err := child.Kind.typed(live)
	if err != nil {
		return Result{}, err
	}

	if s.memo.matches(owner, child, current) {
		return Result{Outcome: heldBack, Live: current}, nil
	}

	if err := s.takeForeignFields(ctx, owner, child, live); err != nil {
		return Result{}, err
	}

	// The preconditions tie the write to the very object whose ownership was checked.
	request := child.DeepCopy()
	request.SetUID(live.GetUID())
	request.SetResourceVersion(live.GetResourceVersion())

	updated, err := s.send(ctx, owner, child, request, "update")
	if apierrors.IsInvalid(err) {
		return s.replaceOrBlock(ctx, owner, child, live, err, limits.recreate())
	}
	if err != nil {
		return Result{}, err
	}

	return Result{Outcome: heldBack, Live: updated}, nil
}

// removeFormerOwners strips the owner references from an object that TakeOverIf recognises, which an apply cannot
// do. The same patch marks it for adoption, because without them it might not be recognised after a crash.
func (s *Store) removeFormerOwners(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured,
) error {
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

// send confirms the owner, applies the request, and remembers the result.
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

// holdReplicas gives the child the live number of replicas while shrinking is forbidden, and then returns why.
func holdReplicas(child Child, live *unstructured.Unstructured, shrink outcome.Outcome) outcome.Outcome {
	wanted, hasReplicas, _ := unstructured.NestedInt64(child.Object, "spec", "replicas")
	running, _, _ := unstructured.NestedInt64(live.Object, "spec", "replicas")

	wouldShrink := hasReplicas && wanted < running
	if !wouldShrink || shrink.Done() {
		return outcome.Done()
	}

	child.Object["spec"].(map[string]any)["replicas"] = running

	return shrink
}
