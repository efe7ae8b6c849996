package etcd

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonAwaitingAnnotation = "AwaitingReconcileAnnotation"

// acceptSpec makes a valid edit the spec that the cluster runs from.
func acceptSpec(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	edit := state.Edit
	isOnlyInStatefulSet := state.Accepted != nil && state.RawRecords[acceptedRecord.key] == ""

	switch {
	case !state.Blocker.Done():
		return state.Blocker, nil
	case isOnlyInStatefulSet:
		return restoreAcceptedRecord(ctx, pass, state)
	case len(edit.Problems) > 0:
		return outcome.Blocked(invalid.Reason, "%s", invalid.Describe(edit.Problems)), nil
	case edit.AwaitsAnnotation:
		waiting := outcome.Waiting(reasonAwaitingAnnotation,
			"the edit waits for the annotation %s=%s; until then the cluster runs from the previous spec",
			v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile)

		return waiting.Within(quorum.ManualActionPatience), nil
	case edit.Proposal != nil:
		return acceptProposal(ctx, pass, state, *edit.Proposal)
	default:
		return outcome.Done(), nil
	}
}

// restoreAcceptedRecord writes a lost record of the accepted spec again, from the StatefulSet's copy.
func restoreAcceptedRecord(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if err := pass.WriteRecords(ctx, acceptedRecord.entry(state.Etcd, *state.Accepted)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func acceptProposal(
	ctx context.Context, pass *component.Pass, state State, proposal acceptedSpec,
) (outcome.Outcome, error) {
	err := dryRunPodTemplate(ctx, pass, state, proposal)
	if apierrors.IsInvalid(err) {
		return outcome.Blocked(invalid.Reason,
			"the spec gives pods that the API server refuses: %v. Correct it, or revert the edit", err), nil
	}

	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.WriteRecords(ctx, acceptedRecord.entry(state.Etcd, proposal)); err != nil {
		return outcome.Outcome{}, err
	}

	var announced []string
	if state.Accepted != nil {
		announced = describeReplacedImages(*state.Accepted)
	}

	for _, replacement := range describeReplacedImages(proposal) {
		if !slices.Contains(announced, replacement) {
			pass.Eventf(corev1.EventTypeNormal, "ImageMapped", "%s", replacement)
		}
	}

	return outcome.Done(), nil
}

// dryRunPodTemplate has the API server validate the Kubernetes types that a spec embeds. If a running cluster
// accepted a spec that the API server refuses, its StatefulSet could no longer be repaired.
func dryRunPodTemplate(ctx context.Context, pass *component.Pass, state State, proposal acceptedSpec) error {
	if state.Accepted == nil || state.Workload.StatefulSet == nil {
		return nil
	}

	template := newDesiredCluster(state.Etcd, proposal).podTemplate()

	trial := state.Workload.StatefulSet.DeepCopy()
	trial.Spec.Template = convert.Must[corev1.PodTemplateSpec](template)
	trial.ResourceVersion = ""

	// The API server validates an object before it checks the name, so AlreadyExists means that it is valid.
	err := pass.Client.Create(ctx, trial, client.DryRunAll)

	return client.IgnoreAlreadyExists(err)
}

// requireAcceptedSpec is the prerequisite of all work on the cluster.
func requireAcceptedSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.Accepted == nil || !state.Blocker.Done() {
		return outcome.Waiting("NoAcceptedSpec", "waiting for %s", stepSpec), nil
	}

	return outcome.Done(), nil
}

// removeRequestAnnotations removes the annotations that asked for an edit or for new defaults, once the StatefulSet
// has been rendered from them.
func removeRequestAnnotations(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.Edit.isPending() {
		return outcome.Done(), nil
	}

	requests := reconcileAnnotations(state.Etcd)
	if asksForNewDefaults(state.Etcd) {
		requests = append(requests, v1alpha1.UpdateImagesAnnotation)
	}

	if err := removeAnnotations(ctx, pass, requests); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
