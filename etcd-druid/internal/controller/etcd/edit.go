package etcd

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonInvalidSpec = "InvalidSpec"
	reasonAwaiting    = "AwaitingReconcileAnnotation"
)

var operationAnnotations = []string{v1alpha1.OperationAnnotation, v1alpha1.GardenerOperationAnnotation}

// edit is the verdict on a spec. The zero value means that it is the accepted one already.
type edit struct {
	// Proposal is set if the spec is fit to be accepted.
	Proposal *acceptedSpec
	Problems field.ErrorList
	// Gated is true if the edit has to wait for the reconcile annotation.
	Gated bool
}

func judgeEdit(s State) edit {
	etcd := s.Etcd
	_, asked := etcd.Annotations[v1alpha1.UpdateImagesAnnotation]

	changed := s.Accepted == nil || !equality.Semantic.DeepEqual(etcd.Spec, s.Accepted.Spec)
	if !changed && !asked {
		return edit{}
	}

	proposal := propose(s, asked)
	if problems := validate(s, newDesign(etcd, proposal)); len(problems) > 0 {
		return edit{Problems: problems}
	}

	if !changed && proposal.Images == s.Accepted.Images && proposal.Defaults == s.Accepted.Defaults {
		return edit{}
	}

	if problems := checkVersion(s, proposal); len(problems) > 0 {
		return edit{Problems: problems}
	}

	waits := !s.Settings.EnableEtcdSpecAutoReconcile && !isPartOfEtcdCluster(etcd) && len(reconcileRequests(etcd)) == 0

	return edit{Proposal: &proposal, Gated: changed && s.Accepted != nil && waits}
}

// propose keeps a cluster on the images and the defaults that it has, until its pods restart anyway or the
// user asks.
func propose(s State, asked bool) acceptedSpec {
	next := acceptedSpec{Spec: s.Etcd.Spec, Backup: pinBackup(s)}
	newestImages := freshImages(next.Spec, s.Defaults)

	if before := s.Accepted; before != nil {
		next.Images, newestImages = followDefaults(next.Spec, *before, s.Defaults)
		next.Defaults = before.Defaults

		// A handover lasts only while the spec has the certificates that it leads to.
		keepsPeerCA := (next.Spec.Etcd.PeerURLTLS == nil) == (before.Spec.Etcd.PeerURLTLS == nil)
		if !asked && keepsPeerCA && reflect.DeepEqual(newDesign(s.Etcd, next).podTemplate(), newDesign(s.Etcd, *before).podTemplate()) {
			return next
		}
	}

	next.Images = newestImages
	next.Defaults = s.newestDefaults(next.Spec, next.Images.Etcd)

	return next
}

// isPartOfEtcdCluster is true of an Etcd that no person edits, and so none would annotate.
func isPartOfEtcdCluster(etcd *v1alpha1.Etcd) bool {
	owner := metav1.GetControllerOf(etcd)
	return owner != nil && owner.Kind == "EtcdCluster" && strings.HasPrefix(owner.APIVersion, "cluster.etcd.io/")
}

func reconcileRequests(etcd *v1alpha1.Etcd) (annotations []string) {
	for _, annotation := range operationAnnotations {
		if etcd.Annotations[annotation] == v1alpha1.OperationReconcile {
			annotations = append(annotations, annotation)
		}
	}

	return annotations
}

