package common

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// runModeAnnotation, with the value debug, has the entry points stop short of starting Doris.
	runModeAnnotation = "selectdb.com.doris/runmode"
	// parkedAnnotation tells the operator's own runModeAnnotation from a person's.
	parkedAnnotation = "doris.quartet.dev/parked"
)

// parkExposedPods guards the pods that mount the user's conf itself, as those of version 0.1.0 and of Apache's
// operator do, while a move is refused. A container of theirs that restarts does not start Doris, and its pod is
// replaced by one that has the accepted conf.
func parkExposedPods[X any](ctx context.Context, pass *component.Pass, s State[X]) (outcome.Outcome, error) {
	for _, pod := range s.workload.sortedPods() {
		_, isParked := pod.Annotations[parkedAnnotation]
		_, hasRunMode := pod.Annotations[runModeAnnotation]
		isExposed := s.isMoving(pod.Labels[nodegroup.GroupLabel]) && nodegroup.SeesConfChanges(pod.Spec)

		var err error
		switch {
		case pod.DeletionTimestamp != nil:
		case isParked && !pods.IsReady(pod) && s.workload.isReplaceable(pod):
			err = s.workload.restart(ctx, pass, pod)
		case isParked && s.Obstacle.Done():
			err = park(ctx, pass, pod, false)
		case isExposed && !hasRunMode:
			err = park(ctx, pass, pod, true)
		}

		if err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

// isReplaceable is true if the pod's successor would have all of its data, and the accepted conf.
func (w workload) isReplaceable(pod *corev1.Pod) bool {
	set := w.sets[pod.Labels[nodegroup.GroupLabel]]
	if set == nil || nodegroup.SeesConfChanges(set.Spec.Template.Spec) {
		return false
	}

	for _, dir := range (nodegroup.Group{}).DataDirsOf(set.Spec.Template.Annotations) {
		if !nodegroup.IsOnClaim(pod.Spec, dir) {
			return false
		}
	}

	return true
}

func park(ctx context.Context, pass *component.Pass, pod *corev1.Pod, parked bool) error {
	return annotatePod(ctx, pass, pod, parked, map[string]string{runModeAnnotation: "debug", parkedAnnotation: "true"})
}
