package children

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Preview is what Apply would do to one child.
type Preview struct {
	// Before is nil for a new child.
	Before, After *unstructured.Unstructured
	// Notes say in words what the difference does not show.
	Notes []string
}

// Preview asks the API server, in dry runs, what applying the child would do.
func (s *Store) Preview(ctx context.Context, owner Owner, child Child) (Preview, error) {
	served, err := s.requireServed(child)
	if err != nil {
		return Preview{}, err
	}
	if !served.Done() {
		return Preview{After: child.Unstructured, Notes: []string{served.Message}}, nil
	}

	live, err := s.getLive(ctx, child)
	if err != nil {
		return Preview{}, err
	}
	if live == nil {
		return Preview{After: child.Unstructured}, nil
	}

	if permission := owner.mayChange(child, live); !permission.Done() {
		return Preview{Before: live, After: live, Notes: []string{permission.Message}}, nil
	}

	child.Unstructured = child.DeepCopy()

	preview, err := s.previewUpdate(ctx, owner, child, live)
	if err != nil {
		return Preview{}, err
	}

	hideMovedValues(live.Object, child.Object)

	return preview, nil
}

func (s *Store) previewUpdate(
	ctx context.Context, owner Owner, child Child, live *unstructured.Unstructured,
) (Preview, error) {
	notes, err := s.previewVolumes(ctx, child, live)
	if err != nil {
		return Preview{}, err
	}

	after := child.DeepCopy()

	refusal := s.apply(ctx, owner, after, client.DryRunAll)
	if refusal == nil {
		return Preview{Before: live, After: after, Notes: notes}, nil
	}
	if !apierrors.IsInvalid(refusal) {
		return Preview{}, refusal
	}

	verdict, err := s.mayReplace(ctx, child, refusal)
	if err != nil {
		return Preview{}, err
	}
	if !verdict.Done() {
		return Preview{Before: live, After: live, Notes: append(notes, verdict.Message)}, nil
	}

	notes = append(notes, fmt.Sprintf("deletes %s and creates it again", child.ID()))

	return Preview{Before: live, After: child.Unstructured, Notes: notes}, nil
}

// previewVolumes says what a new volume size would do. It gives the child the live claim templates, since a dry
// run with the new ones would be refused.
func (s *Store) previewVolumes(ctx context.Context, child Child, live *unstructured.Unstructured) ([]string, error) {
	if !child.Kind.ExpandVolumes {
		return nil, nil
	}

	resized, permission, err := s.templatesResized(ctx, child, live)
	if err != nil || !resized {
		return nil, err
	}

	_, claims, err := s.claimsOf(ctx, child)
	if err != nil {
		return nil, err
	}

	var notes []string

	for _, claim := range claims {
		if !claim.isTooSmall() {
			continue
		}

		allowed, err := s.classAllowsExpansion(ctx, claim)
		if err != nil {
			return nil, err
		}

		permission = outcome.Worst(permission, allowed)
		notes = append(notes, fmt.Sprintf("expands claim %s from %s to %s", claim.Name, claim.size(), &claim.wanted))
	}

	if err := keepTemplates(child, live); err != nil {
		return nil, err
	}

	if !permission.Done() {
		return []string{permission.Message}, nil
	}

	recreation := fmt.Sprintf("creates %s again with the new volume size, leaving its pods running", child.ID())

	return append(notes, recreation), nil
}
