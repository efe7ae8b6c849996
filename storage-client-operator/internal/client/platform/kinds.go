package platform

import "github.com/quartet-operators/quartet/shared/foreignkind"

// The kinds from add-ons, which any cluster may have or lack.
var (
	SnapshotClass   = foreignkind.Kind{APIVersion: "snapshot.storage.k8s.io/v1", Name: "VolumeSnapshotClass"}
	SnapshotContent = foreignkind.Kind{APIVersion: "snapshot.storage.k8s.io/v1", Name: "VolumeSnapshotContent"}
	AddonsNode      = foreignkind.Kind{APIVersion: "csiaddons.openshift.io/v1alpha1", Name: "CSIAddonsNode"}
	PrometheusRule  = foreignkind.Kind{APIVersion: "monitoring.coreos.com/v1", Name: "PrometheusRule"}
	Subscription    = foreignkind.Kind{APIVersion: "operators.coreos.com/v1alpha1", Name: "Subscription"}
)

// The kinds that only OpenShift has.
var (
	ClusterQuota   = foreignkind.Kind{APIVersion: "quota.openshift.io/v1", Name: "ClusterResourceQuota"}
	SCC            = foreignkind.Kind{APIVersion: "security.openshift.io/v1", Name: "SecurityContextConstraints"}
	ConsolePlugin  = foreignkind.Kind{APIVersion: "console.openshift.io/v1", Name: "ConsolePlugin"}
	ClusterVersion = foreignkind.Kind{APIVersion: "config.openshift.io/v1", Name: "ClusterVersion"}
	DNS            = foreignkind.Kind{APIVersion: "config.openshift.io/v1", Name: "DNS"}
)

// StorageCluster exists where OpenShift Data Foundation itself runs, with CSI drivers of its own.
var StorageCluster = foreignkind.Kind{APIVersion: "ocs.openshift.io/v1", Name: "StorageCluster"}
