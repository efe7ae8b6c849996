package etcd

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// specEdit says how an Etcd's spec differs from the accepted one. The zero value means that it does not.
type specEdit struct {
	// Proposal is set if the spec is valid and can be accepted.
	Proposal *acceptedSpec
	// Problems are set if the spec is refused.
	Problems field.ErrorList
	// AwaitsAnnotation is true if the proposal has to wait for the reconcile annotation.
	AwaitsAnnotation bool
}

// isPending reports whether the spec is not the accepted one.
func (e specEdit) isPending() bool {
	return e.Proposal != nil || len(e.Problems) > 0
}

// judgeEdit compares the Etcd's spec with the accepted one, and validates it if they differ.
func judgeEdit(state State) specEdit {
	etcd := state.Etcd
	accepted := state.Accepted

	isSpecChanged := accepted == nil || !equality.Semantic.DeepEqual(etcd.Spec, accepted.Spec)
	if !isSpecChanged && !asksForNewDefaults(etcd) {
		return specEdit{}
	}

	proposal := propose(state)
	if problems := validate(state, newDesiredCluster(etcd, proposal)); len(problems) > 0 {
		return specEdit{Problems: problems}
	}

	if !isSpecChanged && hasSameImagesAndDefaults(proposal, *accepted) {
		return specEdit{}
	}

	if problems := checkVersionChange(state, proposal); len(problems) > 0 {
		return specEdit{Problems: problems}
	}

	// A new Etcd and a request for new defaults never wait.
	changesRunningCluster := isSpecChanged && accepted != nil

	return specEdit{Proposal: &proposal, AwaitsAnnotation: changesRunningCluster && !mayApplyEdit(state)}
}

func hasSameImagesAndDefaults(a, b acceptedSpec) bool {
	return a.Images == b.Images && a.Defaults == b.Defaults
}

// propose returns what would be accepted for the Etcd's spec. A cluster keeps its pinned images and defaults until
// its pods restart anyway, or until the user asks for new ones.
func propose(state State) acceptedSpec {
	next := acceptedSpec{Spec: state.Etcd.Spec, Backup: pinBackup(state)}
	newestImages := imagesForNewCluster(next.Spec, state.DefaultImages)

	if before := state.Accepted; before != nil {
		next.Images, newestImages = imagesAfterEdit(next.Spec, *before, state.DefaultImages)
		next.Defaults = before.Defaults

		if keepsPinnedDefaults(state, next) {
			return next
		}
	}

	next.Images = newestImages
	next.Defaults = state.newestDefaults(next.Spec, next.Images.Etcd)

	return next
}

// keepsPinnedDefaults reports whether the cluster keeps its images and defaults through an edit. next is the edited
// spec, with the images and defaults from before the edit.
func keepsPinnedDefaults(state State, next acceptedSpec) bool {
	if asksForNewDefaults(state.Etcd) {
		return false
	}

	// The pinned stage of a peer CA migration is valid only while the spec has the certificates that it leads to.
	hadOwnPeerTLS := state.Accepted.Spec.Etcd.PeerURLTLS != nil
	hasOwnPeerTLS := next.Spec.Etcd.PeerURLTLS != nil

	if hadOwnPeerTLS != hasOwnPeerTLS {
		return false
	}

	return hasSamePods(newDesiredCluster(state.Etcd, next), state.acceptedCluster())
}

func hasSamePods(a, b desiredCluster) bool {
	return reflect.DeepEqual(a.podTemplate(), b.podTemplate())
}

func asksForNewDefaults(etcd *v1alpha1.Etcd) bool {
	return metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.UpdateImagesAnnotation)
}

// mayApplyEdit reports whether an edit to a running cluster takes effect now.
func mayApplyEdit(state State) bool {
	if state.Settings.Etcd.EnableEtcdSpecAutoReconcile {
		return true
	}

	// An EtcdCluster's controller edits its Etcd, and no person would be there to add the annotation.
	return isPartOfEtcdCluster(state.Etcd) || len(reconcileAnnotations(state.Etcd)) > 0
}

func isPartOfEtcdCluster(etcd *v1alpha1.Etcd) bool {
	owner := metav1.GetControllerOf(etcd)
	if owner == nil {
		return false
	}

	return owner.Kind == "EtcdCluster" && strings.HasPrefix(owner.APIVersion, "cluster.etcd.io/")
}

// reconcileAnnotations returns the Etcd's annotations that ask for its spec to be applied.
func reconcileAnnotations(etcd *v1alpha1.Etcd) []string {
	var found []string

	for _, annotation := range []string{v1alpha1.OperationAnnotation, v1alpha1.GardenerOperationAnnotation} {
		if etcd.Annotations[annotation] == v1alpha1.OperationReconcile {
			found = append(found, annotation)
		}
	}

	return found
}
