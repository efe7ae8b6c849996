package common

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	retryStepAfter = 500 * time.Millisecond
	// defaultFreshLookDeadline leaves the rest of a pass enough time for its step.
	defaultFreshLookDeadline = 30 * time.Second
)

// deciding takes a step only if the cached state and then a fresh look both call for it. So a cluster at
// rest costs no request, and no step rests on a stale read.
func (o *operator[R, X]) deciding(decide func(doris.Cluster) doris.Decision) func(context.Context, *component.Pass, State[X]) (outcome.Outcome, error) {
	return func(ctx context.Context, pass *component.Pass, s State[X]) (outcome.Outcome, error) {
		cached := decide(s.doris)
		if cached.Step == nil {
			return s.explainBlindness(cached.Outcome), nil
		}

		w, target, survey, err := o.lookAfresh(ctx, pass, s)
		if err != nil {
			return outcome.Outcome{}, err
		}

		fresh := decide(s.describe(w, survey))
		if fresh.Step == nil || !reflect.DeepEqual(fresh.Step, cached.Step) && (fresh.Step.Verb != doris.Record || cached.Step.Verb != doris.Record) {
			return cached.After(retryStepAfter), nil
		}

		if err := pass.Confirm(ctx); err != nil {
			return outcome.Outcome{}, err
		}

		err = o.take(ctx, pass, s, w, *fresh.Step, func(statement string) error { return o.Admin.Execute(ctx, target, survey, statement) })
		if refusal, refused := errors.AsType[doris.Refusal](err); refused {
			return explainRefusal(fresh.Outcome, refusal), nil
		}

		if err != nil {
			return outcome.Outcome{}, fmt.Errorf("%s: %w", fresh.Message, err)
		}

		if fresh.Step.Verb != doris.Record {
			pass.Eventf(corev1.EventTypeNormal, string(fresh.Step.Verb), "%s", fresh.Message)
		}

		return fresh.After(retryStepAfter), nil
	}
}

func explainRefusal(step outcome.Outcome, refusal doris.Refusal) outcome.Outcome {
	if refusal.IsTemporary() {
		return outcome.Waiting(step.Reason, "%s: Doris refuses for now: %s", step.Message, refusal).After(pollWhileBusy)
	}

	return outcome.Blocked("RefusedByDoris", "%s: Doris refuses: %s. Remove the cause, or revert the edit",
		step.Message, refusal)
}

// explainBlindness gives the true cause where the operator has not asked for a master at all.
func (s State[X]) explainBlindness(result outcome.Outcome) outcome.Outcome {
	if result.Reason == "NoMaster" && !s.forbidden.Done() {
		return s.forbidden
	}

	return result
}

func (o *operator[R, X]) lookAfresh(
	ctx context.Context, pass *component.Pass, s State[X],
) (w workload, target doris.Target, survey doris.Survey, err error) {
	w, err = readWorkload(ctx, pass.Live, s.Cluster)
	if err != nil {
		return w, target, survey, err
	}

	if fe := s.Cluster.FE(); fe != nil && s.intent.Sizes == nil {
		var claims corev1.PersistentVolumeClaimList
		if err := pass.Live.List(ctx, &claims, client.InNamespace(s.Cluster.Namespace), client.MatchingLabels(fe.Selector)); err != nil {
			return w, target, survey, fmt.Errorf("listing the FEs' claims: %w", err)
		}

		w.strayClaims = len(claims.Items) > 0
	}

	target = s.target(w)
	if s.surveyed() {
		target.Detail = s.doris.NeedsDetail()
		survey = o.surveyNow(ctx, s, target)
	}

	return w, target, survey, nil
}

// surveyNow waits less long than the poller, whose last walk over the tablets may then have to do.
func (o *operator[R, X]) surveyNow(ctx context.Context, s State[X], target doris.Target) doris.Survey {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(o.FreshLookDeadline, defaultFreshLookDeadline))
	defer cancel()

	return o.poller.Refresh(ctx, client.ObjectKeyFromObject(s.Resource), target).WithHealthOf(s.doris.Survey)
}

func (o *operator[R, X]) take(
	ctx context.Context, pass *component.Pass, s State[X], w workload, step doris.Step, execute func(string) error,
) error {
	switch {
	case step.Verb == doris.Record:
		return writeIntent(ctx, pass, s.Resource, step.Intent)
	case step.Verb == doris.Drop && s.Cluster.Mode == doris.Registered:
		return o.kind.Nodes(s).DropNode(ctx, step.Role, step.Group, step.Host)
	case step.Statement != "":
		if err := execute(step.Statement); err != nil || step.Then == nil {
			return err
		}

		return writeIntent(ctx, pass, s.Resource, *step.Then)
	}

	for _, pod := range w.sortedPods() {
		if !slices.Contains(step.Pods, string(pod.UID)) {
			continue
		}

		var err error
		switch step.Verb {
		case doris.RestartPods:
			err = w.restart(ctx, pass, pod)
		case doris.ForbidRecovery:
			err = annotatePod(ctx, pass, pod, false, map[string]string{doris.RecoveryAnnotation: ""})
		default:
			err = annotatePod(ctx, pass, pod, step.Verb == doris.AllowFounding, map[string]string{guardcontract.FoundAnnotation: "true"})
		}

		if err != nil {
			return err
		}
	}

	return nil
}

// restart gives a pod the time to stop that its successor will have. Those that version 0.1.0 made have none.
func (w workload) restart(ctx context.Context, pass *component.Pass, pod *corev1.Pod) error {
	options := &client.DeleteOptions{Preconditions: &metav1.Preconditions{
		UID:             &pod.UID,
		ResourceVersion: &pod.ResourceVersion,
	}}

	if set := w.sets[pod.Labels[nodegroup.GroupLabel]]; set != nil {
		options.GracePeriodSeconds = set.Spec.Template.Spec.TerminationGracePeriodSeconds
	}

	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	return client.IgnoreNotFound(pass.Client.Delete(ctx, pod, options))
}

// annotatePod sets annotations or removes them, on this very pod: a patch cannot change a UID, so it fails on a
// successor.
func annotatePod(
	ctx context.Context, pass *component.Pass, pod *corev1.Pod, set bool, annotations map[string]string,
) error {
	before := pod.DeepCopy()
	after := pod.DeepCopy()
	before.UID = ""

	for key, value := range annotations {
		delete(after.Annotations, key)

		if set {
			metav1.SetMetaDataAnnotation(&after.ObjectMeta, key, value)
		}
	}

	return client.IgnoreNotFound(pass.Client.Patch(ctx, after, client.MergeFrom(before)))
}

// awaitNodes goes by the pods alone where the operator may not ask the FEs.
func awaitNodes[X any](_ context.Context, _ *component.Pass, s State[X]) (outcome.Outcome, error) {
	if !s.forbidden.Done() {
		s.doris.Mode = doris.MetaOnly
	}

	return doris.Nodes(s.doris), nil
}
