package component

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// writeStatus is the pass's one write of the status. It is skipped if the status would stay the same.
func (r *Reconciler[R, S]) writeStatus(ctx context.Context, result *run[S]) error {
	before := result.owner.Object.(R)
	after := before.DeepCopyObject().(R)

	var ownStatus func() []metav1.Condition
	if result.observed && r.definition.hasOwnStatus() {
		ownStatus = func() []metav1.Condition {
			return r.definition.ownStatus(after, result.state, result.report)
		}
	}

	setStatus(after, result.report, ownStatus)

	r.metrics.observe(after, result.report)
	if result.observed {
		r.updateGauges(after, result.state)
	}

	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}

	err := r.clients.Client.Status().Update(ctx, after)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}

	result.owner.Object = after
	announceStuckSteps(result.Pass, progress.Of(before), progress.Of(after))
	announceReadiness(result.Pass, progress.Of(before), progress.Of(after))

	return nil
}

// announceStuckSteps emits an event for each step that has newly failed or become blocked.
func announceStuckSteps(pass *Pass, before, after progress.Progress) {
	for _, step := range after.PendingSteps {
		isStuck := step.Status == metav1.ConditionFalse || step.Reason == reasonFailed

		previous := meta.FindStatusCondition(before.PendingSteps, step.Type)
		isNew := previous == nil || previous.Reason != step.Reason || previous.Status != step.Status

		if isStuck && isNew {
			pass.Eventf(corev1.EventTypeWarning, step.Reason, "%s: %s", step.Type, step.Message)
		}
	}
}

// announceReadiness emits an event when Ready changes between true and false.
func announceReadiness(pass *Pass, before, after progress.Progress) {
	wasReady := meta.IsStatusConditionTrue(before.Conditions, ConditionReady)
	ready := meta.FindStatusCondition(after.Conditions, ConditionReady)

	switch {
	case !wasReady && ready.Status == metav1.ConditionTrue:
		pass.Eventf(corev1.EventTypeNormal, "Ready", "%s is ready", pass.owner.GetName())
	case wasReady && ready.Status == metav1.ConditionFalse:
		pass.Eventf(corev1.EventTypeWarning, "NotReady", "%s", ready.Message)
	}
}
