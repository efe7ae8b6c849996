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
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
)

// ownerLabel is on every child of this operator. The children of Gardener's operator lack it, and are not protected,
// because users have to delete or hand them over in order to migrate.
const ownerLabel = "quartet.dev/owner"

var etcdKind = v1alpha1.GroupVersion.WithKind("Etcd")

// kubernetesUsers delete children on behalf of whoever deleted their owner or their namespace.
var kubernetesUsers = []string{
	// All of Kubernetes' controllers run as this user in a cluster where they have no accounts of their own.
	"system:kube-controller-manager",
	"system:serviceaccount:kube-system:generic-garbage-collector",
	"system:serviceaccount:kube-system:namespace-controller",
}

type verb string

const (
	verbUpdate verb = "update"
	verbScale  verb = "scale"
	verbDelete verb = "delete"
)

// change is somebody's request to change an object.
type change struct {
	User string
	Verb verb
	// Stored is the object as it is. For a scaling, that is the StatefulSet.
	Stored *unstructured.Unstructured
	// Updated is the object as it would be. It is set only for an update.
	Updated *unstructured.Unstructured
	// IsPlan is true for a dry run of the plan command, which applies as the operator would, with the user's rights.
	IsPlan bool
}

// protectingEtcd returns the name of the Etcd that may forbid the change, or "" if the change is always allowed.
func (c change) protectingEtcd(exemptUsers []string) string {
	isTrusted := slices.Contains(exemptUsers, c.User) || slices.Contains(kubernetesUsers, c.User)
	if isTrusted || c.isHarmless() {
		return ""
	}

	return owningEtcd(c.Stored)
}

func (c change) isHarmless() bool {
	if c.IsPlan || c.Stored.GetDeletionTimestamp() != nil {
		return true
	}

	return c.Verb == verbUpdate && equality.Semantic.DeepEqual(protectedPart(c.Stored), protectedPart(c.Updated))
}

// protectedPart leaves out what other controllers keep on objects that they do not own, such as finalizers and the
// status.
func protectedPart(object *unstructured.Unstructured) map[string]any {
	metadata, _ := object.Object["metadata"].(map[string]any)

	content := maps.Clone(object.Object)
	delete(content, "status")

	content["metadata"] = map[string]any{
		"labels":          metadata["labels"],
		"annotations":     metadata["annotations"],
		"ownerReferences": metadata["ownerReferences"],
	}

	return content
}

// owningEtcd returns "" unless this operator has created the object for an Etcd.
func owningEtcd(object *unstructured.Unstructured) string {
	objectLabels := object.GetLabels()
	if objectLabels[operator.ManagedByLabel] != operator.Name || objectLabels[ownerLabel] == "" {
		return ""
	}

	owner := metav1.GetControllerOf(object)
	if owner == nil {
		return ""
	}

	ownerKind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
	if ownerKind != etcdKind.GroupKind() {
		return ""
	}

	return owner.Name
}

// refusal returns the message that refuses the change, or "" to allow it. etcd has the name from protectingEtcd,
// but may be a later Etcd than the object's owner.
func (c change) refusal(etcd *metav1.ObjectMeta) string {
	isLiveOwner := metav1.IsControlledBy(c.Stored, etcd) && etcd.DeletionTimestamp == nil
	if !isLiveOwner || metav1.HasAnnotation(*etcd, v1alpha1.DisableProtectionAnnotation) {
		return ""
	}

	kubectl := "kubectl -n " + etcd.Namespace

	cause := fmt.Sprintf("%s %s belongs to Etcd %s, so %s may not %s it",
		c.Stored.GetKind(), c.Stored.GetName(), etcd.Name, c.User, c.Verb)

	override := fmt.Sprintf("To lift the protection: %s annotate etcd %s %s=true",
		kubectl, etcd.Name, v1alpha1.DisableProtectionAnnotation)

	return cause + ". " + alternative(c.Verb, kubectl, etcd.Name) + ". " + override
}

// alternative tells the user how to get what they wanted through the Etcd.
func alternative(attempted verb, kubectl, etcdName string) string {
	switch attempted {
	case verbScale:
		return fmt.Sprintf("Scale the Etcd instead: %s scale etcd %s --replicas=N", kubectl, etcdName)
	case verbDelete:
		return fmt.Sprintf("To remove the cluster, delete the Etcd: %s delete etcd %s", kubectl, etcdName)
	default:
		return fmt.Sprintf("Edit the Etcd instead: %s edit etcd %s", kubectl, etcdName)
	}
}
