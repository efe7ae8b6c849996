package clustermanager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// guardNamespace labels the ClusterManager's namespace. The webhook is asked only about namespaces with that label, so
// the deletion of any other does not depend on the operator.
func guardNamespace(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.namespace.Labels[clusterv1.GuardedLabel] == "true" {
		return outcome.Done(), nil
	}

	unlabelled := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: state.manager.Namespace}}
	labelled := unlabelled.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, clusterv1.GuardedLabel, "true")

	if err := pass.Client.Patch(ctx, labelled, client.MergeFrom(unlabelled)); err != nil {
		return outcome.Outcome{}, fmt.Errorf("labelling namespace %s: %w", unlabelled.Name, err)
	}

	return outcome.Done(), nil
}
