package component

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// Tree presents a resource's status: its steps, the kind's own branches, and its conditions.
func (d Definition[R, S]) Tree(resource Resource) []Branch {
	conditions := progress.Of(resource).Conditions
	if len(conditions) == 0 {
		return []Branch{{Text: "No status yet. Is " + d.Operator + " running, and watching this namespace?"}}
	}

	tree := []Branch{d.stepsBranch(resource.(R))}
	if d.Describe != nil {
		tree = append(tree, d.Describe(resource.(R))...)
	}

	return append(tree, conditionsBranch(conditions))
}

func conditionsBranch(conditions []metav1.Condition) Branch {
	branch := Branch{Text: "Conditions"}

	for _, condition := range conditions {
		line := fmt.Sprintf("%s=%s (%s)", condition.Type, condition.Status, condition.Reason)
		if condition.Message != "" {
			line += ": " + condition.Message
		}

		branch.Branches = append(branch.Branches, Branch{Text: line})
	}

	return branch
}

func (d Definition[R, S]) stepsBranch(resource R) Branch {
	pending := progress.Of(resource).PendingSteps
	isUnobserved := meta.FindStatusCondition(pending, observeStep) != nil

	// A step that is not pending is done only if the whole registry has run. So otherwise, only the pending are shown.
	if isUnobserved || d.isSuspended(resource) || resource.GetDeletionTimestamp() != nil {
		branch := Branch{Text: "Steps (not running)"}
		for _, step := range pending {
			branch.Branches = append(branch.Branches, stepBranch(step.Type, pending))
		}

		return branch
	}

	names := d.Registry.Names()
	if meta.FindStatusCondition(pending, podsStep) != nil {
		names = append(names, podsStep)
	}

	branch := Branch{Text: "Steps"}
	for _, name := range names {
		branch.Branches = append(branch.Branches, stepBranch(name, pending))
	}

	return branch
}

func stepBranch(name string, pending []metav1.Condition) Branch {
	step := meta.FindStatusCondition(pending, name)

	switch {
	case step == nil:
		return Branch{Text: "✔ " + name}
	case step.Status == metav1.ConditionFalse:
		return Branch{Text: fmt.Sprintf("✘ %s is blocked: %s", name, step.Message)}
	case step.Reason == reasonFailed:
		return Branch{Text: fmt.Sprintf("✘ %s failed, and is being retried: %s", name, step.Message)}
	}

	return Branch{Text: fmt.Sprintf("… %s: %s", name, step.Message)}
}
