package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// DriverSet is what a client cluster runs for all its claims: the CSI drivers, their configuration and the
// alerts. The operator writes it from the ConfigMap of the same name, so edit that and not the DriverSet.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'ocs-client-operator-config'",message="metadata.name must be ocs-client-operator-config, since a cluster has one set of drivers"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type DriverSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec DriverSetSpec `json:"spec,omitempty"`
	// +optional
	// +kubebuilder:default={}
	Status progress.Progress `json:"status,omitempty"`
}

// DriverSetSpec has the settings of the drivers. Every field has a working default.
type DriverSetSpec struct {
	// Do not run the drivers, because something else runs them.
	// +optional
	External bool `json:"external,omitempty"`
	// The driver of block volumes.
	// +optional
	RBD RBDDriver `json:"rbd,omitzero"`
	// The driver of shared file volumes.
	// +optional
	CephFS CephFSDriver `json:"cephfs,omitzero"`
	// Images to use in place of the defaults.
	// +optional
	Images DriverImages `json:"images,omitzero"`
	// The kubelet's root directory; /var/lib/kubelet by default.
	// +optional
	// +kubebuilder:validation:Pattern=`^(/[^/\s]+)+/?$`
	KubeletDir string `json:"kubeletDir,omitempty"`
	// The pods that create, attach and expand volumes.
	// +optional
	Provisioners Pods `json:"provisioners,omitzero"`
	// The pods that mount volumes. A volume can be mounted only on a node that has one.
	// +optional
	NodePlugins Pods `json:"nodePlugins,omitzero"`
	// The pod of OpenShift's console plugin.
	// +optional
	Console Pods `json:"console,omitzero"`
	// Blocklist a node that is tainted out-of-service in Ceph, before its block volumes attach elsewhere. The node is
	// blocklisted by its address, so each node needs its own. It needs ceph-csi 3.15. File volumes detach without it.
	// +optional
	FenceLostNodes bool `json:"fenceLostNodes,omitempty"`
	// Labels by which a Prometheus finds the alerts.
	// +optional
	AlertLabels map[string]string `json:"alertLabels,omitempty"`
}

// RBDDriver has the settings of the block driver, which needs the kernel's rbd module on every node that it runs on.
type RBDDriver struct {
	// Do not run this driver. It keeps running for as long as it has volumes or snapshots.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
}

// CephFSDriver has the settings of the file driver, which needs the kernel's ceph module, or FUSE.
type CephFSDriver struct {
	// Do not run this driver. It keeps running for as long as it has volumes or snapshots.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
	// How new volumes are mounted. By default the provider's class decides, or else the kernel mounts them.
	// With fuse, the operator does not restart node plugins, because that breaks their mounts. Restart them yourself.
	// +optional
	Mounter Mounter `json:"mounter,omitempty"`
}

// Mounter is one of CephFS's clients.
//
// +kubebuilder:validation:Enum=kernel;fuse
type Mounter string

// FUSEMounter is ceph-fuse, for nodes without the kernel's module.
const FUSEMounter Mounter = "fuse"

// DriverImages are images to use in place of the defaults.
type DriverImages struct {
	// The image of ceph-csi.
	// +optional
	Plugin string `json:"plugin,omitempty"`
	// The image of csi-provisioner.
	// +optional
	Provisioner string `json:"provisioner,omitempty"`
	// The image of csi-attacher.
	// +optional
	Attacher string `json:"attacher,omitempty"`
	// The image of csi-resizer.
	// +optional
	Resizer string `json:"resizer,omitempty"`
	// The image of csi-snapshotter.
	// +optional
	Snapshotter string `json:"snapshotter,omitempty"`
	// The image of csi-node-driver-registrar.
	// +optional
	Registrar string `json:"registrar,omitempty"`
	// The sidecar of csi-addons, which runs only where that project's CRDs are installed.
	// +optional
	Addons string `json:"addons,omitempty"`
	// OpenShift's console plugin. It has no default, and does not run without one.
	// +optional
	Console string `json:"console,omitempty"`
}
