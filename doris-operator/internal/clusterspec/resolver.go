package clusterspec

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// The reasons why a resource cannot be acted on.
const (
	// ReasonInvalidSpec means that the spec is wrong whatever other objects exist. The webhook denies only this.
	ReasonInvalidSpec = "InvalidSpec"
	// ReasonReferenceUnreadable means that an object which the spec names is missing, or may not be read.
	ReasonReferenceUnreadable = "ReferenceUnreadable"
	// ReasonInvalidReference means that such an object has the wrong content.
	ReasonInvalidReference = "InvalidReference"
	// ReasonImmutable means that the spec is valid, but an existing cluster cannot be changed to match it.
	ReasonImmutable = "CannotChange"
)

// Source is what a Resolver reads from. In a controller, it is the component.View.
type Source interface {
	// Reader reads the operator's own objects. It may be a cache.
	client.Reader
	// Reference reads somebody else's object.
	Reference(context.Context, client.ObjectKey, client.Object) error
	// Live returns a reader that asks the API server.
	Live() client.Reader
}

// Result is a resource with all its references read and checked.
type Result struct {
	// Cluster always has its namespace, name, kind and mode. It has no groups if they could not be resolved.
	Cluster nodegroup.Cluster
	// Validation is done if the resource can be acted on. Otherwise it is blocked, and names the field at fault.
	Validation outcome.Outcome
	// Warnings are shown by the webhook, and by the render and plan commands.
	Warnings []string
	// Unsupported lists the fields that are set and have no effect.
	Unsupported unsupported.Fields
}

// IsValid reports whether the resource can be acted on. While it cannot, the operator changes nothing.
func (r Result) IsValid() bool {
	return r.Validation.Done()
}

// Resolver builds a nodegroup.Cluster from one resource.
//
// Its methods return no errors. They note each problem and go on with a default, as Kubernetes' own validation
// does, so that a mistake in the spec is found even when a reference is missing. Result reports what they found.
type Resolver struct {
	Source Source
	// Cluster is the cluster so far. Set its Kind and Mode before calling any method.
	Cluster nodegroup.Cluster

	resource client.Object
	// isOffline is true for the render command, which has only the objects in the user's files.
	isOffline bool

	problems    []outcome.Outcome
	warnings    []string
	unsupported unsupported.Fields
	failures    []error
}

// NewResolver returns a Resolver for the resource.
func NewResolver(source Source, mode component.Mode, resource client.Object) *Resolver {
	return &Resolver{
		Source:    source,
		Cluster:   nodegroup.Cluster{Namespace: resource.GetNamespace(), Name: resource.GetName()},
		resource:  resource,
		isOffline: mode == component.Rendering,
	}
}

// Result returns the cluster and everything that was noted on the way.
//
// An error means that a read has failed. The Result is then incomplete, but a Validation with ReasonInvalidSpec
// still holds.
func (r *Resolver) Result() (Result, error) {
	result := Result{
		Cluster:     r.Cluster,
		Validation:  r.mainProblem(),
		Warnings:    r.warnings,
		Unsupported: slices.Concat(findUnsupported(r.resource, r.Cluster.Mode), r.unsupported),
	}

	if r.groupsMayBeWrong() {
		result.Cluster.Groups = nil
	}

	return result, errors.Join(r.failures...)
}

// mainProblem returns the first mistake in the spec itself, or else the first problem of any kind.
func (r *Resolver) mainProblem() outcome.Outcome {
	if len(r.problems) == 0 {
		return outcome.Done()
	}

	for _, problem := range r.problems {
		if problem.Reason == ReasonInvalidSpec {
			return problem
		}
	}

	return r.problems[0]
}

// groupsMayBeWrong reports whether the groups may hold defaults in place of values that were bad or unreadable.
// After ReasonImmutable they do not: the spec was understood, and only the change is refused.
func (r *Resolver) groupsMayBeWrong() bool {
	return slices.ContainsFunc(r.problems, func(problem outcome.Outcome) bool {
		return problem.Reason != ReasonImmutable
	})
}

// Block notes a problem that keeps the operator from acting, and the field that it comes from.
func (r *Resolver) Block(reason, field, format string, args ...any) {
	message := fmt.Sprintf(format, args...)

	r.problems = append(r.problems, outcome.Blocked(reason, "%s: %s", field, message))
}

// Refuse is Block with ReasonInvalidSpec.
func (r *Resolver) Refuse(field, format string, args ...any) {
	r.Block(ReasonInvalidSpec, field, format, args...)
}

// Warn notes a setting that takes effect, but is probably not what the user wants.
func (r *Resolver) Warn(field, format string, args ...any) {
	warning := field + ": " + fmt.Sprintf(format, args...)

	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// Ignore notes a field that has no effect. The reason completes the sentence "unsupported, since ...".
func (r *Resolver) Ignore(field, reason string) {
	r.unsupported.Add(field, reason)
}

// Fail notes an error that may pass when it is retried, such as a failed request.
func (r *Resolver) Fail(err error) {
	r.failures = append(r.failures, err)
}

// ItemField returns the path of a list's item, such as spec.computeGroups[2].
func ItemField(listField string, index int) string {
	return fmt.Sprintf("%s[%d]", listField, index)
}
