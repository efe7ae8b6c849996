package driverset

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// nextConfig has an entry for each claim. One that no claim accounts for stays if it is still needed.
func nextConfig(present csi.Config, claims []ocs.StorageClaim, namespace string, users map[string][]string) csi.Config {
	next := csi.Config{}
	for id := range users {
		if present[id] != nil {
			next[id] = present[id]
		}
	}

	for i, claim := range claims {
		if id := csi.Hash(claim.Name); claim.Status.Location != nil {
			next.Add(&claims[i], *claim.Status.Location, namespace)
		} else if present[id] != nil {
			next[id] = present[id]
		}
	}

	return next
}

// writeConfig is no component, since the library would render from a cache, and give the ConfigMap an owner.
func writeConfig(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	namespace := s.set.Namespace
	text := s.config.Data[csi.ConfigKey]
	if len(s.config.OwnerReferences) == 0 && nextConfig(csi.ParseConfig(text), s.claims, namespace, nil).String() == text {
		return outcome.Done(), nil
	}

	live := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: csi.ConfigMapName}}
	var claims ocs.StorageClaimList
	err := errors.Join(client.IgnoreNotFound(pass.Live.Get(ctx, client.ObjectKeyFromObject(live), live)), pass.Live.List(ctx, &claims))
	users, failure := csi.Users(ctx, pass.Live)
	if err = errors.Join(err, failure, pass.Confirm(ctx)); err != nil {
		return outcome.Outcome{}, err
	}

	text = live.Data[csi.ConfigKey]
	next := nextConfig(csi.ParseConfig(text), claims.Items, namespace, users).String()
	if next == text && len(live.OwnerReferences) == 0 {
		return outcome.Done(), nil
	}

	live.Data = labels.Merge(live.Data, map[string]string{csi.ConfigKey: next})
	live.OwnerReferences = nil
	if live.UID == "" {
		if err := pass.Client.Create(ctx, live); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if err := pass.Client.Update(ctx, live); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
