package consumer

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// openShare is one to which a consumer that has been cut off may still have access.
type openShare struct {
	name   string
	access metav1.Condition
}

func (s State) open() []openShare {
	if s.consumer.Spec.State == storage.Active && s.consumer.DeletionTimestamp == nil {
		return nil
	}

	var open []openShare
	for _, each := range s.shares {
		access := meta.FindStatusCondition(each.Status.Conditions, share.ConditionAccessible)
		if access == nil {
			access = &metav1.Condition{Message: "it has not been looked at yet"}
		}

		if access.Status != metav1.ConditionFalse {
			open = append(open, openShare{name: each.Name, access: *access})
		}
	}

	return open
}

func namesOf(shares []openShare) string {
	var names []string
	for _, each := range shares {
		names = append(names, each.name)
	}

	return strings.Join(names, ", ")
}

func awaitClosing(open []openShare) outcome.Outcome {
	if len(open) == 0 {
		return outcome.Done()
	}

	const message = "waiting for access to %s to end. Of %s: %s"

	return outcome.Waiting("RevokingKeys", message, namesOf(open), open[0].name, open[0].access.Message)
}

func awaitCutOff(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	return awaitClosing(s.open()), nil
}

// awaitRevocation does not let a client hold up the deletion by staying connected. The share goes on reporting that.
func awaitRevocation(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	open := slices.DeleteFunc(s.open(), func(each openShare) bool { return each.access.Reason == share.ReasonManagerReachable })

	return awaitClosing(open), nil
}

func plan(s State) []string {
	if open := s.open(); len(open) > 0 {
		return []string{"revokes the keys of " + namesOf(open) + ", and ends their connections; the data stays"}
	}

	return nil
}
