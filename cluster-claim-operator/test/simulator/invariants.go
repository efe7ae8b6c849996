package simulator

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Check implements testkit.Model. It holds the operator's two invariants.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	if err := m.checkOnlyApprovedClustersAreBuilt(ctx, objects); err != nil {
		return err
	}

	return checkControlPlaneIsUpgradedFirst(ctx, objects)
}

func (m *Model) checkOnlyApprovedClustersAreBuilt(ctx context.Context, objects client.Reader) error {
	var managers clusterv1.ClusterManagerList
	if err := objects.List(ctx, &managers); err != nil {
		return err
	}

	for _, manager := range managers.Items {
		// Only a later release can verify the grant that it has written.
		if seal.CheckFormat(&manager) != nil {
			continue
		}

		_, isApproved := m.key.ReadGrant(&manager)
		if !isApproved && manager.Annotations[clusterv1.StagesAnnotation] != "" {
			return fmt.Errorf("manager %s has been acted on with no approval", manager.Name)
		}
	}

	return nil
}

func checkControlPlaneIsUpgradedFirst(ctx context.Context, objects client.Reader) error {
	deployments, err := capi.MachineDeployment.List(ctx, objects)
	if err != nil {
		return err
	}

	for _, workers := range deployments {
		clusterName := foreignkind.Text(&workers, "spec", "clusterName")
		key := client.ObjectKey{Namespace: workers.GetNamespace(), Name: clusterName + "-control-plane"}

		controlPlane := capi.ControlPlane.New()
		if err := objects.Get(ctx, key, controlPlane); client.IgnoreNotFound(err) != nil {
			return err
		}

		mastersVersion := foreignkind.Text(controlPlane, "status", "version")
		workersVersion := foreignkind.Text(&workers, "spec", "template", "spec", "version")

		if mastersVersion != "" && workersVersion > mastersVersion {
			return fmt.Errorf("the workers are upgraded while the control plane runs %s", mastersVersion)
		}
	}

	return nil
}
