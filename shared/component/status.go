package component

import (
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/unsupported"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The conditions of every resource, as kubectl wait, Flux and Argo CD read them.
const (
	// ConditionReady is true once every step is done, unless the Definition's Status says otherwise.
	ConditionReady = "Ready"
	// ConditionReconciling is true while the operator has work left that needs no help.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true while a step is blocked until a person acts, or has waited for too long.
	ConditionStalled = "Stalled"
)

// ConditionFieldsSupported is true while every field that is set takes effect. A kind has it if its Definition
// sets Unsupported.
const ConditionFieldsSupported = "FieldsSupported"

const longestMessage = 4096

// Condition returns a condition that is true or false. The library adds the time and the generation.
func Condition(conditionType string, holds bool, reason, message string) metav1.Condition {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}

	return metav1.Condition{Type: conditionType, Status: status, Reason: reason, Message: message}
}

// setStatus writes the report into the resource. The kind's own function may be nil.
func setStatus(resource Resource, report Report, own func() []metav1.Condition) {
	status := progress.Of(resource)
	if !report.Suspended {
		status.ObservedGeneration = new(resource.GetGeneration())
	}

	// The kind's own function may read the new generation.
	progress.Set(resource, status)

	conditions := report.conditions(status.Conditions)
	if own == nil {
		// Nothing is known of the kind's own conditions on this pass, so they stay as they were.
		conditions = overlay(status.Conditions, conditions)
	} else {
		conditions = overlay(conditions, own())
	}

	status.Conditions = stamp(conditions, status.Conditions, resource.GetGeneration(), report.Now)
	status.PendingSteps = report.pendingSteps(status.PendingSteps)
	progress.Set(resource, status)
}

func (r Report) conditions(previous []metav1.Condition) []metav1.Condition {
	result := r.Outcome()
	switch {
	case r.Suspended && r.Err() == nil:
		result.Reason = "Suspended"
		result.Message = "the operator changes nothing until the resource is resumed"
	case result.Done():
		result.Reason = "Reconciled"
	}

	ready := Condition(ConditionReady, result.Done() && !r.Deleting, result.Reason, result.Message)
	if before := meta.FindStatusCondition(previous, ConditionReady); r.Suspended && before != nil {
		ready = *before
	} else if r.Suspended || r.Step(observeStep).Err != nil {
		ready.Status = metav1.ConditionUnknown
	}

	reconciling := Condition(ConditionReconciling, !result.Done(), result.Reason, result.Message)
	stalled := Condition(ConditionStalled, false, "NotStalled", "")
	if result.Blocked() {
		reconciling = Condition(ConditionReconciling, false, "Stalled", "")
		stalled = Condition(ConditionStalled, true, result.Reason, result.Message)
	}

	return []metav1.Condition{ready, reconciling, stalled}
}

// pendingSteps marks a blocked or overdue step False, and one that may yet finish Unknown. The time of a
// wait is that of its last progress, so that a restart of the operator does not start it again.
func (r Report) pendingSteps(previous []metav1.Condition) []metav1.Condition {
	var pending []metav1.Condition

	for _, step := range r.Steps {
		result := step.summary()
		if result.Done() {
			continue
		}

		condition := Condition(step.Name, false, result.Reason, result.Message)
		if !result.Blocked() && !step.overdue {
			condition.Status = metav1.ConditionUnknown
		}

		condition = stamp([]metav1.Condition{condition}, previous, 0, r.Now)[0]
		if !step.since.IsZero() {
			condition.LastTransitionTime = metav1.NewTime(step.since).Rfc3339Copy()
		}

		pending = append(pending, condition)
	}

	return pending
}

func overlay(base, top []metav1.Condition) []metav1.Condition {
	result := slices.Clone(base)
	for _, condition := range top {
		if existing := meta.FindStatusCondition(result, condition.Type); existing != nil {
			*existing = condition
		} else {
			result = append(result, condition)
		}
	}

	return result
}

// stamp keeps the transition time of each condition whose status has not changed.
func stamp(conditions, previous []metav1.Condition, generation int64, now time.Time) []metav1.Condition {
	for i := range conditions {
		condition := &conditions[i]
		condition.Message = truncate(condition.Message, longestMessage)
		condition.ObservedGeneration = generation
		condition.LastTransitionTime = metav1.NewTime(now).Rfc3339Copy()
		before := meta.FindStatusCondition(previous, condition.Type)
		if before != nil && before.Status == condition.Status {
			condition.LastTransitionTime = before.LastTransitionTime
		}
	}

	return conditions
}

// announce emits an event for each step that has newly failed or become blocked, and when Ready flips.
func announce(pass *Pass, before, after Resource) {
	for _, step := range progress.Of(after).PendingSteps {
		old := meta.FindStatusCondition(progress.Of(before).PendingSteps, step.Type)
		isTrouble := step.Status == metav1.ConditionFalse || step.Reason == reasonFailed
		isNew := old == nil || old.Reason != step.Reason || old.Status != step.Status

		if isTrouble && isNew {
			pass.Eventf(corev1.EventTypeWarning, step.Reason, "%s: %s", step.Type, step.Message)
		}
	}

	was := meta.IsStatusConditionTrue(progress.Of(before).Conditions, ConditionReady)
	ready := meta.FindStatusCondition(progress.Of(after).Conditions, ConditionReady)
	switch {
	case !was && ready.Status == metav1.ConditionTrue:
		pass.Eventf(corev1.EventTypeNormal, "Ready", "%s is ready", after.GetName())
	case was && ready.Status == metav1.ConditionFalse:
		pass.Eventf(corev1.EventTypeWarning, "NotReady", "%s", ready.Message)
	}
}

func (d Definition[R, S]) hasOwnStatus() bool {
	return d.Status != nil || d.Unsupported != nil
}

// ownStatus fills in the kind's own status fields, and returns its own conditions.
func (d Definition[R, S]) ownStatus(resource R, state S, report Report) []metav1.Condition {
	var conditions []metav1.Condition
	if d.Status != nil {
		conditions = d.Status(resource, state, report)
	}

	if d.Unsupported != nil {
		conditions = append(conditions, fieldsSupported(d.Unsupported(resource, state)))
	}

	return conditions
}

func fieldsSupported(fields unsupported.Fields) metav1.Condition {
	if len(fields) == 0 {
		return Condition(ConditionFieldsSupported, true, "AllSupported", "every field that is set takes effect")
	}

	return Condition(ConditionFieldsSupported, false, "UnsupportedFields", strings.Join(fields.Sentences(), "; "))
}
