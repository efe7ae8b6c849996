package capi

import (
	corev1 "k8s.io/api/core/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

const (
	coreAPI           = "cluster.x-k8s.io/v1beta2"
	controlPlaneAPI   = "controlplane.cluster.x-k8s.io/v1beta2"
	bootstrapAPI      = "bootstrap.cluster.x-k8s.io/v1beta2"
	addOnsAPI         = "addons.cluster.x-k8s.io/v1beta2"
	infrastructureAPI = "infrastructure.cluster.x-k8s.io/v1beta2"
)

// The kinds that this package renders. They are watched and applied as unstructured objects, because the operator has
// to start in a cluster that lacks their CRDs.
var (
	Cluster           = foreignkind.Kind{APIVersion: coreAPI, Name: "Cluster"}
	MachineDeployment = foreignkind.Kind{APIVersion: coreAPI, Name: "MachineDeployment"}
	HealthCheck       = foreignkind.Kind{APIVersion: coreAPI, Name: "MachineHealthCheck"}
	ControlPlane      = foreignkind.Kind{APIVersion: controlPlaneAPI, Name: "KubeadmControlPlane"}
	JoinTemplate      = foreignkind.Kind{APIVersion: bootstrapAPI, Name: "KubeadmConfigTemplate"}
	ResourceSet       = foreignkind.Kind{APIVersion: addOnsAPI, Name: "ClusterResourceSet"}

	AWSCluster      = foreignkind.Kind{APIVersion: infrastructureAPI, Name: "AWSCluster"}
	AWSTemplate     = foreignkind.Kind{APIVersion: infrastructureAPI, Name: "AWSMachineTemplate"}
	VSphereCluster  = foreignkind.Kind{APIVersion: infrastructureAPI, Name: "VSphereCluster"}
	VSphereTemplate = foreignkind.Kind{APIVersion: infrastructureAPI, Name: "VSphereMachineTemplate"}
)

// Kinds lists all of the kinds above.
var Kinds = []foreignkind.Kind{
	Cluster, MachineDeployment, HealthCheck, ControlPlane, JoinTemplate, ResourceSet,
	AWSCluster, AWSTemplate, VSphereCluster, VSphereTemplate,
}

// Owned returns the kinds of child that State.Render returns. All are retained, because Cluster API makes itself
// their owner, and deletes them in its own order.
func Owned() []component.Kind {
	// A ClusterResourceSet adds itself to its ConfigMaps as an owner, but not as their controller. So they need no
	// KeepForeignFields, and a key that somebody adds to an add-on is removed again.
	owned := []component.Kind{
		{Object: &corev1.ConfigMap{}, Retain: true},
		{Object: &corev1.Secret{}, Retain: true},
	}

	for _, kind := range Kinds {
		owned = append(owned, component.Kind{Object: kind.New(), Optional: true, Retain: true, KeepForeignFields: true})
	}

	return owned
}

func (s State) isOnAWS() bool {
	return s.Provider == clusterv1.ProviderAWS
}

func (s State) infrastructureKind() foreignkind.Kind {
	if s.isOnAWS() {
		return AWSCluster
	}

	return VSphereCluster
}

func (s State) machineTemplateKind() foreignkind.Kind {
	if s.isOnAWS() {
		return AWSTemplate
	}

	return VSphereTemplate
}
