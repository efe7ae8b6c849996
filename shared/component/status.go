package component

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/unsupported"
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

// setStatus writes the report into the resource. own fills in the kind's own fields and returns its own conditions.
// It is nil if there are none, or if the resource could not be observed.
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

		// The kind's own function may have held the generation back.
		status.ObservedGeneration = progress.Of(resource).ObservedGeneration
	}

	status.Conditions = stamp(conditions, status.Conditions, resource.GetGeneration(), report.Now)
	status.PendingSteps = report.pendingSteps(status.PendingSteps)
	progress.Set(resource, status)
}

// conditions returns Ready, Reconciling and Stalled.
func (r Report) conditions(previous []metav1.Condition) []metav1.Condition {
	result := r.Outcome()

	switch {
	case r.Suspended && r.Err() == nil:
		result.Reason = "Suspended"
		result.Message = "the operator changes nothing until the resource is resumed"
	case result.Done():
		result.Reason = "Reconciled"
	}

	ready := r.readyCondition(result, previous)

	if result.Blocked() {
		return []metav1.Condition{
			ready,
			Condition(ConditionReconciling, false, "Stalled", ""),
			Condition(ConditionStalled, true, result.Reason, result.Message),
		}
	}

	return []metav1.Condition{
		ready,
		Condition(ConditionReconciling, !result.Done(), result.Reason, result.Message),
		Condition(ConditionStalled, false, "NotStalled", ""),
	}
}

func (r Report) readyCondition(result outcome.Outcome, previous []metav1.Condition) metav1.Condition {
	before := meta.FindStatusCondition(previous, ConditionReady)
	if r.Suspended && before != nil {
		return *before
	}

	ready := Condition(ConditionReady, result.Done() && !r.Deleting, result.Reason, result.Message)
	if r.Suspended || r.Step(observeStep).Err != nil {
		ready.Status = metav1.ConditionUnknown
	}

	return ready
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

// overlay returns the base conditions, with those on top replacing any of the same type.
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

// stamp sets each condition's generation and time. One whose status has not changed keeps its transition time.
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
