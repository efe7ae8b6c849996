package children

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// sizedClaim is a StatefulSet's claim, with the size that its template now asks for.
type sizedClaim struct {
	*corev1.PersistentVolumeClaim
	wanted resource.Quantity
}

func (c sizedClaim) size() *resource.Quantity { return c.Spec.Resources.Requests.Storage() }

func (c sizedClaim) isTooSmall() bool { return c.size().Cmp(c.wanted) < 0 }

// resizeVolumes carries out a change of a StatefulSet's claim templates, which are immutable. It expands the
// claims, and then deletes the StatefulSet without its pods, for the next pass to create. Each step follows from
// what is observed, so a crash loses nothing.
//
// While that cannot be done, the child is given the live templates, so that its other changes go ahead. The flag
// is true once the StatefulSet has been deleted.
func (s *Store) resizeVolumes(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured, limit outcome.Outcome,
) (outcome.Outcome, bool, error) {
	if !child.Kind.ExpandVolumes {
		return outcome.Done(), false, nil
	}

	expansion, err := s.expandClaims(ctx, owner, child)
	if err != nil {
		return outcome.Outcome{}, false, err
	}

	resized, permission, err := s.templatesResized(ctx, child, live)
	if err != nil {
		return outcome.Outcome{}, false, err
	}
	if !resized {
		return expansion, false, nil
	}

	permission = outcome.Worst(expansion, permission, limit)
	if permission.Done() {
		permission, err = s.tryCreate(ctx, child)
		if err != nil {
			return outcome.Outcome{}, false, err
		}
	}

	if !permission.Done() {
		if err := keepTemplates(child, live); err != nil {
			return outcome.Outcome{}, false, err
		}

		return permission, false, nil
	}

	if err := s.Delete(ctx, owner, child.ID(), live, metav1.DeletePropagationOrphan); err != nil {
		return outcome.Outcome{}, false, err
	}

	recreating := outcome.Waiting("ExpandingVolumes",
		"%s is being created again with the new volume size; its pods keep running", child.ID())

	return recreating, true, nil
}

func keepTemplates(child Child, live *unstructured.Unstructured) error {
	templates, _, _ := unstructured.NestedSlice(live.Object, "spec", "volumeClaimTemplates")
	return unstructured.SetNestedSlice(child.Object, templates, "spec", "volumeClaimTemplates")
}

// templatesResized reports whether any claim template's size changes. The outcome is done if that is allowed.
func (s *Store) templatesResized(
	ctx context.Context, child Child, live *unstructured.Unstructured,
) (bool, outcome.Outcome, error) {
	var current appsv1.StatefulSet
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &current); err != nil {
		return false, outcome.Outcome{}, err
	}

	rendered, claims, err := s.claimsOf(ctx, child)
	if err != nil {
		return false, outcome.Outcome{}, err
	}

	before := templateSizes(&current)
	resized := false
	shrunk := false

	for name, size := range templateSizes(rendered) {
		if old, exists := before[name]; exists {
			resized = resized || !size.Equal(old)
			shrunk = shrunk || size.Cmp(old) < 0
		}
	}

	// A template may shrink back to the size of its claims, which is how a failed expansion is reverted.
	for _, claim := range claims {
		if shrunk && claim.size().Cmp(claim.wanted) > 0 {
			return true, outcome.Blocked("VolumeCannotShrink",
				"claim %s cannot shrink from %s to %s. Set the size back", claim.Name, claim.size(), &claim.wanted), nil
		}
	}

	return resized, outcome.Done(), nil
}

// expandClaims grows every claim that is smaller than its template, or none if a class forbids it.
func (s *Store) expandClaims(ctx context.Context, owner Owner, child Child) (outcome.Outcome, error) {
	if !child.Kind.ExpandVolumes {
		return outcome.Done(), nil
	}

	_, claims, err := s.claimsOf(ctx, child)
	if err != nil {
		return outcome.Outcome{}, err
	}

	var small []sizedClaim
	for _, claim := range claims {
		if !claim.isTooSmall() || claim.DeletionTimestamp != nil {
			continue
		}

		allowed, err := s.classAllowsExpansion(ctx, claim)
		if err != nil || !allowed.Done() {
			return allowed, err
		}

		// A claim cannot be changed until it is bound. A later pass finds it then.
		if claim.Status.Phase == corev1.ClaimBound {
			small = append(small, claim)
		}
	}

	for _, claim := range small {
		result, err := s.expand(ctx, owner, claim)
		if err != nil || !result.Done() {
			return result, err
		}
	}

	return outcome.Done(), nil
}

