package driverset

import (
	"cmp"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// defaultImages are used unless the settings name others. hack/stages/storage-client-operator reads the plugin's
// image from this file.
var defaultImages = storage.DriverImages{
	Plugin:      "quay.io/cephcsi/cephcsi:v3.17.0",
	Provisioner: "registry.k8s.io/sig-storage/csi-provisioner:v6.2.0",
	Attacher:    "registry.k8s.io/sig-storage/csi-attacher:v4.12.0",
	Resizer:     "registry.k8s.io/sig-storage/csi-resizer:v2.1.0",
	Snapshotter: "registry.k8s.io/sig-storage/csi-snapshotter:v8.5.0",
	Registrar:   "registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0",
	Addons:      "quay.io/csiaddons/k8s-sidecar:v0.14.0",
}

// images returns the drivers' images, with the default for each that the settings leave out.
func (s State) images() storage.DriverImages {
	chosen := s.set.Spec.Images

	return storage.DriverImages{
		Plugin:      cmp.Or(chosen.Plugin, defaultImages.Plugin),
		Provisioner: cmp.Or(chosen.Provisioner, defaultImages.Provisioner),
		Attacher:    cmp.Or(chosen.Attacher, defaultImages.Attacher),
		Resizer:     cmp.Or(chosen.Resizer, defaultImages.Resizer),
		Snapshotter: cmp.Or(chosen.Snapshotter, defaultImages.Snapshotter),
		Registrar:   cmp.Or(chosen.Registrar, defaultImages.Registrar),
		Addons:      cmp.Or(chosen.Addons, defaultImages.Addons),
	}
}
