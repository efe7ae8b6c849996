package webhook

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// largest is beyond any real size, and two of it still fit into an int64.
const largest = 1 << 61

// request is what one PersistentVolumeClaim asks for.
type request struct {
	// Claim is NAMESPACE/NAME.
	Claim string    `json:"claim"`
	UID   types.UID `json:"uid"`
	// Volume is the one that it names, if any.
	Volume string `json:"volume,omitempty"`
	Bytes  int64  `json:"bytes"`
}

func classOf(claim *corev1.PersistentVolumeClaim) string {
	if class, annotated := claim.Annotations[corev1.BetaStorageClassAnnotation]; annotated {
		return class
	}

	return ptr.Deref(claim.Spec.StorageClassName, "")
}

func bytesOf(size resource.Quantity) int64 {
	if size.CmpInt64(largest) > 0 {
		return largest
	}

	return size.Value()
}

// provisionedSize rounds up as ceph-csi does.
func provisionedSize(driver string, bytes int64) int64 {
	const (
		mebibyte = 1 << 20
		gibibyte = 1 << 30
	)

	unit := int64(mebibyte)
	switch {
	case bytes > gibibyte:
		unit = gibibyte
	case driver == csi.CephFSDriver:
		unit = 4 * mebibyte
	}

	return (bytes + unit - 1) / unit * unit
}

// requestOf is false for a claim of a class that the limit is not for.
func (l limit) requestOf(claim *corev1.PersistentVolumeClaim) (request, bool) {
	driver, limited := l.drivers[classOf(claim)]

	return request{
		Claim:  claim.Namespace + "/" + claim.Name,
		UID:    claim.UID,
		Volume: claim.Spec.VolumeName,
		Bytes:  provisionedSize(driver, bytesOf(*claim.Spec.Resources.Requests.Storage())),
	}, limited
}

func (l limit) holds(volume *corev1.PersistentVolume) bool {
	source := volume.Spec.CSI
	if source == nil || !csi.IsDriver(source.Driver) {
		return false
	}

	return l.clusterIDs.HasAny(source.VolumeAttributes["clusterID"], csi.ClusterIDOf(source.VolumeHandle))
}

// inventory is what a cluster has.
type inventory struct {
	volumes []corev1.PersistentVolume
	claims  []corev1.PersistentVolumeClaim
	exempt  sets.Set[string]
}

// allocation counts a claim and its volume once, as the larger of the two. A volume without a claim counts too.
type allocation struct {
	// sizes are by the volume's name, or by the claim's while there is no volume.
	sizes map[string]int64
	// boundTo has the volumes by their claims' UIDs.
	boundTo map[types.UID]string
	// keptFor has those that await a claim, by its name.
	keptFor map[string]string
}

func (l limit) allocation(has inventory) allocation {
	a := allocation{sizes: map[string]int64{}, boundTo: map[types.UID]string{}, keptFor: map[string]string{}}

	for i := range has.volumes {
		volume := &has.volumes[i]
		owner := ptr.Deref(volume.Spec.ClaimRef, corev1.ObjectReference{})
		if !l.holds(volume) || has.exempt.Has(owner.Namespace) {
			continue
		}

		a.sizes[volume.Name] = bytesOf(*volume.Spec.Capacity.Storage())
		if owner.UID == "" {
			a.keptFor[owner.Namespace+"/"+owner.Name] = volume.Name
		} else {
			a.boundTo[owner.UID] = volume.Name
		}
	}

	for i := range has.claims {
		claim := &has.claims[i]
		if wanted, limited := l.requestOf(claim); limited && !has.exempt.Has(claim.Namespace) {
			a.add(wanted)
		}
	}

	return a
}

func (a allocation) keyOf(r request) string {
	return cmp.Or(r.Volume, a.boundTo[r.UID], a.keptFor[r.Claim], r.Claim)
}

func (a allocation) add(r request) {
	key := a.keyOf(r)
	a.sizes[key] = max(a.sizes[key], r.Bytes)
}

func (a allocation) total() int64 {
	var total int64
	for _, size := range a.sizes {
		total = min(total+size, largest)
	}

	return total
}

// refusal is empty if the request fits, or takes nothing new.
func (l limit) refusal(has inventory, reserved []request, wanted request) string {
	a := l.allocation(has)
	settled := a.total()

	for _, each := range reserved {
		a.add(each)
	}

	growth := wanted.Bytes - a.sizes[a.keyOf(wanted)]
	if growth <= 0 || a.total()+growth <= l.bytes {
		return ""
	}

	size := func(bytes int64) *resource.Quantity { return resource.NewQuantity(bytes, resource.BinarySI) }
	excess := fmt.Sprintf(
		"spec.resources.requests.storage: %s more would exceed the quota of StorageClient %s, "+
			"of which %s of %s are taken",
		size(growth), l.client, size(a.total()), size(l.bytes))

	if settled+growth <= l.bytes {
		return fmt.Sprintf(
			"%s. That includes requests of the last %.0f seconds, so try again after those",
			excess, reservedFor.Seconds())
	}

	return excess + ". Delete volumes, or ask the provider's administrator for more"
}
