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

// NamespaceLabel is on each archived record. It names the namespace that the record came from.
const NamespaceLabel = "claims.quartet.dev/record-of"

// EncryptPasswords encrypts the passwords of a claim or a ClusterManager that are stored in plain text. If it has
// changed the resource, it returns component.ErrNotObserved, so that the pass starts again.
func EncryptPasswords(ctx context.Context, pass *component.Pass, key seal.Key, object client.Object) error {
	encrypted := object.DeepCopyObject().(client.Object)
	key.EncryptPasswords(encrypted)

	if equality.Semantic.DeepEqual(encrypted, object) {
		return nil
	}

	// The patch raises the generation. Update claims that were written for the present one must stay valid.
	manager, isManager := encrypted.(*clusterv1.ClusterManager)
	if isManager && manager.VSphere != object.(*clusterv1.ClusterManager).VSphere {
		nextGeneration := strconv.FormatInt(manager.Generation+1, 10)
		metav1.SetMetaDataAnnotation(&manager.ObjectMeta, seal.EncryptedAnnotation, nextGeneration)
	}

	patch := client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{})
	if err := pass.Client.Patch(ctx, encrypted, patch); err != nil {
		return fmt.Errorf("encrypting the passwords: %w", err)
	}

	return component.ErrNotObserved
}

// NamespaceDeletion returns the time at which the deletion of a namespace began, or nil if it has not.
func NamespaceDeletion(ctx context.Context, live client.Reader, name string) (*metav1.Time, error) {
	namespace := &corev1.Namespace{}
	if err := live.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, fmt.Errorf("reading namespace %s: %w", name, err)
	}

	return namespace.DeletionTimestamp, nil
}

// Archive stores an object's manifest in a ConfigMap in the operator's namespace. An administrator can create the
// object again from that manifest.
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
