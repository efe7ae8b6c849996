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

// holdSecrets keeps a finalizer on the Secrets in use. A name is recorded before its Secret gets the
// finalizer, and forgotten after it has lost it, so that no crash leaves one behind.
func holdSecrets(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	inUse := s.secretsInUse()
	if held := sets.New(s.Held...); !held.Equal(inUse) {
		if err := release(ctx, pass, s.Etcd, held.Difference(inUse)); err != nil {
			return outcome.Outcome{}, err
		}

		record := ""
		if inUse.Len() > 0 {
			record = encodeRecord(s.Etcd, sets.List(inUse))
		}

		if err := pass.WriteRecords(ctx, map[string]string{heldRecord: record}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	for _, name := range sets.List(inUse) {
		if secret := s.Secrets[name]; secret != nil && secret.DeletionTimestamp == nil {
			if err := changeFinalizer(ctx, pass, secret, controllerutil.AddFinalizer); err != nil {
				return outcome.Outcome{}, err
			}
		}
	}

	return outcome.Done(), nil
}

// releaseSecrets includes the spec's, on which Gardener's operator may have put the same finalizer.
func releaseSecrets(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if err := release(ctx, pass, s.Etcd, s.secretsOfInterest().Insert(s.Held...)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// release leaves the Secrets that another Etcd uses. It lists those live, because the cache may be
// behind, and holds only this operator's shard.
func release(ctx context.Context, pass *component.Pass, etcd *v1alpha1.Etcd, names sets.Set[string]) error {
	if names.Len() == 0 {
		return nil
	}

	var neighbours v1alpha1.EtcdList
	if err := pass.Live.List(ctx, &neighbours, client.InNamespace(etcd.Namespace)); err != nil {
		return fmt.Errorf("listing the Etcds that may share Secrets: %w", err)
	}

	for i := range neighbours.Items {
		if other := &neighbours.Items[i]; other.UID != etcd.UID && other.DeletionTimestamp == nil {
			spec, err := runningSpec(ctx, pass.Live, other)
			if err != nil {
				return err
			}

			names = names.Difference(secretNames(spec))
		}
	}

	for _, name := range sets.List(names) {
		secret := &corev1.Secret{}
		err := pass.Live.Get(ctx, client.ObjectKey{Namespace: etcd.Namespace, Name: name}, secret)
		if err == nil {
			err = changeFinalizer(ctx, pass, secret, controllerutil.RemoveFinalizer)
		}

		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	return nil
}

// runningSpec is the one that another Etcd is run from.
func runningSpec(ctx context.Context, live client.Reader, etcd *v1alpha1.Etcd) (v1alpha1.EtcdSpec, error) {
	stored := &corev1.ConfigMap{}
	if err := live.Get(ctx, client.ObjectKey{
		Namespace: etcd.Namespace,
		Name:      RecordsName(etcd),
	}, stored); client.IgnoreNotFound(err) != nil {
		return v1alpha1.EtcdSpec{}, fmt.Errorf("reading the records of Etcd %s: %w", etcd.Name, err)
	}

	if accepted, _ := readAccepted(etcd, stored.Data[acceptedRecord], ""); accepted != nil {
		return accepted.Spec, nil
	}

	return etcd.Spec, nil
}

func changeFinalizer(
	ctx context.Context, pass *component.Pass, secret *corev1.Secret, change func(client.Object, string) bool,
) error {
	changed := secret.DeepCopy()
	if !change(changed, v1alpha1.Finalizer) {
		return nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	if err := pass.Client.Patch(ctx, changed, client.MergeFromWithOptions(secret, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("changing the finalizers of Secret %s: %w", secret.Name, err)
	}

	return nil
}
