package component

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/shared/internal/workloads"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/progress"
)

// usualStartTime is how long most pods take to start. Until then, no request is spent on explaining them.
const usualStartTime = 15 * time.Second

// explainPods adds a step to the report if a workload's pod is refused or cannot start. The step comes right
// after the workload's component, and so before those that merely wait for the pod.
func (r *Reconciler[R, S]) explainPods(ctx context.Context, result *run[S]) {
	report := &result.report
	report.lacksPods = slices.ContainsFunc(report.Steps, func(step StepResult) bool {
		return slices.ContainsFunc(step.live, workloads.LacksPods)
	})

	lackingFor := r.historyOf(result.owner).lackingPods.update(report.lacksPods, r.clients.Clock())
	isReported := meta.FindStatusCondition(progress.Of(result.owner.Object).PendingSteps, podsStep) != nil
	if lackingFor < usualStartTime && !isReported {
		return
	}

	// A step that is blocked has a better remedy than Kubernetes' message. But it cannot know why a pod was refused.
	onlyRefusals := report.Outcome().Blocked()

	var worst StepResult
	var position int

	for i, step := range report.Steps {
		for _, workload := range step.live {
			cause, err := workloads.WhyPodsAreMissing(ctx, r.clients.Live, workload)
			if onlyRefusals && cause.Reason != pods.ReasonRefused {
				continue
			}

			found := StepResult{Name: podsStep, Outcome: cause, Err: err}
			if found.summary().State > worst.summary().State {
				worst = found
				position = i + 1
			}
		}
	}

	if !worst.Done() {
		report.Steps = slices.Insert(report.Steps, position, worst)
	}
}
