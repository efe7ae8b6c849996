package doriscluster

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// resolveVolumes returns the volumes that the spec gives a group. If a shared claim and a persistent volume have the
// same directory, the shared claim wins.
func (r resolver) resolveVolumes(group *nodegroup.Group, entries []dorisv1.PersistentVolume) []nodegroup.Volume {
	persistent := r.persistentVolumes(group, entries)
	shared := r.sharedVolumes(group)

	return slices.Concat(exceptDirsOf(persistent, shared), shared)
}

// persistentVolumes resolves a group's persistentVolumes. One entry may have no mountPath. That entry is a template
// for every directory of meta_dir or storage_root_path that no other entry mounts.
func (r resolver) persistentVolumes(group *nodegroup.Group, entries []dorisv1.PersistentVolume) []nodegroup.Volume {
	listField := group.Field + ".persistentVolumes"
	entries = clusterspec.LimitMounts(r.Resolver, listField, "entries", entries)

	var withMountPath []nodegroup.Volume
	var fromTemplate []nodegroup.Volume

	for i, entry := range entries {
		field := clusterspec.ItemField(listField, i)

		claim := r.ClaimTemplate(field, entry.Annotations, entry.PersistentVolumeClaimSpec)
		volume := nodegroup.Volume{Field: field, Name: entry.Name, Claim: claim}

		switch {
		case entry.Name == "":
			r.Refuse(field+".name", "is missing. The claims are named after it")
		case entry.MountPath != "":
			volume.Dir = r.MountPath(field+".mountPath", entry.MountPath, group)
			withMountPath = append(withMountPath, volume)
		case len(group.Settings.StateDirs) == 0 || fromTemplate != nil:
			r.Refuse(field+".mountPath",
				"is missing. Only one volume may omit it, and only in a group whose conf names directories for data")
		default:
			fromTemplate = volumePerDir(volume, group.Settings.StateDirs)
		}
	}

	return slices.Concat(withMountPath, exceptDirsOf(fromTemplate, withMountPath))
}

// volumePerDir copies the template for each directory. With more than one, each name gets a suffix.
func volumePerDir(template nodegroup.Volume, dirs []string) []nodegroup.Volume {
	suffixes := clusterspec.NamesByDir(dirs)

	var volumes []nodegroup.Volume
	for _, dir := range dirs {
		volume := template
		volume.Dir = dir

		if len(dirs) > 1 {
			volume.Name += "-" + suffixes[dir]
		}

		volumes = append(volumes, volume)
	}

	return volumes
}

// exceptDirsOf returns the volumes whose directory none of the others has.
func exceptDirsOf(volumes, others []nodegroup.Volume) []nodegroup.Volume {
	var kept []nodegroup.Volume

	for _, volume := range volumes {
		isTaken := slices.ContainsFunc(others, func(other nodegroup.Volume) bool {
			return other.Dir == volume.Dir
		})
		if !isTaken {
			kept = append(kept, volume)
		}
	}

	return kept
}

func (r resolver) sharedVolumes(group *nodegroup.Group) []nodegroup.Volume {
	const listField = "spec.sharedPersistentVolumeClaims"

	claims := clusterspec.LimitMounts(r.Resolver, listField, "entries", r.resource.Spec.SharedPersistentVolumeClaims)

	var volumes []nodegroup.Volume

	for i, claim := range claims {
		field := clusterspec.ItemField(listField, i)

		if len(validation.IsDNS1123Subdomain(claim.PersistentVolumeClaimName)) > 0 {
			r.Refuse(field+".persistentVolumeClaimName", "must name a claim in this namespace")
			continue
		}

		isForAllGroups := len(claim.SupportComponents) == 0
		if !isForAllGroups && !slices.Contains(claim.SupportComponents, string(group.Role)) {
			continue
		}

		dir := r.MountPath(field+".mountPath", claim.MountPath, group)

		volumes = append(volumes, nodegroup.Volume{
			Field:       field,
			Name:        fmt.Sprintf("%sshared-%d", nodegroup.OperatorVolumePrefix, len(volumes)),
			Dir:         dir,
			SharedClaim: claim.PersistentVolumeClaimName,
		})
	}

	return volumes
}
