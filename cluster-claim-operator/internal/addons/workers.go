package addons

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// countWorkers reads a page at a time, since the owner decides how many Nodes there are.
func countWorkers(ctx context.Context, api client.Client) (all, ready int32, err error) {
	const pageSize = 100

	continueToken := ""

	for {
		var page corev1.NodeList
		if err := api.List(ctx, &page, client.Limit(pageSize), client.Continue(continueToken)); err != nil {
			return 0, 0, err
		}

		for _, node := range page.Items {
			all++

			if slices.ContainsFunc(node.Status.Conditions, isNodeReady) {
				ready++
			}
		}

		continueToken = page.Continue
		if continueToken == "" {
			return all, ready, nil
		}
	}
}

func isNodeReady(condition corev1.NodeCondition) bool {
	return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue
}
