package etcd

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// syncSecretFinalizers keeps a finalizer on the Secrets that are in use.
//
// The order matters. A name is recorded before its Secret gets the finalizer, and leaves the record after the
// Secret has lost it, so no crash can leave a finalizer behind.
func syncSecretFinalizers(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	inUse := state.secretsInUse()
	held := sets.New(state.HeldSecrets...)

	if !held.Equal(inUse) {
		if err := releaseSecrets(ctx, pass, state.Etcd, held.Difference(inUse)); err != nil {
			return outcome.Outcome{}, err
		}

		// Writing a record starts the pass over, and that pass adds the finalizers.
		if err := recordHeldSecrets(ctx, pass, state.Etcd, inUse); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	for _, name := range sets.List(inUse) {
		secret := state.Secrets[name]
		if secret == nil || secret.DeletionTimestamp != nil {
			continue
		}

		if err := changeFinalizer(ctx, pass, secret, controllerutil.AddFinalizer); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

func recordHeldSecrets(ctx context.Context, pass *component.Pass, etcd *v1alpha1.Etcd, names sets.Set[string]) error {
	if names.Len() == 0 {
		return pass.WriteRecords(ctx, heldSecretsRecord.removal())
	}

	return pass.WriteRecords(ctx, heldSecretsRecord.entry(etcd, sets.List(names)))
}

// removeSecretFinalizers also covers the Secrets of the spec. Gardener's operator may have put the same finalizer
// on them.
func removeSecretFinalizers(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	names := state.secretsInUseOrInSpec()
	names.Insert(state.HeldSecrets...)

	if err := releaseSecrets(ctx, pass, state.Etcd, names); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// releaseSecrets removes the finalizer from those of the Secrets that no other Etcd uses.
func releaseSecrets(ctx context.Context, pass *component.Pass, etcd *v1alpha1.Etcd, names sets.Set[string]) error {
	if names.Len() == 0 {
		return nil
	}

	usedByOthers, err := secretsOfOtherEtcds(ctx, pass.Live, etcd)
	if err != nil {
		return err
	}

	for _, name := range sets.List(names.Difference(usedByOthers)) {
		err := releaseSecret(ctx, pass, client.ObjectKey{Namespace: etcd.Namespace, Name: name})
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	return nil
}

func releaseSecret(ctx context.Context, pass *component.Pass, key client.ObjectKey) error {
	secret := &corev1.Secret{}
	if err := pass.Live.Get(ctx, key, secret); err != nil {
		return fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}

	return changeFinalizer(ctx, pass, secret, controllerutil.RemoveFinalizer)
}

// secretsOfOtherEtcds returns the Secrets that the namespace's other Etcds use. It reads from the API server, because
// the cache may be behind, and holds only this operator's shard.
func secretsOfOtherEtcds(ctx context.Context, live client.Reader, etcd *v1alpha1.Etcd) (sets.Set[string], error) {
	var inNamespace v1alpha1.EtcdList
	if err := live.List(ctx, &inNamespace, client.InNamespace(etcd.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the Etcds that may share Secrets: %w", err)
	}

	names := sets.New[string]()

	for i := range inNamespace.Items {
		other := &inNamespace.Items[i]
		if other.UID == etcd.UID || other.DeletionTimestamp != nil {
			continue
		}

		spec, err := readRunningSpec(ctx, live, other)
		if err != nil {
			return nil, err
		}

		names = names.Union(secretNames(spec))
	}

	return names, nil
}

// readRunningSpec returns another Etcd's accepted spec, or its own spec if it has no readable record of one.
func readRunningSpec(ctx context.Context, live client.Reader, etcd *v1alpha1.Etcd) (v1alpha1.EtcdSpec, error) {
	stored := &corev1.ConfigMap{}

	err := live.Get(ctx, client.ObjectKey{Namespace: etcd.Namespace, Name: RecordsName(etcd)}, stored)
	if client.IgnoreNotFound(err) != nil {
		return v1alpha1.EtcdSpec{}, fmt.Errorf("reading the records of Etcd %s: %w", etcd.Name, err)
	}

	if accepted, _ := acceptedRecord.read(etcd, stored.Data); accepted != nil {
		return accepted.Spec, nil
	}

	return etcd.Spec, nil
}

// changeFinalizer adds the operator's finalizer to a Secret, or removes it. change is controllerutil.AddFinalizer or
// RemoveFinalizer. It makes no request if nothing changes.
func changeFinalizer(
	ctx context.Context, pass *component.Pass, secret *corev1.Secret, change func(client.Object, string) bool,
) error {
	changed := secret.DeepCopy()

	isChanged := change(changed, v1alpha1.Finalizer)
	if !isChanged {
		return nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	patch := client.MergeFromWithOptions(secret, client.MergeFromWithOptimisticLock{})
	if err := pass.Client.Patch(ctx, changed, patch); err != nil {
		return fmt.Errorf("changing the finalizers of Secret %s: %w", secret.Name, err)
	}

	return nil
}
