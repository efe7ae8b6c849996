package csi

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// PlaceOf is the subvolume group of file storage, and the RBD namespace of block storage.
func PlaceOf(at ocs.Location) string { return cmp.Or(at.SubvolumeGroup, at.RadosNamespace) }

// JournalOf is the RADOS namespace in which the driver looks volumes up.
func JournalOf(at ocs.Location) string {
	const cephFSDefault = "csi"

	if at.SubvolumeGroup != "" {
		return cmp.Or(at.RadosNamespace, cephFSDefault)
	}

	return at.RadosNamespace
}

// LocationOf has an entry's namespace and subvolume group. It is nil if there is no entry.
func (c Config) LocationOf(clusterID string) *ocs.Location {
	if c[clusterID] == nil {
		return nil
	}

	text := func(path ...string) string {
		value, _, _ := unstructured.NestedString(c[clusterID], path...)
		return value
	}

	return &ocs.Location{
		RadosNamespace: cmp.Or(text("rbd", "radosNamespace"), text("cephFS", "radosNamespace")),
		SubvolumeGroup: text("cephFS", "subvolumeGroup"),
	}
}

// placeIn reads what ceph-csi notes in a volume's attributes. A subvolume's path is /volumes/GROUP/NAME/UUID.
func placeIn(attributes map[string]string) string {
	if within, isFiles := strings.CutPrefix(attributes["subvolumePath"], "/volumes/"); isFiles {
		group, _, _ := strings.Cut(within, "/")
		return group
	}

	return attributes["radosNamespace"]
}

// Holding is a volume or a snapshot.
type Holding struct {
	Description string
	// Place is as in PlaceOf, and is empty if the object does not say.
	Place string
}

// HoldingsOf returns those of one cluster ID. Its reader must be no cache.
func HoldingsOf(ctx context.Context, live client.Reader, clusterID string) ([]Holding, error) {
	users, err := listUsers(ctx, live)
	if err != nil {
		return nil, err
	}

	var holdings []Holding
	for _, each := range users {
		if slices.Contains(each.clusterIDs, clusterID) {
			holdings = append(holdings, Holding{Description: each.description, Place: each.place})
		}
	}

	return holdings, nil
}
