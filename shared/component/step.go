package component

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Step is a Component or an Action over the state S.
type Step[S any] interface {
	name() string
	prerequisites() []string
	run(context.Context, *run[S]) StepResult
	teardown(context.Context, *run[S]) (outcome.Outcome, error)
}

// Component is a named part of what a resource needs. The library applies what it renders, repairs
// drift, and prunes what it no longer renders.
type Component[S any] struct {
	Name string
	// Needs names earlier steps. Until they are done, this component creates and prunes nothing. While
	// a needed component is applied but not ready, existing children are still updated, because one of those
	// updates may be the fix.
	Needs []string
	// Owns lists every kind that Render may return. Keep a retired kind here, so that it is pruned.
	Owns []Kind
	// HeldBy names an earlier action, such as a drain. Until that is done, no child of this component
	// is pruned, replaced or given fewer replicas.
	HeldBy string
	// Render returns the children that should exist. It must use no client, clock or randomness.
	Render func(S) ([]runtime.ApplyConfiguration, error)
	// Ready reports whether the children work. It gets them as they are in the cluster, in the order rendered.
	// Without it, the component is done once they are applied.
	Ready func(state S, live []client.Object) outcome.Outcome
}

// Kind is a kind of child, and the policy for it. By default a child lives in its owner's namespace
// and goes when the owner does, and a change to an immutable field blocks the component.
type Kind struct {
	// Object is an empty object of the kind.
	Object client.Object
	// Retain keeps children when they are no longer rendered and when the owner is deleted. Use it for
	// keys and passwords that are needed to read a volume again. Volume claims are always retained.
	Retain bool
	// Elsewhere allows children that are cluster-scoped or in other namespaces.
	Elsewhere bool
	// ReplaceOn lists immutable fields, such as "parameters". When the API server refuses a change to
	// those alone, the child is deleted and created again.
	ReplaceOn []string
	// ExpandVolumes, for StatefulSets, carries a larger claim template to the claims, and recreates the
	// StatefulSet around its running pods. The claims must be among the Definition's Watches.
	ExpandVolumes bool
	// KeepForeignFields leaves what others add to a child's spec or data, which is otherwise drift. A retained
	// child has no owner reference of ours, so another controller may then add itself as its owner too, as
	// Cluster API does with a cluster's parts.
	KeepForeignFields bool
	// TakeOver adopts an object that another operator made, if it has an owner reference to this resource.
	// Set it only where the rendered child can replace that object.
	TakeOver bool
	// TakeOverIf adopts the objects for which it returns true, and removes their owner references.
	TakeOverIf func(existing, resource client.Object) bool
	// Optional is for a kind whose CRD may be missing. The operator starts without the CRD, and notices when it
	// is installed. Until then, rendering such a child blocks the component. View.Serves tells whether it is there.
	Optional bool
}

// ReasonVolumeNotExpandable is a component's reason when ExpandVolumes cannot grow a claim.
const ReasonVolumeNotExpandable = children.ReasonNotExpandable

// ReasonCRDMissing is a component's reason while it renders an Optional kind that the cluster lacks.
const ReasonCRDMissing = children.ReasonCRDMissing

// Action is an idempotent step against the world. It runs on every pass, so it should do no I/O when
// the state shows that there is nothing to do.
type Action[S any] struct {
	Name string
	// Needs names earlier steps that must be done before this one runs.
	Needs []string
	// After names earlier components whose children must have been applied, whether they are ready or not.
	After []string
	Run   func(context.Context, *Pass, S) (outcome.Outcome, error)
	// Teardown, if set, undoes the action when the resource is deleted. It may be called although Run never was.
	Teardown func(context.Context, *Pass, S) (outcome.Outcome, error)
	// Plan, if set, says in words what Run would restart, drain or delete. It must be pure.
	Plan func(S) []string
}

func (c Component[S]) name() string { return c.Name }

func (c Component[S]) prerequisites() []string { return c.Needs }

func (a Action[S]) name() string { return a.Name }

func (a Action[S]) prerequisites() []string { return slices.Concat(a.Needs, a.After) }
