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

// Blueprint is a Definition without its type parameters, so that the command line can hold several kinds.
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
	view := &View{Reader: objects, Mode: Rendering, live: objects, scheme: scheme}

	draft, err := d.draft(ctx, view, resource.(R))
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
	view := &View{Reader: cluster, Mode: Planning, live: cluster, scheme: cluster.Scheme(), store: store}

	draft, err := d.draft(ctx, view, resource.(R))
	if err != nil {
		return Preview{}, err
	}

	preview := Preview{Warnings: draft.warnings}
	rendered := sets.New[children.ID]()

	for _, child := range draft.children {
		change, err := store.Preview(ctx, draft.owner, child)
		if err != nil {
			return Preview{}, fmt.Errorf("trying %s: %w", child.ID(), err)
		}

		rendered.Insert(child.ID())
		preview.Changes = append(preview.Changes, Change{Before: change.Before, After: change.After})
		preview.Effects = append(preview.Effects, change.Notes...)
	}

	for _, step := range d.Registry {
		if action, isAction := step.(Action[S]); isAction && action.Plan != nil {
			preview.Effects = append(preview.Effects, action.Plan(draft.state)...)
		}
	}

	for _, name := range d.Registry.Names() {
		leftovers, err := store.Leftovers(ctx, cluster, draft.owner, name, draft.kinds[name], rendered)
		if err != nil {
			return Preview{}, err
		}

		if err := preview.addDeletions(leftovers); err != nil {
			return Preview{}, err
		}
	}

	return preview, nil
}

func (p *Preview) addDeletions(leftovers []children.Leftover) error {
	for _, leftover := range leftovers {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(leftover.Object)
		if err != nil {
			return err
		}

		before := &unstructured.Unstructured{Object: content}
		before.SetKind(leftover.ID.Kind.Kind)

		p.Changes = append(p.Changes, Change{Before: before})
		p.Effects = append(p.Effects, "deletes "+leftover.ID.String())
	}

	return nil
}

// draft is a resource that has been observed and rendered, with nothing applied.
type draft[S any] struct {
	owner    children.Owner
	kinds    map[string][]children.Kind
	state    S
	warnings []string
	children []children.Child
}

func (d Definition[R, S]) draft(ctx context.Context, view *View, resource R) (*draft[S], error) {
	gvk, kinds, err := d.resolve(view.scheme)
	if err != nil {
		return nil, err
	}

	view.records = d.recordsOf(resource, gvk.GroupKind())
	if err := view.records.read(ctx, view.live); err != nil {
		return nil, err
	}

	state, err := d.Observe(ctx, view, resource)
	if err != nil {
		return nil, err
	}

	warnings, err := d.warnings(resource, state)
	if err != nil {
		return nil, err
	}

	result := &draft[S]{
		owner:    children.Owner{Object: resource, GVK: gvk, Operator: d.Operator},
		kinds:    kinds,
		state:    state,
		warnings: warnings,
	}

	for _, component := range d.Registry.components() {
		rendered, err := component.children(result.owner, kinds, state)
		if err != nil {
			return nil, err
		}

		result.children = append(result.children, rendered...)
	}

	return result, nil
}

// warnings fails if the operator would refuse the resource.
func (d Definition[R, S]) warnings(resource R, state S) ([]string, error) {
	var warnings []string

	if d.Review != nil {
		reviewed, err := d.Review(state)
		if err != nil {
			return nil, err
		}

		warnings = append(warnings, reviewed...)
	}

	if d.Unsupported != nil {
		warnings = append(warnings, d.Unsupported(resource, state).Sentences()...)
	}

	if d.isSuspended(resource) {
		warnings = append(warnings, "the resource is suspended, so nothing changes until it is resumed")
	}

	return warnings, nil
}
