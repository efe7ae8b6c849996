package csi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// maxNamesInMessage keeps a condition's message short.
const maxNamesInMessage = 10

// Volume is a PersistentVolume or a VolumeSnapshotContent of one of the two drivers. Both need the driver, and their
// claim's entry in its config.
type Volume struct {
	// Description names the object for a user.
	Description string
	// DataNamespace is as in DataNamespaceOf. It is empty if the object does not say, and a snapshot never does.
	DataNamespace string

	driver  string
	mounter string
	// clusterIDs come from the attributes and from the handle. They usually agree, and then there is one.
	clusterIDs []string
}

// Volumes is a list of volumes and snapshots.
type Volumes []Volume

// ListVolumes returns the volumes and snapshots of the two drivers. Callers delete things if they find none, so the
// reader must read from the API server and not from a cache.
func ListVolumes(ctx context.Context, live client.Reader) (Volumes, error) {
	var persistentVolumes corev1.PersistentVolumeList
	if err := live.List(ctx, &persistentVolumes); err != nil {
		return nil, fmt.Errorf("listing the volumes: %w", err)
	}

	snapshots, err := platform.SnapshotContent.List(ctx, live)
	if err != nil {
		return nil, fmt.Errorf("listing the snapshots: %w", err)
	}

	var all Volumes
	for i := range persistentVolumes.Items {
		if volume := &persistentVolumes.Items[i]; volume.Spec.CSI != nil {
			all = append(all, fromPersistentVolume(volume))
		}
	}

	for i := range snapshots {
		all = append(all, fromSnapshotContent(&snapshots[i]))
	}

	return all.filter(func(volume Volume) bool { return IsDriver(volume.driver) }), nil
}

func fromPersistentVolume(volume *corev1.PersistentVolume) Volume {
	description := "PersistentVolume " + volume.Name
	if claim := volume.Spec.ClaimRef; claim != nil {
		description += " (" + claim.Namespace + "/" + claim.Name + ")"
	}

	source := volume.Spec.CSI

	return Volume{
		Description:   description,
		DataNamespace: dataNamespaceIn(source.VolumeAttributes),
		driver:        source.Driver,
		mounter:       source.VolumeAttributes[MounterParameter],
		clusterIDs:    distinctIDs(source.VolumeAttributes[ClusterIDParameter], ClusterIDInHandle(source.VolumeHandle)),
	}
}

func fromSnapshotContent(content *unstructured.Unstructured) Volume {
	// A snapshot that is still being taken has only the handle of its volume.
	handle := cmp.Or(
		foreignkind.Text(content, "status", "snapshotHandle"),
		foreignkind.Text(content, "spec", "source", "snapshotHandle"),
		foreignkind.Text(content, "spec", "source", "volumeHandle"),
	)

	return Volume{
		Description: "VolumeSnapshotContent " + content.GetName(),
		driver:      foreignkind.Text(content, "spec", "driver"),
		clusterIDs:  distinctIDs(ClusterIDInHandle(handle)),
	}
}

// distinctIDs leaves out duplicates and the empty string.
func distinctIDs(clusterIDs ...string) []string {
	distinct := sets.New(clusterIDs...)
	distinct.Delete("")

	return sets.List(distinct)
}

// OfCluster returns the volumes with that cluster ID.
func (v Volumes) OfCluster(clusterID string) Volumes {
	return v.filter(func(volume Volume) bool { return slices.Contains(volume.clusterIDs, clusterID) })
}

// OfAnyCluster returns the volumes whose cluster ID is known.
func (v Volumes) OfAnyCluster() Volumes {
	return v.filter(func(volume Volume) bool { return len(volume.clusterIDs) > 0 })
}

// OfDriver returns the volumes of the driver with that name.
func (v Volumes) OfDriver(driver string) Volumes {
	return v.filter(func(volume Volume) bool { return volume.driver == driver })
}

// WithMounter returns the volumes that were created with that mounter.
func (v Volumes) WithMounter(mounter string) Volumes {
	return v.filter(func(volume Volume) bool { return volume.mounter == mounter })
}

func (v Volumes) filter(keep func(Volume) bool) Volumes {
	var kept Volumes
	for _, volume := range v {
		if keep(volume) {
			kept = append(kept, volume)
		}
	}

	return kept
}

// ClusterIDs returns the cluster IDs that the volumes use.
func (v Volumes) ClusterIDs() sets.Set[string] {
	clusterIDs := sets.New[string]()
	for _, volume := range v {
		clusterIDs.Insert(volume.clusterIDs...)
	}

	return clusterIDs
}

// Descriptions returns each volume's description.
func (v Volumes) Descriptions() []string {
	var descriptions []string
	for _, volume := range v {
		descriptions = append(descriptions, volume.Description)
	}

	return descriptions
}

// JoinNames lists the first few names for a message, in sorted order, and counts the others.
func JoinNames(names []string) string {
	sorted := slices.Sorted(slices.Values(names))
	if len(sorted) <= maxNamesInMessage {
		return strings.Join(sorted, ", ")
	}

	listed := strings.Join(sorted[:maxNamesInMessage], ", ")

	return fmt.Sprintf("%s and %d more", listed, len(sorted)-maxNamesInMessage)
}
