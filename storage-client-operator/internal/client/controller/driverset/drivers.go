package driverset

import (
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	storagev1ac "k8s.io/client-go/applyconfigurations/storage/v1"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

// The values of ceph-csi's flag --type. They are also part of the workloads' names, and name the drivers' settings.
const (
	rbdType    = "rbd"
	cephFSType = "cephfs"
)

// csiDriver is one of the two drivers, with the state that it is rendered from.
type csiDriver struct {
	State
	driverType string
	// name is the name of the CSIDriver object.
	name     string
	disabled bool
}

func (s State) blockDriver() csiDriver {
	return csiDriver{State: s, driverType: rbdType, name: csi.RBDDriver, disabled: s.set.Spec.RBD.Disabled}
}

func (s State) fileDriver() csiDriver {
	return csiDriver{State: s, driverType: cephFSType, name: csi.CephFSDriver, disabled: s.set.Spec.CephFS.Disabled}
}

func (s State) drivers() []csiDriver {
	return []csiDriver{s.blockDriver(), s.fileDriver()}
}

func renderDrivers(state State) ([]runtime.ApplyConfiguration, error) {
	if state.set.Spec.External {
		return nil, nil
	}

	var rendered []runtime.ApplyConfiguration
	for _, driver := range state.drivers() {
		if !driver.disabled {
			rendered = append(rendered, driver.registration(), driver.provisioner(), driver.nodePlugin())
		}
	}

	return rendered, nil
}

// registration renders the CSIDriver object.
func (d csiDriver) registration() runtime.ApplyConfiguration {
	spec := storagev1ac.CSIDriverSpec().
		WithAttachRequired(true).
		// The driver needs the pod's details to restrict a volume to one service account.
		WithPodInfoOnMount(true).
		WithFSGroupPolicy(storagev1.FileFSGroupPolicy)

	return storagev1ac.CSIDriver(d.name).WithSpec(spec)
}

func (d csiDriver) isBlock() bool {
	return d.driverType == rbdType
}

// live returns the driver's workloads as they were observed.
func (d csiDriver) live() workloads {
	return d.workloads[d.driverType]
}

// pluginContainerName is the name of ceph-csi's container, in both workloads.
func (d csiDriver) pluginContainerName() string {
	return "csi-" + d.driverType + "plugin"
}

func (d csiDriver) nodePluginName() string {
	return d.pluginContainerName()
}

func (d csiDriver) provisionerName() string {
	return d.pluginContainerName() + "-provisioner"
}

// provisionerAccount names a ServiceAccount that the chart installs.
func (d csiDriver) provisionerAccount() string {
	return "ocs-client-operator-csi-" + d.driverType + "-provisioner-sa"
}

// nodePluginAccount names a ServiceAccount that the chart installs.
func (d csiDriver) nodePluginAccount() string {
	return "ocs-client-operator-csi-" + d.driverType + "-plugin-sa"
}
