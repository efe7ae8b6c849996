package clustermanager

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// guardData keeps a lost cluster from being built again, empty, unless an administrator accepts the loss.
func (c controller) guardData(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	loss := state.provider.Loss()

	if state.manager.Annotations[clusterv1.AcceptLossAnnotation] == "true" {
		if err := c.acceptLoss(ctx, pass, state, loss); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if loss.Blocked() {
		loss.Message += fmt.Sprintf(", or go on without with the annotation %s=true", clusterv1.AcceptLossAnnotation)
	}

	return loss, nil
}

func (c controller) acceptLoss(ctx context.Context, pass *component.Pass, state State, loss outcome.Outcome) error {
	// The annotation is removed even if nothing is lost. Otherwise it would accept a later loss too.
	annotations := map[string]string{clusterv1.AcceptLossAnnotation: ""}

	switch {
	case loss.Blocked():
		pass.Eventf(corev1.EventTypeWarning, "LossAccepted", "an administrator has accepted that %s", loss.Message)

		stages := state.provider.StagesAfterLoss(c.newStages(state.cluster))
		maps.Copy(annotations, stages.Annotation())
	case state.cluster.StagesAreRecorded:
		// Another Service may have taken a node port while the cluster was away. The cluster then needs new ones.
		stages := state.cluster.Stages
		stages.Identity.NodePorts = nil
		maps.Copy(annotations, stages.Annotation())
	}

	return pass.Record(ctx, annotations)
}
