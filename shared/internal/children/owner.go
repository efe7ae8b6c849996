package children

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// The marks on every child. They name the owner, not its UID, so that a resource which is restored
// from a backup, or deleted and created again, finds what it left behind.
const (
	ManagedByLabel  = "app.kubernetes.io/managed-by"
	componentLabel  = "quartet.dev/component"
	ownerLabel      = "quartet.dev/owner"
	ownerAnnotation = "quartet.dev/owner"
	// A person sets this to a resource's name to hand an object over to it.
	adoptAnnotation = "quartet.dev/adopt"
)

// Owner is the resource that children belong to.
type Owner struct {
	client.Object
	GVK schema.GroupVersionKind
	// Operator is the field manager and the value of ManagedByLabel.
	Operator string
	// Confirm fails unless the API server holds the owner as it was observed.
	Confirm func(context.Context) error
}

// OwnerOf returns the resource of the given kind that an object is marked as belonging to.
func OwnerOf(object client.Object, kind schema.GroupKind) (client.ObjectKey, bool) {
	parts := strings.Split(object.GetAnnotations()[ownerAnnotation], "/")
	if len(parts) != 3 || parts[0] != kind.String() {
		return client.ObjectKey{}, false
	}

	return client.ObjectKey{Namespace: parts[1], Name: parts[2]}, true
}

func (o Owner) key() client.ObjectKey { return client.ObjectKeyFromObject(o) }

func (o Owner) identity() string {
	return o.GVK.GroupKind().String() + "/" + o.GetNamespace() + "/" + o.GetName()
}

// selector finds a component's children. The identity is hashed because it is too long for a label.
func (o Owner) selector(component string) client.MatchingLabels {
	sum := sha256.Sum256([]byte(o.identity()))
	return client.MatchingLabels{
		ManagedByLabel: o.Operator,
		ownerLabel:     hex.EncodeToString(sum[:10]),
		componentLabel: component,
	}
}

// mayControl reports whether Kubernetes allows an owner reference from the object to the owner.
func (o Owner) mayControl(object client.Object) bool {
	return o.GetNamespace() == "" || o.GetNamespace() == object.GetNamespace()
}

// mark gives a retained child no owner reference, because the garbage collector would follow it.
func (o Owner) mark(child Child, component string) {
	child.SetLabels(labels.Merge(child.GetLabels(), labels.Set(o.selector(component))))
	child.SetAnnotations(labels.Merge(child.GetAnnotations(), labels.Set{ownerAnnotation: o.identity()}))

	if !child.Kind.Retain && o.mayControl(child) && o.GetUID() != "" {
		child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(o, o.GVK)})
	}
}

func (o Owner) marked(object client.Object) bool {
	return object.GetAnnotations()[ownerAnnotation] == o.identity()
}

func (o Owner) owns(object client.Object) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(reference metav1.OwnerReference) bool { return reference.UID == o.GetUID() })
}

func (o Owner) recognises(child Child, live client.Object) bool {
	return child.Kind.TakeOverIf != nil && live.GetAnnotations()[ownerAnnotation] == "" && child.Kind.TakeOverIf(live, o.Object)
}

// mayDelete is stricter than mayChange: what was orphaned, or copied with its marks, stays.
func (o Owner) mayDelete(object client.Object) bool {
	return o.marked(object) && (!o.mayControl(object) || metav1.IsControlledBy(object, o))
}

// mayChange is done if the owner may write to an existing object, and otherwise says why not.
func (o Owner) mayChange(child Child, live client.Object) outcome.Outcome {
	id := child.ID()

	controller := metav1.GetControllerOf(live)
	if child.Kind.othersMayControl {
		controller = nil
	}

	ours := controller != nil && controller.UID == o.GetUID()

	// One of our own whose annotation was stripped by hand still has its owner reference and label.
	stripped := ours && (live.GetLabels()[ownerLabel] != "" || managedBy(live, o.Operator))
	offered := live.GetAnnotations()[adoptAnnotation] == o.GetName() && live.GetAnnotations()[ownerAnnotation] == ""
	switch {
	case live.GetDeletionTimestamp() != nil:
		return outcome.Waiting("ChildTerminating", "%s is being deleted, and will be created again", id)
	case o.recognises(child, live):
		return outcome.Done()
	case controller != nil && !ours && o.marked(live) && controller.Kind == o.GVK.Kind && controller.Name == o.GetName():
		return outcome.Waiting("ChildTerminating",
			"%s belongs to an earlier %s of this name, and awaits garbage collection", id, o.GVK.Kind)
	case controller != nil && !ours:
		return outcome.Blocked("ForeignObject",
			"%s already exists and belongs to %s %s. Delete it, or use another name for this %s",
			id, controller.Kind, controller.Name, o.GVK.Kind)
	case o.marked(live) || stripped || offered || child.Kind.TakeOver && o.owns(live):
		return outcome.Done()
	case live.GetAnnotations()[ownerAnnotation] != "":
		return outcome.Blocked("ForeignObject",
			"%s already exists and belongs to %s. Delete it, or use another name for this %s",
			id, live.GetAnnotations()[ownerAnnotation], o.GVK.Kind)
	}

	return outcome.Blocked("ForeignObject",
		"%s already exists and was not created for this %s. Delete it, or hand it over with the annotation %s=%s",
		id, o.GVK.Kind, adoptAnnotation, o.GetName())
}

func managedBy(object client.Object, manager string) bool {
	for _, entry := range object.GetManagedFields() {
		if entry.Manager == manager && entry.Operation == metav1.ManagedFieldsOperationApply {
			return true
		}
	}

	return false
}
