package component

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// Blueprint is a Definition of any kind, as the command line uses it.
type Blueprint interface {
	NewResource() Resource
	Render(ctx context.Context, scheme *runtime.Scheme, objects client.Reader, resource Resource) (Preview, error)
	Plan(ctx context.Context, cluster client.Client, resource Resource) (Preview, error)
	Tree(resource Resource) []Branch
}

// Preview is what the operator would do for a resource.
type Preview struct {
	Warnings []string
	Changes  []Change
	// Effects say in words what would restart, drain or be deleted.
	Effects []string
}

// Change is one child before and after. A new child has no Before, and a pruned one no After.
type Change struct{ Before, After *unstructured.Unstructured }

// NewResource returns an empty resource.
func (d Definition[R, S]) NewResource() Resource { return d.New() }

// Render returns the children of a resource, given the objects that it refers to.
func (d Definition[R, S]) Render(
	ctx context.Context, scheme *runtime.Scheme, objects client.Reader, resource Resource,
) (Preview, error) {
	draft, err := d.draft(ctx, &View{Reader: objects, Mode: Rendering, live: objects, scheme: scheme}, resource)
	if err != nil {
		return Preview{}, err
	}

	preview := Preview{Warnings: draft.warnings}
	for _, child := range draft.children {
		preview.Changes = append(preview.Changes, Change{After: child.Unstructured})
	}

	return preview, nil
}

// Plan compares a resource's children with those in the cluster, and changes nothing.
func (d Definition[R, S]) Plan(ctx context.Context, cluster client.Client, resource Resource) (Preview, error) {
	cluster = client.NewDryRunClient(cluster)
	store := &children.Store{Client: cluster, Live: cluster}
	rendered := sets.New[children.ID]()

	draft, err := d.draft(ctx, &View{
		Reader: cluster,
		Mode:   Planning,
		live:   cluster,
		scheme: cluster.Scheme(),
		store:  store,
	}, resource)
	if err != nil {
		return Preview{}, err
	}

	preview := Preview{Warnings: draft.warnings}
	for _, child := range draft.children {
		rendered.Insert(child.ID())

		change, err := store.Preview(ctx, draft.owner, child)
		if err != nil {
			return Preview{}, fmt.Errorf("trying %s: %w", child.ID(), err)
		}

		preview.Changes = append(preview.Changes, Change{Before: change.Before, After: change.After})
		preview.Effects = append(preview.Effects, change.Notes...)
	}

	for _, step := range d.Registry {
		if action, ok := step.(Action[S]); ok && action.Plan != nil {
			preview.Effects = append(preview.Effects, action.Plan(draft.state)...)
		}
	}

	for _, name := range d.Registry.Names() {
		leftovers, err := store.Leftovers(ctx, cluster, draft.owner, name, draft.kinds[name], rendered)
		if err != nil {
			return Preview{}, err
		}

		for _, leftover := range leftovers {
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(leftover.Object)
			if err != nil {
				return Preview{}, err
			}

			before := &unstructured.Unstructured{Object: content}
			before.SetKind(leftover.ID.Kind.Kind)
			preview.Changes = append(preview.Changes, Change{Before: before})
			preview.Effects = append(preview.Effects, "deletes "+leftover.ID.String())
		}
	}

	return preview, nil
}

type draft[S any] struct {
	owner    children.Owner
	kinds    map[string][]children.Kind
	state    S
	warnings []string
	children []children.Child
}

func (d Definition[R, S]) draft(ctx context.Context, view *View, resource Resource) (result draft[S], err error) {
	result.owner = children.Owner{Object: resource, Operator: d.Operator}
	result.owner.GVK, result.kinds, err = d.resolve(view.scheme)
	if err != nil {
		return result, err
	}

	view.records = d.recordsOf(resource.(R), result.owner.GVK.GroupKind())
	if err := view.records.read(ctx, view.live); err != nil {
		return result, err
	}

	result.state, err = d.Observe(ctx, view, resource.(R))
	if err != nil {
		return result, err
	}

	if d.Review != nil {
		result.warnings, err = d.Review(result.state)
		if err != nil {
			return result, err
		}
	}

	if d.Unsupported != nil {
		result.warnings = append(result.warnings, d.Unsupported(resource.(R), result.state).Sentences()...)
	}

	if d.Suspended != nil && d.Suspended(resource.(R)) {
		result.warnings = append(result.warnings, "the resource is suspended, so nothing changes until it is resumed")
	}

	for _, step := range d.Registry {
		if component, ok := step.(Component[S]); ok {
			rendered, err := component.children(result.owner, result.kinds, result.state)
			if err != nil {
				return result, err
			}

			result.children = append(result.children, rendered...)
		}
	}

	return result, nil
}
