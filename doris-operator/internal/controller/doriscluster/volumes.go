package doriscluster

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// volumes lets a shared claim displace a volume at its path, and such a volume displace the template.
func (d describer) volumes(g *nodegroup.Group, given []dorisv1.PersistentVolume) []nodegroup.Volume {
	var placed, templated []nodegroup.Volume
	for i, entry := range clusterspec.AtMost(d.Resolver, g.Field+".persistentVolumes", "entries", given) {
		field := clusterspec.Item(g.Field+".persistentVolumes", i)
		volume := nodegroup.Volume{
			Field: field,
			Name:  entry.Name,
			Claim: d.Claim(field, entry.Annotations, entry.PersistentVolumeClaimSpec),
		}

		switch {
		case entry.Name == "":
			d.Refuse(field+".name", "is missing. The claims are named after it")
		case entry.MountPath != "":
			volume.Dir = d.Dir(field+".mountPath", entry.MountPath, g)
			placed = append(placed, volume)
		case len(g.Settings.StateDirs) == 0 || templated != nil:
			d.Refuse(field+".mountPath",
				"is missing. Only one volume may do without, and only where the conf names directories for data")
		default:
			templated = expand(volume, g.Settings.StateDirs)
		}
	}

	shared := d.sharedVolumes(g)

	return append(without(append(placed, without(templated, placed)...), shared), shared...)
}

func expand(template nodegroup.Volume, dirs []string) (volumes []nodegroup.Volume) {
	suffixes := clusterspec.NamesByDir(dirs)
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

func without(volumes, displacing []nodegroup.Volume) []nodegroup.Volume {
	return slices.DeleteFunc(volumes, func(volume nodegroup.Volume) bool {
		return slices.ContainsFunc(displacing, func(other nodegroup.Volume) bool { return other.Dir == volume.Dir })
	})
}

func (d describer) sharedVolumes(g *nodegroup.Group) (volumes []nodegroup.Volume) {
	const list = "spec.sharedPersistentVolumeClaims"

	for i, claim := range clusterspec.AtMost(d.Resolver, list, "entries", d.resource.Spec.SharedPersistentVolumeClaims) {
		field := clusterspec.Item(list, i)
		if len(validation.IsDNS1123Subdomain(claim.PersistentVolumeClaimName)) > 0 {
			d.Refuse(field+".persistentVolumeClaimName", "must name a claim in this namespace")
		} else if len(claim.SupportComponents) == 0 || slices.Contains(claim.SupportComponents, string(g.Role)) {
			volumes = append(volumes, nodegroup.Volume{
				Field:       field,
				Name:        fmt.Sprint(nodegroup.OwnVolumePrefix, "shared-", len(volumes)),
				Dir:         d.Dir(field+".mountPath", claim.MountPath, g),
				SharedClaim: claim.PersistentVolumeClaimName,
			})
		}
	}

	return volumes
}
