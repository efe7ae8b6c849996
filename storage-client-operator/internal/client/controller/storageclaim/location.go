package storageclaim

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// requireSameLocation refuses a grant with which the drivers would not find the claim's existing volumes. That
// happens when a client has been given the ticket of another consumer.
func requireSameLocation(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	recorded := state.claim.Status.Location
	granted := state.grantedLocation()

	if recorded != nil && isSameStorage(*recorded, granted) {
		return outcome.Done(), nil
	}

	allVolumes, err := csi.ListVolumes(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	volumes := allVolumes.OfCluster(state.clusterID())
	if len(volumes) == 0 {
		return outcome.Done(), nil
	}

	// A restore drops the status, but may bring back the drivers' config file.
	if recorded == nil {
		config, err := readCSIConfig(ctx, pass.Live, state.namespace)
		if err != nil {
			return outcome.Outcome{}, err
		}

		recorded = config.LocationOf(state.clusterID())
	}

	if lost := volumesLostAt(granted, recorded, volumes); len(lost) > 0 {
		const message = "the provider now offers other storage than that of %s, so nothing is changed. " +
			"Have its administrator offboard this consumer, and issue a ticket for the earlier one"

		return outcome.Blocked("StorageMoved", message, csi.JoinNames(lost)), nil
	}

	return outcome.Done(), nil
}

func isSameStorage(a, b ocs.Location) bool {
	return a.RadosNamespace == b.RadosNamespace && a.SubvolumeGroup == b.SubvolumeGroup
}

func readCSIConfig(ctx context.Context, live client.Reader, namespace string) (csi.Config, error) {
	key := client.ObjectKey{Namespace: namespace, Name: csi.ConfigMapName}

	configMap := &corev1.ConfigMap{}
	if err := live.Get(ctx, key, configMap); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the drivers' config: %w", err)
	}

	return csi.ParseConfig(configMap.Data[csi.ConfigKey]), nil
}

// volumesLostAt describes the volumes that the drivers would not find at the granted location. The recorded location
// is the claim's earlier one, or nil if that is unknown.
func volumesLostAt(granted ocs.Location, recorded *ocs.Location, volumes csi.Volumes) []string {
	grantedNamespace := csi.DataNamespaceOf(granted)

	var dataMoved, onlyJournalMoved bool
	if recorded != nil {
		dataMoved = csi.DataNamespaceOf(*recorded) != grantedNamespace
		onlyJournalMoved = !dataMoved && csi.JournalNamespaceOf(*recorded) != csi.JournalNamespaceOf(granted)
	}

	// A subvolume group's journal has a namespace of its own, which no volume names. Every volume needs the journal.
	if onlyJournalMoved {
		return volumes.Descriptions()
	}

	var lost []string
	for _, volume := range volumes {
		// What a volume says about itself is more reliable than the record.
		isLost := dataMoved
		if volume.DataNamespace != "" {
			isLost = volume.DataNamespace != grantedNamespace
		}

		if isLost {
			lost = append(lost, volume.Description)
		}
	}

	return lost
}
