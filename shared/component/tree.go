package component

import (
	"fmt"

	"github.com/quartet-operators/quartet/shared/progress"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Tree presents a resource's status: its steps, the kind's own branches, and its conditions.
func (d Definition[R, S]) Tree(resource Resource) []Branch {
	conditions := Branch{Text: "Conditions"}
	for _, condition := range progress.Of(resource).Conditions {
		line := fmt.Sprintf("%s=%s (%s)", condition.Type, condition.Status, condition.Reason)
		if condition.Message != "" {
			line += ": " + condition.Message
		}

		conditions.Branches = append(conditions.Branches, Branch{Text: line})
	}

	if len(conditions.Branches) == 0 {
		return []Branch{{Text: "No status yet. Is " + d.Operator + " running, and watching this namespace?"}}
	}

	tree := []Branch{d.stepsBranch(resource)}
	if d.Describe != nil {
		tree = append(tree, d.Describe(resource.(R))...)
	}

	return append(tree, conditions)
}

func (d Definition[R, S]) stepsBranch(resource Resource) Branch {
	branch := Branch{Text: "Steps"}
	pending := progress.Of(resource).PendingSteps
	names := d.Registry.Names()
	if meta.FindStatusCondition(pending, podsStep) != nil {
		names = append(names, podsStep)
	}

	// A step that is not pending is done only if the whole registry ran.
	if d.Suspended != nil && d.Suspended(resource.(R)) || resource.GetDeletionTimestamp() != nil || meta.FindStatusCondition(pending, observeStep) != nil {
		branch.Text = "Steps (not running)"

		names = nil
		for _, step := range pending {
			names = append(names, step.Type)
		}
	}

	for _, name := range names {
		line := "✔ " + name
		step := meta.FindStatusCondition(pending, name)
		switch {
		case step == nil:
		case step.Status == metav1.ConditionFalse:
			line = fmt.Sprintf("✘ %s is blocked: %s", name, step.Message)
		case step.Reason == reasonFailed:
			line = fmt.Sprintf("✘ %s failed, and is being retried: %s", name, step.Message)
		default:
			line = fmt.Sprintf("… %s: %s", name, step.Message)
		}

		branch.Branches = append(branch.Branches, Branch{Text: line})
	}

	return branch
}