func (s *Store) classAllowsExpansion(ctx context.Context, claim sizedClaim) (outcome.Outcome, error) {
	name := ptr.Deref(claim.Spec.StorageClassName, "")
	if name == "" {
		return claim.cannotGrow("it has no storage class"), nil
	}

	var class storagev1.StorageClass
	err := s.Live.Get(ctx, client.ObjectKey{Name: name}, &class)
	switch {
	case apierrors.IsNotFound(err):
		return claim.cannotGrow("storage class " + name + " does not exist"), nil
	case apierrors.IsForbidden(err):
		// An operator confined to one namespace cannot look, and learns the answer by trying.
		return outcome.Done(), nil
	case err != nil:
		return outcome.Outcome{}, fmt.Errorf("reading storage class %s: %w", name, err)
	case !ptr.Deref(class.AllowVolumeExpansion, false):
		return claim.cannotGrow("storage class " + name + " does not set allowVolumeExpansion"), nil
	}

	return outcome.Done(), nil
}

func (s *Store) expand(ctx context.Context, owner Owner, claim sizedClaim) (outcome.Outcome, error) {
	if err := owner.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	grown := claim.DeepCopy()
	grown.Spec.Resources.Requests[corev1.ResourceStorage] = claim.wanted
	patch := client.MergeFromWithOptions(claim.PersistentVolumeClaim, client.MergeFromWithOptimisticLock{})

	err := s.Client.Patch(ctx, grown, patch)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return claim.cannotGrow(err.Error()), nil
	}
	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("expanding claim %s: %w", claim.Name, err)
	}

	s.Wrote(ctx, "expand", ID{
		Kind:      schema.GroupKind{Kind: "PersistentVolumeClaim"},
		ObjectKey: client.ObjectKeyFromObject(grown),
	})

	return outcome.Done(), nil
}

func (c sizedClaim) cannotGrow(why string) outcome.Outcome {
	return outcome.Blocked(ReasonNotExpandable,
		"claim %s cannot grow from %s to %s, because %s. Allow expansion, or set the size back",
		c.Name, c.size(), &c.wanted, why)
}

// ReasonNotExpandable is the reason given when a claim cannot grow.
const ReasonNotExpandable = "VolumeNotExpandable"

// claimsOf returns a rendered StatefulSet with its claims. Those of ordinals that were scaled away are included,
// since a scale-out uses them again.
func (s *Store) claimsOf(ctx context.Context, child Child) (*appsv1.StatefulSet, []sizedClaim, error) {
	set := &appsv1.StatefulSet{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(child.Object, set); err != nil {
		return nil, nil, err
	}

	if set.Spec.Selector == nil {
		return set, nil, nil
	}

	var list corev1.PersistentVolumeClaimList

	err := s.Client.List(ctx, &list, client.InNamespace(set.Namespace), client.MatchingLabels(set.Spec.Selector.MatchLabels))
	if err != nil {
		return nil, nil, fmt.Errorf("listing the claims of %s: %w", child.ID(), err)
	}

	// The cache lists in any order, and a message that names a claim must not change from pass to pass.
	slices.SortFunc(list.Items, func(a, b corev1.PersistentVolumeClaim) int { return strings.Compare(a.Name, b.Name) })

	var claims []sizedClaim

	for _, template := range set.Spec.VolumeClaimTemplates {
		wanted := *template.Spec.Resources.Requests.Storage()

		for i := range list.Items {
			if isClaimOf(list.Items[i].Name, template.Name, set.Name) {
				claims = append(claims, sizedClaim{PersistentVolumeClaim: &list.Items[i], wanted: wanted})
			}
		}
	}

	return set, claims, nil
}

// isClaimOf reports whether a name has the form TEMPLATE-SET-ORDINAL.
func isClaimOf(claim, template, set string) bool {
	ordinal, hasPrefix := strings.CutPrefix(claim, template+"-"+set+"-")
	_, err := strconv.ParseUint(ordinal, 10, 31)

	return hasPrefix && err == nil
}

func templateSizes(set *appsv1.StatefulSet) map[string]resource.Quantity {
	sizes := map[string]resource.Quantity{}
	for _, template := range set.Spec.VolumeClaimTemplates {
		sizes[template.Name] = *template.Spec.Resources.Requests.Storage()
	}

	return sizes
}
