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
	// ManagedByLabel names the operator. Its cache holds only objects with this label.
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

// mark adds the labels and the annotation of a child, and an owner reference where one is possible. A retained
// child gets no owner reference, because the garbage collector would follow it.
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

func (o Owner) isReferencedBy(object client.Object) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(reference metav1.OwnerReference) bool {
		return reference.UID == o.GetUID()
	})
}

// recognises reports whether TakeOverIf claims an object that no resource of ours has marked.
func (o Owner) recognises(child Child, live client.Object) bool {
	if child.Kind.TakeOverIf == nil || live.GetAnnotations()[ownerAnnotation] != "" {
		return false
	}

	return child.Kind.TakeOverIf(live, o.Object)
}

// mayDelete is stricter than mayChange. An object that was orphaned, or copied together with its marks, has lost
// its owner reference, and stays.
func (o Owner) mayDelete(object client.Object) bool {
	if !o.marked(object) {
		return false
	}

	return !o.mayControl(object) || metav1.IsControlledBy(object, o)
}

// mayChange is done if the owner may write to an existing object, and otherwise says why not.
func (o Owner) mayChange(child Child, live client.Object) outcome.Outcome {
	if live.GetDeletionTimestamp() != nil {
		return outcome.Waiting("ChildTerminating", "%s is being deleted, and will be created again", child.ID())
	}

	if o.recognises(child, live) {
		return outcome.Done()
	}

	controller := metav1.GetControllerOf(live)
	if child.Kind.othersMayControl {
		controller = nil
	}

	if controller != nil && controller.UID != o.GetUID() {
		return o.explainOtherController(child, live, controller)
	}

	markedFor := live.GetAnnotations()[ownerAnnotation]
	isOffered := markedFor == "" && live.GetAnnotations()[adoptAnnotation] == o.GetName()
	isTakenOver := child.Kind.TakeOver && o.isReferencedBy(live)

	// A child whose annotation was removed by hand still has our owner reference, and our label or managed fields.
	hasOtherMarks := live.GetLabels()[ownerLabel] != "" || managedBy(live, o.Operator)
	hasLostAnnotation := controller != nil && hasOtherMarks

	if o.marked(live) || isOffered || isTakenOver || hasLostAnnotation {
		return outcome.Done()
	}

	if markedFor != "" {
		return outcome.Blocked("ForeignObject",
			"%s already exists and belongs to %s. Delete it, or use another name for this %s",
			child.ID(), markedFor, o.GVK.Kind)
	}

	return outcome.Blocked("ForeignObject",
		"%s already exists and was not created for this %s. Delete it, or hand it over with the annotation %s=%s",
		child.ID(), o.GVK.Kind, adoptAnnotation, o.GetName())
}

func (o Owner) explainOtherController(
	child Child, live client.Object, controller *metav1.OwnerReference,
) outcome.Outcome {
	hasOurName := controller.Kind == o.GVK.Kind && controller.Name == o.GetName()
	if hasOurName && o.marked(live) {
		return outcome.Waiting("ChildTerminating",
			"%s belongs to an earlier %s of this name, and awaits garbage collection", child.ID(), o.GVK.Kind)
	}

	return outcome.Blocked("ForeignObject",
		"%s already exists and belongs to %s %s. Delete it, or use another name for this %s",
		child.ID(), controller.Kind, controller.Name, o.GVK.Kind)
}

func managedBy(object client.Object, manager string) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return isApplyOf(entry, manager)
	})
}

// isApplyOf reports whether an entry holds the fields that the manager has set with server-side apply.
func isApplyOf(entry metav1.ManagedFieldsEntry, manager string) bool {
	return entry.Manager == manager && entry.Operation == metav1.ManagedFieldsOperationApply
}
