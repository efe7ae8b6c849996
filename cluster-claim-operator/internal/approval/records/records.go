// Package records looks after claims and managers as documents: it keeps passwords out of them, and keeps a
// copy when their namespace goes.
package records

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
)

// NamespaceLabel is on each copy, with the namespace that it came from.
const NamespaceLabel = "claims.quartet.dev/record-of"

// ConcealPasswords encrypts those that were stored in plain. The pass ends if it has changed anything.
func ConcealPasswords(ctx context.Context, pass *component.Pass, key seal.Key, object client.Object) error {
	concealed := object.DeepCopyObject().(client.Object)
	key.Conceal(concealed)

	if equality.Semantic.DeepEqual(concealed, object) {
		return nil
	}

	manager, isManager := concealed.(*clusterv1.ClusterManager)
	if isManager && manager.VSphere != object.(*clusterv1.ClusterManager).VSphere {
		metav1.SetMetaDataAnnotation(&manager.ObjectMeta, seal.EncryptedAnnotation, strconv.FormatInt(manager.Generation+1, 10))
	}

	patch := client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{})
	if err := pass.Client.Patch(ctx, concealed, patch); err != nil {
		return fmt.Errorf("encrypting the passwords: %w", err)
	}

	return component.ErrNotObserved
}

// NamespaceDeletion returns when the deletion of a namespace began, or nil.
func NamespaceDeletion(ctx context.Context, live client.Reader, name string) (*metav1.Time, error) {
	namespace := &corev1.Namespace{}
	if err := live.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, fmt.Errorf("reading namespace %s: %w", name, err)
	}

	return namespace.DeletionTimestamp, nil
}

// Archive stores a manifest of the object, fit to be created again, in a ConfigMap of the operator's namespace.
func Archive(ctx context.Context, api client.Client, operatorNamespace string, object client.Object) error {
	kind, err := api.GroupVersionKindFor(object)
	if err != nil {
		return err
	}

	saved := object.DeepCopyObject().(client.Object)
	saved.GetObjectKind().SetGroupVersionKind(kind)
	saved.SetResourceVersion("")
	saved.SetManagedFields(nil)
	saved.SetDeletionTimestamp(nil)
	saved.SetDeletionGracePeriodSeconds(nil)

	manifest, err := yaml.Marshal(saved)
	if err != nil {
		return fmt.Errorf("encoding the record: %w", err)
	}

	record := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: operatorNamespace,
			Name:      fmt.Sprintf("%s-%s", strings.ToLower(kind.Kind), object.GetUID()),
			Labels:    map[string]string{NamespaceLabel: object.GetNamespace()},
		},
		Data: map[string]string{"manifest.yaml": string(manifest)},
	}

	if err := api.Create(ctx, record); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("keeping the record in namespace %s: %w", operatorNamespace, err)
	}

	return nil
}
