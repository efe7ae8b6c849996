// Package clusterspec is what the three kinds share in turning a spec into a nodegroup.Cluster: it reads what the
// spec refers to, and checks what the CRD cannot.
package clusterspec

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The reasons of obstacles. Only the first is the resource's own fault, whatever else exists.
const (
	ReasonInvalidSpec         = "InvalidSpec"
	ReasonReferenceUnreadable = "ReferenceUnreadable"
	ReasonInvalidReference    = "InvalidReference"
	ReasonImmutable           = "CannotChange"
)

// Source is a component.View, or what stands in for one.
type Source interface {
	client.Reader
	Reference(context.Context, client.ObjectKey, client.Object) error
	Live() client.Reader
}

// Resolver goes on after a problem, so that its callers need not check each step.
type Resolver struct {
	Source
	Mode    component.Mode
	Cluster nodegroup.Cluster

	obstacles             []outcome.Outcome
	warnings, unsupported []string
	failure               error
}

// Func fills in a Resolver's Cluster for one kind, and returns whatever else that kind needs.
type Func[R component.Resource, X any] func(context.Context, *Resolver, R) X

// Describe is the operate.Kind's.
func (f Func[R, X]) Describe(ctx context.Context, view *component.View, resource R) (common.Description[X], error) {
	return f.run(ctx, view, view.Mode, resource)
}

func (f Func[R, X]) run(
	ctx context.Context, source Source, mode component.Mode, resource R,
) (common.Description[X], error) {
	r := &Resolver{
		Source:  source,
		Mode:    mode,
		Cluster: nodegroup.Cluster{Namespace: resource.GetNamespace(), Name: resource.GetName()},
	}

	r.unsupported, r.failure = unsupportedIn(resource)

	extra := f(ctx, r, resource)
	d := common.Description[X]{Cluster: r.Cluster, Extra: extra, Warnings: r.warnings, Unsupported: r.unsupported}

	if len(r.obstacles) > 0 {
		invalid := slices.IndexFunc(r.obstacles, func(o outcome.Outcome) bool { return o.Reason == ReasonInvalidSpec })
		d.Obstacle = r.obstacles[max(0, invalid)]
	}

	// Unless it is only the change that is refused, the groups may rest on defaults for what could not be read.
	if slices.ContainsFunc(r.obstacles, func(o outcome.Outcome) bool { return o.Reason != ReasonImmutable }) {
		d.Cluster.Groups = nil
	}

	return d, r.failure
}

// Begin says what kind of cluster it is.
func (r *Resolver) Begin(kind string, mode doris.Mode) {
	r.Cluster.Kind = kind
	r.Cluster.Mode = mode
}

// Block records an obstacle, and the field that it comes from.
func (r *Resolver) Block(reason, field, format string, args ...any) {
	r.obstacles = append(r.obstacles, outcome.Blocked(reason, "%s: %s", field, fmt.Sprintf(format, args...)))
}

// Refuse records a mistake in the spec itself.
func (r *Resolver) Refuse(field, format string, args ...any) {
	r.Block(ReasonInvalidSpec, field, format, args...)
}

// Warn is for what acts, and is probably not meant.
func (r *Resolver) Warn(field, format string, args ...any) {
	if warning := field + ": " + fmt.Sprintf(format, args...); !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// Ignore reports a field that has no effect.
func (r *Resolver) Ignore(field, reason string) {
	r.unsupported = append(r.unsupported, sentence(reason, field))
}

// Fail records an error that another try may not meet. It takes nil too.
func (r *Resolver) Fail(err error) { r.failure = errors.Join(r.failure, err) }

// Read reports whether it has read the object that a field names. Only the render command, which changes
// nothing and has no cluster to ask, goes on without one.
func (r *Resolver) Read(ctx context.Context, field string, key client.ObjectKey, into client.Object) bool {
	kind := reflect.TypeOf(into).Elem().Name()
	faults := slices.Concat(validation.IsDNS1123Subdomain(key.Name), validation.IsDNS1123Label(key.Namespace))
	if len(faults) > 0 {
		r.Refuse(field,
			"%q in namespace %q cannot be the name of a %s. Use lower-case letters, digits and hyphens",
			key.Name, key.Namespace, kind)
		return false
	}

	name := strings.TrimPrefix(key.String(), r.Cluster.Namespace+"/")
	err := r.Reference(ctx, key, into)
	switch {
	case err == nil:
		return true
	case apierrors.IsNotFound(err) && r.Mode == component.Rendering:
		r.Warn(field, "%s %s is not in the files, so what depends on it is shown with defaults", kind, name)
	case apierrors.IsNotFound(err):
		r.Block(ReasonReferenceUnreadable, field,
			"%s %s does not exist, and nothing is changed until it does. Create it, or correct the name",
			kind, name)
	case apierrors.IsForbidden(err):
		r.Block(ReasonReferenceUnreadable, field,
			"the operator may not read %s %s, and nothing is changed until it may. Grant it that right",
			kind, name)
	default:
		r.Fail(fmt.Errorf("%s: reading %s %s: %w", field, kind, name, err))
	}

	return false
}

// Follow is Read for a field that holds a name and a namespace.
func (r *Resolver) Follow(ctx context.Context, field string, key client.ObjectKey, into client.Object) bool {
	suspects := field + ".name"
	if key.Namespace != r.Cluster.Namespace {
		suspects += " and " + field + ".namespace"
	}

	return r.Read(ctx, suspects, key, into)
}

// Here is the key of an object in the resource's namespace.
func (r *Resolver) Here(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: r.Cluster.Namespace, Name: name}
}

// Item is the field of a list's entry.
func Item(field string, index int) string { return fmt.Sprintf("%s[%d]", field, index) }
