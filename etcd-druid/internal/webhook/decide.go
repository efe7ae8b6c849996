// Package webhook is the webhook that keeps other people's hands off an Etcd's children.
package webhook

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	operatorName   = "etcd-druid"
	managedByLabel = "app.kubernetes.io/managed-by"
	// ownerLabel is missing from what Gardener's operator made, which users are told to delete or hand over.
	ownerLabel = "quartet.dev/owner"
)

// kubernetesUsers delete children on behalf of whoever deleted their owner or their namespace. The first
// is every controller where they have no accounts of their own.
var kubernetesUsers = []string{
	"system:kube-controller-manager",
	"system:serviceaccount:kube-system:generic-garbage-collector",
	"system:serviceaccount:kube-system:namespace-controller",
}

type verb string

const (
	update verb = "update"
	scale  verb = "scale"
	remove verb = "delete"
)

// attempt is somebody's request to change an object.
type attempt struct {
	User string
	Verb verb
	// Child is the object as it is stored: for a scaling, the StatefulSet. Result is set for an update.
	Child, Result *unstructured.Unstructured
	// Plan marks the dry runs of the plan command, which applies as the operator would, with the user's rights.
	Plan bool
}

// guardian returns the name of the Etcd that decides on an attempt, or "" if it is nobody's business.
func (a attempt) guardian(exempt []string) string {
	owner := metav1.GetControllerOf(a.Child)
	labels := a.Child.GetLabels()
	switch {
	case owner == nil || schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind() != etcdKind.GroupKind(),
		labels[managedByLabel] != operatorName || labels[ownerLabel] == "",
		slices.Contains(exempt, a.User), slices.Contains(kubernetesUsers, a.User), a.Plan,
		a.Child.GetDeletionTimestamp() != nil,
		a.Verb == update && equality.Semantic.DeepEqual(substance(a.Child), substance(a.Result)):
		return ""
	}

	return owner.Name
}

// substance leaves out what controllers keep on objects that they do not own.
func substance(object *unstructured.Unstructured) map[string]any {
	content := maps.Clone(object.Object)
	metadata, _ := content["metadata"].(map[string]any)
	content["metadata"] = []any{metadata["labels"], metadata["annotations"], metadata["ownerReferences"]}
	delete(content, "status")

	return content
}

// refusal is empty if the attempt may go ahead. etcd is its guardian, which may be a later Etcd of
// the owner's name.
func (a attempt) refusal(etcd *metav1.ObjectMeta) string {
	if !metav1.IsControlledBy(a.Child, etcd) || etcd.DeletionTimestamp != nil || metav1.HasAnnotation(*etcd, v1alpha1.DisableProtectionAnnotation) {
		return ""
	}

	kubectl := "kubectl -n " + etcd.Namespace
	instead := map[verb]string{
		update: fmt.Sprintf("Edit the Etcd instead: %s edit etcd %s", kubectl, etcd.Name),
		scale:  fmt.Sprintf("Scale the Etcd instead: %s scale etcd %s --replicas=N", kubectl, etcd.Name),
		remove: fmt.Sprintf("To remove the cluster, delete the Etcd: %s delete etcd %s", kubectl, etcd.Name),
	}

	return fmt.Sprintf(
		"%s %s belongs to Etcd %s, so %s may not %s it. %s. To lift the protection: %s annotate etcd %s %s=true",
		a.Child.GetKind(), a.Child.GetName(), etcd.Name, a.User, a.Verb, instead[a.Verb], kubectl, etcd.Name, v1alpha1.DisableProtectionAnnotation)
}
