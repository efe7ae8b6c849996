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
	if missing, err := s.requireServed(child); err != nil || !missing.Done() {
		return Preview{After: child.Unstructured, Notes: []string{missing.Message}}, err
	}

	live, err := s.getLive(ctx, child)
	if err != nil || live == nil {
		return Preview{After: child.Unstructured}, err
	}

	preview := Preview{Before: live, After: live}
	if permission := owner.mayChange(child, live); !permission.Done() {
		preview.Notes = []string{permission.Message}
		return preview, nil
	}

	child.Unstructured = child.DeepCopy()
	preview.Notes, err = s.previewVolumes(ctx, child, live)
	if err != nil {
		return preview, err
	}
	defer hideMovedValues(live.Object, child.Object)

	after := child.DeepCopy()
	err = s.apply(ctx, owner, after, client.DryRunAll)
	if !apierrors.IsInvalid(err) {
		preview.After = after
		return preview, err
	}

	verdict, err := s.mayReplace(ctx, child, err)
	if verdict.Done() {
		preview.After = child.Unstructured
		verdict.Message = fmt.Sprintf("deletes %s and creates it again", child.ID())
	}

	preview.Notes = append(preview.Notes, verdict.Message)

	return preview, err
}

func (s *Store) previewVolumes(ctx context.Context, child Child, live *unstructured.Unstructured) ([]string, error) {
	if !child.Kind.ExpandVolumes {
		return nil, nil
	}

	resized, obstacle, err := s.templatesResized(ctx, child, live)
	if err != nil || !resized {
		return nil, err
	}

	_, claims, err := s.claimsOf(ctx, child)
	if err != nil {
		return nil, err
	}

	var notes []string
	for _, claim := range claims {
		if claim.size().Cmp(claim.wanted) < 0 {
			allowed, err := s.classAllowsExpansion(ctx, claim)
			if err != nil {
				return nil, err
			}

			obstacle = outcome.Worst(obstacle, allowed)
			notes = append(notes, fmt.Sprintf("expands claim %s from %s to %s", claim.Name, claim.size(), &claim.wanted))
		}
	}

	notes = append(notes, fmt.Sprintf(
		"creates %s again with the new volume size, leaving its pods running", child.ID()))
	if !obstacle.Done() {
		notes = []string{obstacle.Message}
	}

	return notes, keepTemplates(child, live)
}
