package etcd

import (
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// smallestQuota is a little more than etcd's largest request.
const smallestQuota = 2 << 20

// checkQuota judges only a quota, or a volume, that the edit changes, so that a running cluster can still be edited.
func checkQuota(s State, d design) field.ErrorList {
	at, quota, volume := etcdPath.Child("quota"), d.Spec.Etcd.Quota, d.Spec.StorageCapacity

	if s.Accepted != nil {
		before := newDesign(s.Etcd, *s.Accepted).Spec
		if quota.Equal(*before.Etcd.Quota) && volume.Cmp(*before.StorageCapacity) >= 0 {
			return nil
		}
	}

	switch {
	case s.Etcd.Spec.Etcd.Quota == nil:
	case quota.Cmp(*resource.NewQuantity(smallestQuota, resource.BinarySI)) < 0:
		return field.ErrorList{problem(at, "%s is counted in bytes, so etcd would refuse every write. Write a size such as 256Mi; m means a thousandth", quota)}
	case quota.Cmp(*volume) >= 0:
		return field.ErrorList{problem(at, "%s would let the database fill its volume of %s, which etcd does not survive. "+
			"Remove the field, or raise spec.storageCapacity to about three times the quota", quota, volume)}
	}

	return nil
}

// checkNodeAccess keeps a tenant from reaching the node through a volume that the operator mounts for them.
func checkNodeAccess(s State, d design) (problems field.ErrorList) {
	for i, volume := range d.Spec.Volumes {
		at := specPath.Child("volumes").Index(i)

		switch {
		case volume.HostPath != nil:
			problems = append(problems, s.HostRoots.Check(at.Child("hostPath", "path"), volume.HostPath.Path)...)
		case volume.GitRepo != nil, volume.FlexVolume != nil:
			problems = append(problems, problem(at, "gitRepo and flexVolume run programs on the node; use another kind of volume"))
		}
	}

	if hasStore(d.Spec) {
		problems = append(problems, s.HostRoots.CheckStore(backupPath.Child("store"), *d.Spec.Backup.Store, s.storeSecret())...)
	}

	return problems
}
