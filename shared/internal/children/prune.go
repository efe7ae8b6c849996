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

		items, err := s.listChildren(ctx, reader, owner, component, kind)
		if err != nil {
			return nil, err
		}

		for _, item := range items {
			object := item.(client.Object)
			if !keep.Has(kind.id(object)) && owner.mayDelete(object) {
				leftovers = append(leftovers, Leftover{ID: kind.id(object), Object: object})
			}
		}
	}

	slices.SortFunc(leftovers, func(a, b Leftover) int { return strings.Compare(a.ID.String(), b.ID.String()) })

	return leftovers, nil
}

func (s *Store) listChildren(
	ctx context.Context, reader client.Reader, owner Owner, component string, kind Kind,
) ([]runtime.Object, error) {
	if kind.Optional {
		served, err := s.Serves(kind.GVK)
		if err != nil || !served {
			return nil, err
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

	err = reader.List(ctx, list, options...)

	// A CRD that has been removed took its objects with it.
	if kind.Optional && apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("listing %s objects: %w", kind.GVK.Kind, err)
	}

	return meta.ExtractList(list)
}

// Prune deletes leftovers, and is done once those that have finalizers are gone too.
func (s *Store) Prune(ctx context.Context, owner Owner, leftovers []Leftover) (outcome.Outcome, error) {
	result := outcome.Done()

	for _, leftover := range leftovers {
		if leftover.Object.GetDeletionTimestamp() == nil {
			err := s.Delete(ctx, owner, leftover.ID, leftover.Object, metav1.DeletePropagationBackground)
			if err != nil {
				return outcome.Outcome{}, err
			}
		}

		if finalizers := leftover.Object.GetFinalizers(); len(finalizers) > 0 {
			terminating := outcome.Waiting("ChildTerminating",
				"%s is being deleted, and waits for %s", leftover.ID, strings.Join(finalizers, ", "))
			result = outcome.Worst(result, terminating)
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

	unchanged := client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}

	err := s.Client.Delete(ctx, object, unchanged, client.PropagationPolicy(propagation))
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("deleting %s: %w", id, err)
	}

	s.Wrote(ctx, "delete", id)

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
