package config

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Edition is the version of the way in which machines are rendered. Raise it with any change that would make Cluster
// API replace them. A cluster whose stages have another edition keeps its machines as they are.
const Edition = 2

// Settings are the part of Config that goes into machines and pods. Each cluster records its own, and keeps them until
// it is upgraded or somebody asks for new ones. Every later release must read their JSON.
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

	all := maps.Clone(own)
	maps.Copy(all, others)
	maps.DeleteFunc(all, func(name string, _ any) bool { return reflect.DeepEqual(own[name], others[name]) })

	return slices.Sorted(maps.Keys(all))
}

// Merge applies each layer to the ones before it, as a JSON merge patch does: objects are merged at every depth,
// a list is replaced, and null removes a field. The result shares nothing with the layers.
func Merge(layers ...foreignkind.Fields) foreignkind.Fields {
	merged := []byte("{}")
	for _, layer := range layers {
		if layer == nil {
			continue
		}

		// Every layer has come from JSON, or is a literal, so neither can fail.
		patch, _ := json.Marshal(layer)
		merged, _ = jsonpatch.MergePatch(merged, patch)
	}

	return asFields(json.RawMessage(merged))
}

func asFields(value any) foreignkind.Fields {
	return convert.Must[foreignkind.Fields](value)
}
