package common

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// runModeAnnotation, with the value "debug", makes the images' entry points wait instead of starting Doris.
	runModeAnnotation = "selectdb.com.doris/runmode"
	// parkedAnnotation shows that the operator has set runModeAnnotation, and not a person.
	parkedAnnotation = "doris.quartet.dev/parked"
)

// ParkPods keeps Doris from starting with a conf that the operator has refused because it leaves data behind.
//
// Pods of release 0.1.0 and of Apache's operator mount the user's conf directly, so a container that restarts would
// see the refused conf. Parking such a pod puts it in debug mode. Doris goes on running, but does not start again
// after a restart. The pod is then replaced by one that has the accepted conf.
func ParkPods(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	for _, pod := range state.workload.sortedPods() {
		if pod.DeletionTimestamp != nil {
			continue
		}

		if err := updateParking(ctx, pass, state, pod); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

func updateParking(ctx context.Context, pass *component.Pass, state State, pod *corev1.Pod) error {
	isParked := metav1.HasAnnotation(pod.ObjectMeta, parkedAnnotation)
	hasRunMode := metav1.HasAnnotation(pod.ObjectMeta, runModeAnnotation)

	hasStopped := isParked && !pods.IsReady(pod)
	seesRefusedConf := state.hasRefusedMove(groupNameOf(pod)) && nodegroup.MountsConfDirectly(pod.Spec)

	switch {
	case hasStopped && state.workload.isSafeToReplace(pod):
		return restartPod(ctx, pass, pod, state.workload.setOf(pod))
	case isParked && state.IsValid():
		return removePodAnnotations(ctx, pass, pod, runModeAnnotation, parkedAnnotation)
	case seesRefusedConf && !hasRunMode:
		return setPodAnnotations(ctx, pass, pod, map[string]string{
			runModeAnnotation: "debug",
			parkedAnnotation:  "true",
		})
	default:
		return nil
	}
}

// isSafeToReplace reports whether the pod's replacement would have the accepted conf, and all of the pod's data.
func (w workload) isSafeToReplace(pod *corev1.Pod) bool {
	set := w.setOf(pod)
	if set == nil || nodegroup.MountsConfDirectly(set.Spec.Template.Spec) {
		return false
	}

	for _, dir := range nodegroup.AnnotatedDataDirs(set.Spec.Template.Annotations) {
		if !nodegroup.IsOnClaim(pod.Spec, dir) {
			return false
		}
	}

	return true
}
