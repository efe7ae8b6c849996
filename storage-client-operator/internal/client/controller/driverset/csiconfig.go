package driverset

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// configInputs is all that the drivers' config file depends on.
type configInputs struct {
	namespace string
	// configMap has no UID if it does not exist.
	configMap *corev1.ConfigMap
	claims    []ocs.StorageClaim
	// clusterIDsInUse are those of existing volumes. Volumes are not cached, so only a refresh fills this in.
	clusterIDsInUse sets.Set[string]
}

// updateCSIConfig writes the drivers' config file. It is not a component, because the library would then render it
// from a cache, and give the ConfigMap an owner. Either could remove an entry that volumes need.
func updateCSIConfig(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	guarded := component.Guarded[configInputs, string]{
		Decide:  decideConfigText,
		Refresh: refreshConfigInputs,
		Act:     writeConfigText,
		// Only the fresh decision knows the volumes, and so the entries that deleted claims have left in use.
		TrustFresh: true,
	}

	cached := configInputs{namespace: state.set.Namespace, configMap: state.csiConfig, claims: state.claims}

	return guarded.Run(ctx, pass, cached)
}

// decideConfigText returns the new text of the file as the step. There is no step if the ConfigMap needs no write.
func decideConfigText(inputs configInputs) outcome.Decision[string] {
	currentText := inputs.configMap.Data[csi.ConfigKey]
	desired := desiredConfig(csi.ParseConfig(currentText), inputs.claims, inputs.namespace, inputs.clusterIDsInUse)
	desiredText := desired.String()

	// Red Hat's operator gives the ConfigMap an owner, with which it would be deleted.
	hasOwner := len(inputs.configMap.OwnerReferences) > 0
	if desiredText == currentText && !hasOwner {
		return outcome.Decision[string]{}
	}

	return outcome.Decision[string]{Step: &desiredText}
}

// desiredConfig has an entry for each claim that has a location. It keeps a current entry for as long as a claim or
// a volume has its cluster ID.
func desiredConfig(
	current csi.Config, claims []ocs.StorageClaim, namespace string, clusterIDsInUse sets.Set[string],
) csi.Config {
	desired := csi.Config{}

	keep := func(clusterID string) {
		if entry := current[clusterID]; entry != nil {
			desired[clusterID] = entry
		}
	}

	for clusterID := range clusterIDsInUse {
		keep(clusterID)
	}

	for i := range claims {
		claim := &claims[i]

		if claim.Status.Location == nil {
			// A restored claim has no status yet.
			keep(csi.ClusterID(claim.Name))
		} else {
			desired.Add(claim, *claim.Status.Location, namespace)
		}
	}

	return desired
}

func refreshConfigInputs(ctx context.Context, pass *component.Pass, cached configInputs) (configInputs, error) {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: cached.namespace, Name: csi.ConfigMapName}}
	if err := pass.Live.Get(ctx, client.ObjectKeyFromObject(configMap), configMap); client.IgnoreNotFound(err) != nil {
		return configInputs{}, fmt.Errorf("reading ConfigMap %s: %w", csi.ConfigMapName, err)
	}

	var claims ocs.StorageClaimList
	if err := pass.Live.List(ctx, &claims); err != nil {
		return configInputs{}, fmt.Errorf("listing the claims: %w", err)
	}

	volumes, err := csi.ListVolumes(ctx, pass.Live)
	if err != nil {
		return configInputs{}, err
	}

	return configInputs{
		namespace:       cached.namespace,
		configMap:       configMap,
		claims:          claims.Items,
		clusterIDsInUse: volumes.ClusterIDs(),
	}, nil
}

func writeConfigText(
	ctx context.Context, pass *component.Pass, fresh configInputs, decision outcome.Decision[string],
) (outcome.Outcome, error) {
	configMap := fresh.configMap
	configMap.OwnerReferences = nil

	if configMap.Data == nil {
		configMap.Data = map[string]string{}
	}

	configMap.Data[csi.ConfigKey] = *decision.Step

	var err error
	if configMap.UID == "" {
		err = pass.Client.Create(ctx, configMap)
	} else {
		err = pass.Client.Update(ctx, configMap)
	}
	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("writing ConfigMap %s: %w", csi.ConfigMapName, err)
	}

	return outcome.Done(), nil
}
