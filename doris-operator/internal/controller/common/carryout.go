package common

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// CarryOut returns an action that takes the step which a function of package doris decides on.
//
// It takes the step only if the cached state calls for it, and a new read of the pods and the FEs does too. So a
// cluster at rest costs no request, and no step rests on stale data.
func (o *Operator) CarryOut(decide func(doris.Cluster) doris.Decision) ActionFunc {
	guarded := component.Guarded[State, doris.Step]{
		Decide: func(state State) doris.Decision {
			return state.explainMissingMaster(decide(state.doris))
		},
		Refresh: o.refresh,
		Same:    isSameStep,
		Act:     o.act,
	}

	return guarded.Run
}

// explainMissingMaster reports the real cause if a decision waits for a master that the operator may not even call.
func (s State) explainMissingMaster(decision doris.Decision) doris.Decision {
	waitsForMaster := decision.Step == nil && decision.Reason == reasonNoMaster
	if waitsForMaster && !s.mayCallFEs() {
		decision.Outcome = s.feAccess
	}

	return decision
}

// isSameStep reports whether two steps agree. Any two steps that only write a record do, because that changes nothing
// in Doris, and the record that is written is always the one from the refreshed state.
func isSameStep(observed, fresh doris.Step) bool {
	if observed.Verb == doris.Record && fresh.Verb == doris.Record {
		return true
	}

	return reflect.DeepEqual(observed, fresh)
}

// refresh reads the workload from the API server, and then surveys the FEs among its pods.
func (o *Operator) refresh(ctx context.Context, pass *component.Pass, state State) (State, error) {
	var err error

	state.workload, err = readWorkload(ctx, pass.Live, state.Cluster)
	if err != nil {
		return State{}, err
	}

	// Before the first record, the operator has to decide whether an FE may found a cluster. It must not if an
	// earlier cluster has left claims, and those may lack the tracking labels.
	frontends := state.Cluster.FE()
	if frontends != nil && state.intent.Sizes == nil {
		claims, err := listClaims(ctx, pass.Live, state.Cluster.Namespace, frontends.Selector)
		if err != nil {
			return State{}, fmt.Errorf("looking for the FEs' claims: %w", err)
		}

		state.workload.hasFEClaims = len(claims) > 0
	}

	state.surveyTarget = state.currentTarget()

	var survey doris.Survey
	if state.needsSurvey() {
		state.surveyTarget.ReadTabletHealth = state.doris.NeedsTabletHealth()
		survey = o.surveyNow(ctx, state, state.surveyTarget)
	}

	state.doris = state.dorisCluster(survey)

	return state, nil
}

// act takes the decision's step, and reports how that went.
func (o *Operator) act(
	ctx context.Context, pass *component.Pass, state State, decision doris.Decision,
) (outcome.Outcome, error) {
	step := *decision.Step

	err := o.takeStep(ctx, pass, state, step)
	if refusal, isRefusal := errors.AsType[doris.Refusal](err); isRefusal {
		return explainRefusal(decision, refusal), nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("%s: %w", decision.Message, err)
	}

	if step.Verb != doris.Record {
		pass.Eventf(corev1.EventTypeNormal, string(step.Verb), "%s", decision.Message)
	}

	return decision.After(retryStepAfter), nil
}

func explainRefusal(decision doris.Decision, refusal doris.Refusal) outcome.Outcome {
	if refusal.IsTemporary() {
		waiting := outcome.Waiting(decision.Reason, "%s: Doris refuses for now: %s", decision.Message, refusal)

		return waiting.After(surveyPeriodWhileChanging)
	}

	return outcome.Blocked("RefusedByDoris",
		"%s: Doris refuses: %s. Remove the cause, or revert the edit", decision.Message, refusal)
}

func (o *Operator) takeStep(ctx context.Context, pass *component.Pass, state State, step doris.Step) error {
	switch {
	case step.Verb == doris.Record:
		return writeIntent(ctx, pass, state.Resource, step.Intent)
	case step.Verb == doris.Drop && state.Cluster.Mode == doris.Registered:
		return state.NodeRegistry.DropNode(ctx, step.Role, step.Group, step.Host)
	case step.Statement != "":
		return o.executeStatement(ctx, pass, state, step)
	default:
		return changePods(ctx, pass, state.workload, step)
	}
}

func (o *Operator) executeStatement(ctx context.Context, pass *component.Pass, state State, step doris.Step) error {
	if err := o.options.Admin.Execute(ctx, state.surveyTarget, state.doris.Survey, step.Statement); err != nil {
		return err
	}

	if step.IntentAfter == nil {
		return nil
	}

	return writeIntent(ctx, pass, state.Resource, *step.IntentAfter)
}

// changePods finds the step's pods by UID, so that it never touches a pod that has replaced one of them.
func changePods(ctx context.Context, pass *component.Pass, workload workload, step doris.Step) error {
	for _, pod := range workload.sortedPods() {
		if !slices.Contains(step.Pods, string(pod.UID)) {
			continue
		}

		if err := changePod(ctx, pass, workload, pod, step.Verb); err != nil {
			return err
		}
	}

	return nil
}

func changePod(ctx context.Context, pass *component.Pass, workload workload, pod *corev1.Pod, verb doris.Verb) error {
	switch verb {
	case doris.RestartPods:
		return restartPod(ctx, pass, pod, workload.setOf(pod))
	case doris.AllowFounding:
		return setPodAnnotations(ctx, pass, pod, map[string]string{guardcontract.FoundAnnotation: "true"})
	case doris.ForbidFounding:
		return removePodAnnotations(ctx, pass, pod, guardcontract.FoundAnnotation)
	case doris.ForbidRecovery:
		return removePodAnnotations(ctx, pass, pod, doris.RecoveryAnnotation)
	default:
		return fmt.Errorf("the step %s does not apply to a pod", verb)
	}
}
