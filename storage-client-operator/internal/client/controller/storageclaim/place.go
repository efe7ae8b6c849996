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

// requireSamePlace keeps the drivers pointed at the data, as when a client has been given another consumer's ticket.
func requireSamePlace(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	recorded := s.claim.Status.Location
	offered := s.location()
	if recorded != nil && recorded.RadosNamespace == offered.RadosNamespace && recorded.SubvolumeGroup == offered.SubvolumeGroup {
		return outcome.Done(), nil
	}

	clusterID := csi.Hash(s.claim.Name)
	holdings, err := csi.HoldingsOf(ctx, pass.Live, clusterID)
	if err != nil || len(holdings) == 0 {
		return outcome.Outcome{}, err
	}

	// A restore drops the status, but may bring back the drivers' config.
	if recorded == nil {
		file := &corev1.ConfigMap{}
		if err := pass.Live.Get(ctx, client.ObjectKey{
			Namespace: s.namespace,
			Name:      csi.ConfigMapName,
		}, file); client.IgnoreNotFound(err) != nil {
			return outcome.Outcome{}, fmt.Errorf("reading the drivers' config: %w", err)
		}

		recorded = csi.ParseConfig(file.Data[csi.ConfigKey]).LocationOf(clusterID)
	}

	if stranded := strandedBy(offered, recorded, holdings); len(stranded) > 0 {
		const remedy = "the provider now offers other storage than that of %s, so nothing is changed. " +
			"Have its administrator offboard this consumer, and issue a ticket for the earlier one"
		return outcome.Blocked("StorageMoved", remedy, csi.JoinNames(stranded)), nil
	}

	return outcome.Done(), nil
}

// strandedBy names what the drivers would no longer find at the offered location. A volume that says where it
// is counts for more than the record, which is nil if there is none.
func strandedBy(offered ocs.Location, recorded *ocs.Location, holdings []csi.Holding) []string {
	moved := recorded != nil && csi.PlaceOf(*recorded) != csi.PlaceOf(offered)

	// A subvolume group's journal has a namespace of its own, which no volume names.
	journalMoved := recorded != nil && !moved && csi.JournalOf(*recorded) != csi.JournalOf(offered)

	var stranded []string
	for _, each := range holdings {
		elsewhere := moved
		if each.Place != "" {
			elsewhere = each.Place != csi.PlaceOf(offered)
		}

		if elsewhere || journalMoved {
			stranded = append(stranded, each.Description)
		}
	}

	return stranded
}
