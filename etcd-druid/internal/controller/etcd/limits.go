package etcd

import (
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// smallestQuota is a little more than etcd's largest request.
const smallestQuota = 2 << 20

// checkQuota judges only a quota, or a volume, that the edit changes, so that a running cluster can still be edited.
func checkQuota(s State, d design) field.ErrorList {
	at := etcdPath.Child("quota")
	quota := d.Spec.Etcd.Quota
	volume := d.Spec.StorageCapacity

	if s.Accepted != nil {
		before := newDesign(s.Etcd, *s.Accepted).Spec
		if quota.Equal(*before.Etcd.Quota) && volume.Cmp(*before.StorageCapacity) >= 0 {
			return nil
		}
	}

	switch {
	case volume.Value() < 3*smallestQuota:
		return field.ErrorList{problem(specPath.Child("storageCapacity"),
			"%s is counted in bytes. Write a size such as 1Gi; m means a thousandth", volume)}
	case s.Etcd.Spec.Etcd.Quota == nil:
	case quota.Cmp(*resource.NewQuantity(smallestQuota, resource.BinarySI)) < 0:
		return field.ErrorList{problem(at,
			"%s is counted in bytes, so etcd would refuse every write. "+
				"Write a size such as 256Mi; m means a thousandth", quota)}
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
			problems = append(problems, problem(at,
				"gitRepo and flexVolume run programs on the node; use another kind of volume"))
		}
	}

	if hasStore(d.Spec) {
		problems = append(problems, s.HostRoots.CheckStore(backupPath.Child("store"), *d.Spec.Backup.Store, s.storeSecret())...)
	}

	return problems
}

// checkClientsFrom finds what the API server would refuse in the NetworkPolicy, which would leave the ports open.
func checkClientsFrom(d design) (problems field.ErrorList) {
	if d.Spec.NetworkPolicy == nil {
		return nil
	}

	for i, peer := range d.Spec.NetworkPolicy.ClientsFrom {
		at := specPath.Child("networkPolicy", "clientsFrom").Index(i)

		selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
		if selects == (peer.IPBlock != nil) {
			problems = append(problems, problem(at,
				"needs either an ipBlock, or a namespaceSelector and a podSelector or one of those"))
		}

		options := metav1validation.LabelSelectorValidationOptions{}
		problems = append(problems, metav1validation.ValidateLabelSelector(peer.PodSelector, options, at.Child("podSelector"))...)
		problems = append(problems, metav1validation.ValidateLabelSelector(peer.NamespaceSelector, options, at.Child("namespaceSelector"))...)

		if peer.IPBlock != nil {
			problems = append(problems, checkIPBlock(at.Child("ipBlock"), *peer.IPBlock)...)
		}
	}

	return problems
}

func checkIPBlock(at *field.Path, block networkingv1.IPBlock) (problems field.ErrorList) {
	whole, err := netip.ParsePrefix(block.CIDR)
	if err != nil {
		return field.ErrorList{problem(at.Child("cidr"),
			"%q is not a range of addresses; write one such as 10.0.0.0/16", block.CIDR)}
	}

	for i, text := range block.Except {
		part, err := netip.ParsePrefix(text)
		if err != nil || !whole.Contains(part.Addr()) || part.Bits() <= whole.Bits() {
			problems = append(problems, problem(at.Child("except").Index(i), "%q must be a smaller range within %s", text, whole))
		}
	}

	return problems
}
