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

// fitVolumes gets a StatefulSet past its immutable claim templates: it expands the claims, then deletes
// the StatefulSet without its pods, for the next pass to create. Each step follows from what is
// observed, so a crash loses nothing. Until that can be done, the child keeps the live templates and
// its other changes go ahead.
func (s *Store) fitVolumes(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured, limit outcome.Outcome,
) (result outcome.Outcome, recreating bool, err error) {
	result, err = s.expandClaims(ctx, owner, child)
	if err != nil || !child.Kind.ExpandVolumes {
		return result, false, err
	}

	resized, obstacle, err := s.templatesResized(ctx, child, live)
	if err != nil || !resized {
		return result, false, err
	}

	result = outcome.Worst(result, obstacle, limit)
	if result.Done() {
		result, err = s.tryCreate(ctx, child)
		if err != nil {
			return result, false, err
		}
	}

	if !result.Done() {
		return result, false, keepTemplates(child, live)
	}

	err = s.Delete(ctx, owner, child.ID(), live, metav1.DeletePropagationOrphan)

	return outcome.Waiting("ExpandingVolumes",
		"%s is being created again with the new volume size; its pods keep running", child.ID()), true, err
}

func keepTemplates(child Child, live *unstructured.Unstructured) error {
	templates, _, _ := unstructured.NestedSlice(live.Object, "spec", "volumeClaimTemplates")
	return unstructured.SetNestedSlice(child.Object, templates, "spec", "volumeClaimTemplates")
}

// templatesResized reports whether any template's size changes, and what stands against that.
func (s *Store) templatesResized(
	ctx context.Context, child Child, live *unstructured.Unstructured,
) (resized bool, obstacle outcome.Outcome, err error) {
	var current appsv1.StatefulSet
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &current); err != nil {
		return false, obstacle, err
	}

	rendered, claims, err := s.claimsOf(ctx, child)
	if err != nil {
		return false, obstacle, err
	}

	before := templateSizes(&current)
	shrunk := false
	for name, size := range templateSizes(rendered) {
		if old, exists := before[name]; exists {
			resized = resized || !size.Equal(old)
			shrunk = shrunk || size.Cmp(old) < 0
		}
	}

	for _, claim := range claims {
		if shrunk && claim.size().Cmp(claim.wanted) > 0 {
			return true, outcome.Blocked("VolumeCannotShrink",
				"claim %s cannot shrink from %s to %s. Set the size back",
				claim.Name, claim.size(), &claim.wanted), nil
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
		if claim.size().Cmp(claim.wanted) >= 0 || claim.DeletionTimestamp != nil {
			continue
		}

		if allowed, err := s.classAllowsExpansion(ctx, claim); err != nil || !allowed.Done() {
			return allowed, err
		}

		// A claim cannot be changed until it is bound. A later pass finds it then.
		if claim.Status.Phase == corev1.ClaimBound {
			small = append(small, claim)
		}
	}

	for _, claim := range small {
		if result, err := s.expand(ctx, owner, claim); err != nil || !result.Done() {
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
	err := s.Client.Patch(ctx, grown, client.MergeFromWithOptions(claim.PersistentVolumeClaim, client.MergeFromWithOptimisticLock{}))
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

// claimsOf includes the claims of ordinals that were scaled away, since they are used again.
func (s *Store) claimsOf(ctx context.Context, child Child) (*appsv1.StatefulSet, []sizedClaim, error) {
	var set appsv1.StatefulSet
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(child.Object, &set); err != nil || set.Spec.Selector == nil {
		return &set, nil, err
	}

	var list corev1.PersistentVolumeClaimList
	if err := s.Client.List(ctx, &list, client.InNamespace(set.Namespace), client.MatchingLabels(set.Spec.Selector.MatchLabels)); err != nil {
		return nil, nil, fmt.Errorf("listing the claims of %s: %w", child.ID(), err)
	}

	// The cache lists in any order, and a message that names a claim must not change from pass to pass.
	slices.SortFunc(list.Items, func(a, b corev1.PersistentVolumeClaim) int { return strings.Compare(a.Name, b.Name) })

	var claims []sizedClaim
	for _, template := range set.Spec.VolumeClaimTemplates {
		for i := range list.Items {
			suffix, found := strings.CutPrefix(list.Items[i].Name, template.Name+"-"+set.Name+"-")
			if _, err := strconv.ParseUint(suffix, 10, 31); found && err == nil {
				claims = append(claims, sizedClaim{&list.Items[i], *template.Spec.Resources.Requests.Storage()})
			}
		}
	}

	return &set, claims, nil
}

func templateSizes(set *appsv1.StatefulSet) map[string]resource.Quantity {
	sizes := map[string]resource.Quantity{}
	for _, template := range set.Spec.VolumeClaimTemplates {
		sizes[template.Name] = *template.Spec.Resources.Requests.Storage()
	}

	return sizes
}
