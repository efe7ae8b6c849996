package webhook

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30

	// maxBytes caps every size and every sum. It is beyond any real size, and twice as much still fits an int64.
	maxBytes = 1 << 61
)

// request is what one PersistentVolumeClaim asks for. It is stored as JSON, as part of a reservation.
type request struct {
	// Claim is NAMESPACE/NAME.
	Claim string    `json:"claim"`
	UID   types.UID `json:"uid"`
	// Volume is the volume that the claim names, if any.
	Volume string `json:"volume,omitempty"`
	Bytes  int64  `json:"bytes"`
}

// requestOf returns what a claim that the limit covers asks for.
func (l limit) requestOf(claim *corev1.PersistentVolumeClaim) request {
	driver := l.driversByClass[classOf(claim)]
	size := bytesOf(*claim.Spec.Resources.Requests.Storage())

	return request{
		Claim:  claim.Namespace + "/" + claim.Name,
		UID:    claim.UID,
		Volume: claim.Spec.VolumeName,
		Bytes:  provisionedSize(driver, size),
	}
}

func bytesOf(size resource.Quantity) int64 {
	if size.CmpInt64(maxBytes) > 0 {
		return maxBytes
	}

	return size.Value()
}

// provisionedSize rounds a size up in the same way as ceph-csi.
func provisionedSize(driver string, size int64) int64 {
	var unit int64

	switch {
	case size > gibibyte:
		unit = gibibyte
	case driver == csi.CephFSDriver:
		unit = 4 * mebibyte
	default:
		unit = mebibyte
	}

	return (size + unit - 1) / unit * unit
}

// allocation adds up what counts against one limit. A claim and its volume count once, as the larger of the two.
// A volume without a claim counts too.
type allocation struct {
	// sizes are by the volume's name, or by the claim's NAMESPACE/NAME while it has no volume.
	sizes map[string]int64
	// volumesByClaimUID has the volumes that are bound.
	volumesByClaimUID map[types.UID]string
	// volumesByClaimName has the volumes that are set aside for a claim which is not bound yet, as after a restore.
	volumesByClaimName map[string]string
}

func (l limit) allocationOf(existing inventory) allocation {
	allocated := allocation{
		sizes:              map[string]int64{},
		volumesByClaimUID:  map[types.UID]string{},
		volumesByClaimName: map[string]string{},
	}

	for i := range existing.volumes {
		volume := &existing.volumes[i]
		claimRef := ptr.Deref(volume.Spec.ClaimRef, corev1.ObjectReference{})

		if l.coversVolume(volume) && !existing.exemptNamespaces.Has(claimRef.Namespace) {
			allocated.addVolume(volume, claimRef)
		}
	}

	for i := range existing.claims {
		claim := &existing.claims[i]

		if l.covers(claim) && !existing.exemptNamespaces.Has(claim.Namespace) {
			allocated.addRequest(l.requestOf(claim))
		}
	}

	return allocated
}

func (a allocation) addVolume(volume *corev1.PersistentVolume, claimRef corev1.ObjectReference) {
	a.sizes[volume.Name] = bytesOf(*volume.Spec.Capacity.Storage())

	if claimRef.UID == "" {
		a.volumesByClaimName[claimRef.Namespace+"/"+claimRef.Name] = volume.Name
	} else {
		a.volumesByClaimUID[claimRef.UID] = volume.Name
	}
}

func (a allocation) addRequest(requested request) {
	key := a.keyOf(requested)
	a.sizes[key] = max(a.sizes[key], requested.Bytes)
}

// keyOf returns a request's key in sizes: the name of its volume if it has one, and otherwise that of its claim.
func (a allocation) keyOf(requested request) string {
	if requested.Volume != "" {
		return requested.Volume
	}

	if volume, isBound := a.volumesByClaimUID[requested.UID]; isBound {
		return volume
	}

	if volume, isSetAside := a.volumesByClaimName[requested.Claim]; isSetAside {
		return volume
	}

	return requested.Claim
}

func (a allocation) total() int64 {
	var total int64
	for _, size := range a.sizes {
		total = min(total+size, maxBytes)
	}

	return total
}

// refusal says why a request does not fit the limit. It is empty if the request fits, or needs no new space.
func (l limit) refusal(existing inventory, reserved []request, requested request) string {
	allocated := l.allocationOf(existing)
	withoutReservations := allocated.total()

	for _, earlier := range reserved {
		allocated.addRequest(earlier)
	}

	taken := allocated.total()
	growth := requested.Bytes - allocated.sizes[allocated.keyOf(requested)]

	if growth <= 0 || taken+growth <= l.bytes {
		return ""
	}

	const format = "spec.resources.requests.storage: %s more would exceed the quota of StorageClient %s, " +
		"of which %s of %s are taken"
	excess := fmt.Sprintf(format, quantity(growth), l.clientName, quantity(taken), quantity(l.bytes))

	// A reservation may be for a claim that was never stored, or that has been deleted since.
	if withoutReservations+growth <= l.bytes {
		return fmt.Sprintf("%s. That includes requests of the last %.0f seconds, so try again after those",
			excess, reservationLifetime.Seconds())
	}

	return excess + ". Delete volumes, or ask the provider's administrator for more"
}

func quantity(size int64) *resource.Quantity {
	return resource.NewQuantity(size, resource.BinarySI)
}
