package storageclient

import (
	"context"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

func updateAnnotations(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	changes := state.annotationChanges()
	if len(changes) == 0 {
		return outcome.Done(), nil
	}

	if err := pass.Record(ctx, changes); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// annotationChanges returns the annotations to set. An empty value removes one.
func (s State) annotationChanges() map[string]string {
	current := s.client.Annotations
	changes := map[string]string{}

	// The channel comes with the reply to a heartbeat, so it is unknown if that was refused.
	channelIsKnown := s.answer.HeartbeatOutcome.Done()
	if channelIsKnown && s.answer.Channel != current[ocs.ChannelAnnotation] {
		changes[ocs.ChannelAnnotation] = s.answer.Channel
	}

	// The first client becomes the default, so that claims which name none still work after a second is added.
	if s.isOnlyClient && current[ocs.DefaultAnnotation] == "" {
		changes[ocs.DefaultAnnotation] = "true"
	}

	return changes
}
