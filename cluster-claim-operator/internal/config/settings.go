package config

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Edition is the version of the way in which machines are rendered. Raise it with any change that would make Cluster
// API replace them. A cluster whose stages have another edition keeps its machines as they are.
const Edition = 2

// Settings are the part of Config that goes into machines and pods. Each cluster records its own, and keeps them until
// it is upgraded or somebody asks for new ones. Every later release must read their JSON.
//
// The JSON names are the paths in the configuration file, because Differences shows them to users.
type Settings struct {
	// Edition is zero for a hosted cluster, which has no machines.
	Edition int `json:"edition,omitempty"`

	MasterMachine foreignkind.Fields `json:"aws.masterMachine,omitempty"`
	WorkerMachine foreignkind.Fields `json:"aws.workerMachine,omitempty"`
	KubeVIPImage  string             `json:"vsphere.kubeVIPImage,omitempty"`

	Registry    string             `json:"hosted.registry,omitempty"`
	Images      Images             `json:"hosted.images,omitzero"`
	ServiceType corev1.ServiceType `json:"hosted.serviceType,omitempty"`
	NodeAddress string             `json:"hosted.nodeAddress,omitempty"`
	Pods        Pods               `json:"hosted.pods,omitzero"`
	// Etcd includes the defaults. It leaves out the backup settings, whose edits reach every cluster at once.
	Etcd foreignkind.Fields `json:"hosted.etcd,omitempty"`
}

// SettingsFor returns the settings that a new cluster of that provider would get.
func (c Config) SettingsFor(provider string) Settings {
	switch provider {
	case clusterv1.ProviderAWS:
		return Settings{
			Edition:       Edition,
			MasterMachine: Merge(c.AWS.Machine, c.AWS.MasterMachine),
			WorkerMachine: Merge(c.AWS.Machine, c.AWS.WorkerMachine),
		}
	case clusterv1.ProviderVSphere:
		return Settings{Edition: Edition, KubeVIPImage: c.VSphere.KubeVIPImage}
	}

	defaults := foreignkind.Fields{"storageCapacity": "8Gi", "etcd": foreignkind.Fields{"quota": "2Gi"}}
	withoutBackup := foreignkind.Fields{"backup": nil}

	return Settings{
		Registry:    c.Hosted.Registry,
		Images:      c.Hosted.Images,
		ServiceType: c.Hosted.ServiceType,
		NodeAddress: c.Hosted.NodeAddress,
		Pods:        c.Hosted.Pods.withDefaultResources(),
		Etcd:        Merge(defaults, c.Hosted.Etcd, withoutBackup),
	}
}

// With returns the administrator's settings, with a cluster's own in place of those that it keeps.
func (h Hosted) With(own Settings) Hosted {
	h.Registry = own.Registry
	h.Images = own.Images
	h.ServiceType = own.ServiceType
	h.NodeAddress = own.NodeAddress
	h.Pods = own.Pods
	h.Etcd = Merge(own.Etcd, foreignkind.Fields{"backup": h.Etcd["backup"]})

	return h
}

// Differences returns the names of the settings whose values differ, sorted.
func (s Settings) Differences(other Settings) []string {
	own := asFields(s)
	others := asFields(other)
	names := sets.KeySet(own).Union(sets.KeySet(others))

	var differing []string
	for _, name := range sets.List(names) {
		if !reflect.DeepEqual(own[name], others[name]) {
			differing = append(differing, name)
		}
	}

	return differing
}
