package driverset

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// podsReady is done once each Deployment has an available pod, and each DaemonSet has all of its pods ready.
func podsReady(_ State, live []client.Object) outcome.Outcome {
	var unready []string
	for _, object := range live {
		if description := describeIfUnready(object); description != "" {
			unready = append(unready, description)
		}
	}

	if len(unready) == 0 {
		return outcome.Done()
	}

	const message = "waiting for the pods of %s. If there are none, see that their placement " +
		"matches a node, and that the namespace admits privileged pods"

	return outcome.Waiting("PodsNotReady", message, strings.Join(unready, ", "))
}

// describeIfUnready names a workload that lacks ready pods. For any other object it returns "".
func describeIfUnready(object client.Object) string {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		if workload.Status.AvailableReplicas == 0 {
			return "Deployment " + workload.Name
		}

	case *appsv1.DaemonSet:
		counts := workload.Status

		// A DaemonSet that matches no node is not ready either.
		if counts.NumberReady < max(counts.DesiredNumberScheduled, 1) {
			// The library takes a changing message as progress, so a long rollout is not reported as stalled.
			return fmt.Sprintf("DaemonSet %s (%d of %d are up to date)",
				workload.Name, counts.UpdatedNumberScheduled, counts.DesiredNumberScheduled)
		}
	}

	return ""
}
