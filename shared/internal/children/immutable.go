package children

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// replaceOrBlock follows the kind's declared policy after the API server has refused an update.
func (s *Store) replaceOrBlock(
	ctx context.Context,
	owner Owner,
	child Child,
	live *unstructured.Unstructured,
	refusal error,
	limit outcome.Outcome,
) (Result, error) {
	verdict, err := s.mayReplace(ctx, child, refusal)
	if err != nil {
		return Result{}, err
	}

	verdict = outcome.Worst(verdict, limit)
	if !verdict.Done() {
		return Result{Outcome: verdict}, nil
	}

	if err := s.Delete(ctx, owner, child.ID(), live, metav1.DeletePropagationBackground); err != nil {
		return Result{}, err
	}

	result, err := s.create(ctx, owner, child)
	if err != nil || result.Live == nil {
		return result, err
	}

	err = s.carryOver(ctx, owner, child, live, result.Live)

	return result, err
}

// mayReplace is done if only fields in ReplaceOn were refused, and the replacement would be accepted.
func (s *Store) mayReplace(ctx context.Context, child Child, refusal error) (outcome.Outcome, error) {
	causes := causesOf(refusal)
	if len(causes) == 0 {
		return refused(child, refusal), nil
	}

	for _, cause := range causes {
		if !child.Kind.isReplacedOn(cause.Field) {
			return refused(child, refusal), nil
		}
	}

	return s.tryCreate(ctx, child)
}

// isReplacedOn reports whether ReplaceOn lists the field, or one that contains it.
func (k Kind) isReplacedOn(field string) bool {
	return slices.ContainsFunc(k.ReplaceOn, func(path string) bool {
		return field == path || strings.HasPrefix(field, path+".") || strings.HasPrefix(field, path+"[")
	})
}

// tryCreate is done if the API server would create the child, were its name free.
func (s *Store) tryCreate(ctx context.Context, child Child) (outcome.Outcome, error) {
	err := s.Client.Create(ctx, child.DeepCopy(), client.DryRunAll)
	if apierrors.IsInvalid(err) {
		return refused(child, err), nil
	}

	// The API server validates before it checks the name, so "already exists" means that the object is valid.
	if client.IgnoreAlreadyExists(err) != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func refused(child Child, err error) outcome.Outcome {
	var reasons []string
	for _, cause := range causesOf(err) {
		reasons = append(reasons, cause.Field+": "+cause.Message)
	}

	if len(reasons) == 0 {
		reasons = []string{err.Error()}
	}

	return outcome.Blocked("ChildRefused",
		"the API server refuses %s: %s. Correct or revert the setting that this comes from",
		child.ID(), strings.Join(reasons, "; "))
}

func causesOf(err error) []metav1.StatusCause {
	var status apierrors.APIStatus
	if errors.As(err, &status) && status.Status().Details != nil {
		return status.Status().Details.Causes
	}

	return nil
}
