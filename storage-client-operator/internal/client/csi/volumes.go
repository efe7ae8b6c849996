package csi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// ClusterIDOf reads a volume's or snapshot's handle: VERSION-LENGTH-ID-POOL-UUID, where the ID may have hyphens.
func ClusterIDOf(handle string) string {
	const (
		lengthAt = 5
		idAt     = 10
	)

	if len(handle) < idAt {
		return ""
	}

	length, err := strconv.ParseUint(handle[lengthAt:idAt-1], 16, 16)
	if err != nil || idAt+int(length) > len(handle) {
		return ""
	}

	return handle[idAt : idAt+int(length)]
}

// user is a volume or a snapshot of one of the two drivers.
type user struct {
	description, driver, mounter, place string
	clusterIDs                          []string
}

func listUsers(ctx context.Context, live client.Reader) ([]user, error) {
	var volumes corev1.PersistentVolumeList
	if err := live.List(ctx, &volumes); err != nil {
		return nil, fmt.Errorf("listing the volumes: %w", err)
	}

	snapshots, err := platform.SnapshotContent.List(ctx, live)
	if err != nil {
		return nil, fmt.Errorf("listing the snapshots: %w", err)
	}

	var users []user
	for _, volume := range volumes.Items {
		source := volume.Spec.CSI
		if source == nil {
			continue
		}

		description := "PersistentVolume " + volume.Name
		if claim := volume.Spec.ClaimRef; claim != nil {
			description += " (" + claim.Namespace + "/" + claim.Name + ")"
		}

		users = append(users, user{
			description: description,
			driver:      source.Driver,
			mounter:     source.VolumeAttributes[MounterParameter],
			place:       placeIn(source.VolumeAttributes),
			clusterIDs:  []string{source.VolumeAttributes["clusterID"], ClusterIDOf(source.VolumeHandle)},
		})
	}

	for i := range snapshots {
		text := func(path ...string) string { return foreignkind.Text(&snapshots[i], path...) }
		handle := cmp.Or(
			text("status", "snapshotHandle"),
			text("spec", "source", "snapshotHandle"),
			text("spec", "source", "volumeHandle"),
		)

		users = append(users, user{
			description: "VolumeSnapshotContent " + snapshots[i].GetName(),
			driver:      text("spec", "driver"),
			clusterIDs:  []string{ClusterIDOf(handle)},
		})
	}

	return slices.DeleteFunc(users, func(u user) bool { return !IsDriver(u.driver) }), nil
}

// Users returns, by cluster ID, the volumes and snapshots of the two drivers. Its reader must be no cache.
func Users(ctx context.Context, live client.Reader) (map[string][]string, error) {
	users, err := listUsers(ctx, live)
	if err != nil {
		return nil, err
	}

	byID := map[string][]string{}
	for _, each := range users {
		for _, id := range slices.Compact(each.clusterIDs) {
			if id != "" {
				byID[id] = append(byID[id], each.description)
			}
		}
	}

	return byID, nil
}

// UsersOf returns the volumes and snapshots of one driver. Its reader must be no cache.
func UsersOf(ctx context.Context, live client.Reader, driver string) ([]string, error) {
	users, err := listUsers(ctx, live)
	if err != nil {
		return nil, err
	}

	var descriptions []string
	for _, each := range users {
		if each.driver == driver {
			descriptions = append(descriptions, each.description)
		}
	}

	return descriptions, nil
}

// AnyVolumeUses reports whether a volume was made with that mounter. Its reader must be no cache.
func AnyVolumeUses(ctx context.Context, live client.Reader, mounter string) (bool, error) {
	users, err := listUsers(ctx, live)

	return slices.ContainsFunc(users, func(each user) bool { return each.mounter == mounter }), err
}

// JoinNames lists the first of many names.
func JoinNames(names []string) string {
	const most = 10
	names = slices.Sorted(slices.Values(names))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}

	return strings.Join(names, ", ")
}