// acceptSpec makes a valid edit the spec that the cluster is run from.
func acceptSpec(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	switch {
	case !s.Obstacle.Done():
		return s.Obstacle, nil
	case s.Accepted != nil && s.Stored[acceptedRecord] == "":
		// Only the StatefulSet's copy is left.
		return outcome.Done(), pass.WriteRecords(ctx, map[string]string{acceptedRecord: encodeRecord(s.Etcd, *s.Accepted)})
	case len(s.Edit.Problems) > 0:
		return outcome.Blocked(reasonInvalidSpec, "%s", describeProblems(s.Edit.Problems)), nil
	case s.Edit.Gated:
		return outcome.Waiting(reasonAwaiting,
			"the edit waits for the annotation %s=%s; until then the cluster is run from the spec before it",
			v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile).Within(quorum.PatienceWithPeople), nil
	case s.Edit.Proposal == nil:
		return outcome.Done(), nil
	}

	next := s.Edit.Proposal
	if verdict, err := tryPodTemplate(ctx, pass, s, newDesign(s.Etcd, *next)); err != nil || !verdict.Done() {
		return verdict, err
	}

	if err := pass.WriteRecords(ctx, map[string]string{acceptedRecord: encodeRecord(s.Etcd, *next)}); err != nil {
		return outcome.Outcome{}, err
	}

	for _, mapping := range imageMappings(*next) {
		if s.Accepted == nil || !slices.Contains(imageMappings(*s.Accepted), mapping) {
			pass.Eventf(corev1.EventTypeNormal, "ImageMapped", "%s", mapping)
		}
	}

	return outcome.Done(), nil
}

// tryPodTemplate has the API server judge the Kubernetes types that a spec embeds, in a dry run. Once
// accepted, a spec that it refuses would leave a running cluster with no way to repair its StatefulSet.
func tryPodTemplate(ctx context.Context, pass *component.Pass, s State, next design) (outcome.Outcome, error) {
	if s.Accepted == nil || s.Workload.StatefulSet == nil {
		return outcome.Done(), nil
	}

	trial := s.Workload.StatefulSet.DeepCopy()
	trial.Spec.Template = *convert[corev1.PodTemplateSpec](next.podTemplate())
	trial.ResourceVersion = ""
	err := pass.Client.Create(ctx, trial, client.DryRunAll)
	if apierrors.IsInvalid(err) {
		return outcome.Blocked(reasonInvalidSpec,
			"the spec gives pods that the API server refuses: %v. Correct it, or revert the edit", err), nil
	}

	// Validation comes before the check of the name.
	if err := client.IgnoreAlreadyExists(err); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// requireAcceptedSpec is the prerequisite of all work on the cluster.
func requireAcceptedSpec(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if s.Accepted == nil || !s.Obstacle.Done() {
		return outcome.Waiting("NoAcceptedSpec", "waiting for %s", stepSpec), nil
	}

	return outcome.Done(), nil
}

// acknowledge removes the annotations that asked for work, once the children show the spec.
func acknowledge(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if len(s.Edit.Problems) > 0 || s.Edit.Proposal != nil {
		return outcome.Done(), nil
	}

	removals := map[string]string{}
	for _, annotation := range reconcileRequests(s.Etcd) {
		removals[annotation] = ""
	}

	if _, asked := s.Etcd.Annotations[v1alpha1.UpdateImagesAnnotation]; asked {
		removals[v1alpha1.UpdateImagesAnnotation] = ""
	}

	if len(removals) == 0 {
		return outcome.Done(), nil
	}

	if err := pass.Record(ctx, removals); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func describeProblems(problems field.ErrorList) string {
	sentences := make([]string, len(problems))
	for i, problem := range problems {
		sentences[i] = problem.Field + ": " + problem.Detail
	}

	return strings.Join(sentences, ". ")
}

// review is the verdict of the render and plan commands.
func review(s State) (warnings []string, err error) {
	if !s.Obstacle.Done() {
		return nil, errors.New(s.Obstacle.Message)
	}

	if len(s.Edit.Problems) > 0 {
		return nil, errors.New(describeProblems(s.Edit.Problems))
	}

	for _, problem := range s.Secrets.check(s.Design.Spec, s.Now) {
		warnings = append(warnings, fmt.Sprintf("%s: %s", problem.Field, problem.Detail))
	}

	if s.Edit.Gated {
		warnings = append(warnings, fmt.Sprintf(
			"unless the operator auto-reconciles, the edit waits for the annotation %s=%s",
			v1alpha1.OperationAnnotation, v1alpha1.OperationReconcile))
	}

	warnings = append(warnings, imageMappings(*s.Accepted)...)

	return append(warnings, unsupportedIn(s.Etcd)...), nil
}
