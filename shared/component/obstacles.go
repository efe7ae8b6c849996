package component

import (
	"context"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/shared/progress"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/workloads"
	"github.com/quartet-operators/quartet/shared/pods"
)

// Most pods start within this time, and so cost no request to explain.
const usualStart = 15 * time.Second

// explainPods adds a step to the report if a workload's pod is refused or cannot start. The step comes right
// after the workload's component, and so before those that merely wait for the pod.
func (r *Reconciler[R, S]) explainPods(ctx context.Context, walk *run[S]) {
	report := &walk.report
	report.lacksPods = slices.ContainsFunc(report.Steps, func(step StepResult) bool {
		return slices.ContainsFunc(step.live, workloads.LacksPods)
	})

	lackingFor := lasting(&r.historyOf(walk.owner).lackingPods, report.lacksPods, r.clients.Clock())
	isReported := meta.FindStatusCondition(progress.Of(walk.owner.Object).PendingSteps, podsStep) != nil

	if lackingFor < usualStart && !isReported {
		return
	}

	// An operator's own account of a pod has the better remedy. It cannot know why a pod was refused.
	onlyRefusals := report.Outcome().Blocked()

	var worst StepResult
	var place int

	for i, step := range report.Steps {
		for _, workload := range step.live {
			found := r.obstacleOf(ctx, workload, onlyRefusals)
			if found.summary().State > worst.summary().State {
				worst = found
				place = i + 1
			}
		}
	}

	if !worst.Done() {
		report.Steps = slices.Insert(report.Steps, place, worst)
	}
}

func (r *Reconciler[R, S]) obstacleOf(ctx context.Context, workload client.Object, onlyRefusals bool) StepResult {
	obstacle, err := workloads.Obstacle(ctx, r.clients.Live, workload)
	if onlyRefusals && obstacle.Reason != pods.ReasonRefused {
		return StepResult{}
	}

	return StepResult{Name: podsStep, Outcome: obstacle, Err: err}
}
