package children

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Leftover is a child that exists and is no longer rendered.
type Leftover struct {
	ID     ID
	Object client.Object
}

// Leftovers lists a component's children, except for those to keep and those of retained kinds.
func (s *Store) Leftovers(
	ctx context.Context, reader client.Reader, owner Owner, component string, kinds []Kind, keep sets.Set[ID],
) ([]Leftover, error) {
	var leftovers []Leftover
	for _, kind := range kinds {
		if kind.Retain {
			continue
		}

		if kind.Optional {
			served, err := s.Serves(kind.GVK)
			if err != nil {
				return nil, err
			}
			if !served {
				continue
			}
		}

		list, err := kind.emptyList(s.Client.Scheme())
		if err != nil {
			return nil, err
		}

		options := []client.ListOption{owner.selector(component)}
		if !kind.Elsewhere {
			options = append(options, client.InNamespace(owner.GetNamespace()))
		}

		// A CRD that has been removed took its objects with it.
		if err := reader.List(ctx, list, options...); err != nil && (!kind.Optional || !apierrors.IsNotFound(err)) {
			return nil, fmt.Errorf("listing %s objects: %w", kind.GVK.Kind, err)
		}

		if err := meta.EachListItem(list, func(item runtime.Object) error {
			if object := item.(client.Object); !keep.Has(kind.id(object)) && owner.mayDelete(object) {
				leftovers = append(leftovers, Leftover{ID: kind.id(object), Object: object})
			}

			return nil
		}); err != nil {
			return nil, err
		}
	}

	slices.SortFunc(leftovers, func(a, b Leftover) int { return strings.Compare(a.ID.String(), b.ID.String()) })

	return leftovers, nil
}

// Prune deletes leftovers, and is done once those that have finalizers are gone too.
func (s *Store) Prune(ctx context.Context, owner Owner, leftovers []Leftover) (outcome.Outcome, error) {
	var result outcome.Outcome
	for _, leftover := range leftovers {
		if leftover.Object.GetDeletionTimestamp() == nil {
			if err := s.Delete(ctx, owner, leftover.ID, leftover.Object, metav1.DeletePropagationBackground); err != nil {
				return result, err
			}
		}

		if finalizers := leftover.Object.GetFinalizers(); len(finalizers) > 0 {
			result = outcome.Worst(result, outcome.Waiting("ChildTerminating", "%s is being deleted, and waits for %s", leftover.ID, strings.Join(finalizers, ", ")))
		}
	}

	return result, nil
}

// Delete removes an object only if both it and its owner are still as they were observed.
func (s *Store) Delete(
	ctx context.Context, owner Owner, id ID, object client.Object, propagation metav1.DeletionPropagation,
) error {
	if err := owner.Confirm(ctx); err != nil {
		return err
	}

	uid := object.GetUID()
	version := object.GetResourceVersion()
	err := s.Client.Delete(ctx, object, client.Preconditions{UID: &uid, ResourceVersion: &version}, client.PropagationPolicy(propagation))
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting %s: %w", id, err)
	}

	if err == nil {
		s.Wrote(ctx, "delete", id)
	}

	return nil
}

func (k Kind) emptyList(scheme *runtime.Scheme) (client.ObjectList, error) {
	gvk := k.GVK.GroupVersion().WithKind(k.GVK.Kind + "List")
	if _, untyped := k.Object.(runtime.Unstructured); untyped {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(gvk)

		return list, nil
	}

	list, err := scheme.New(gvk)
	if err != nil {
		return nil, err
	}

	return list.(client.ObjectList), nil
}
