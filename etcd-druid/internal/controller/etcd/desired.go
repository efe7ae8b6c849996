package etcd

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
)

// memberComponent is the component label of the StatefulSet and its pods.
const memberComponent = "etcd-statefulset"

// desiredCluster holds everything that the children are rendered from. Two equal values give equal pods.
type desiredCluster struct {
	Name      string
	Namespace string
	// Spec has its defaults filled in.
	Spec v1alpha1.EtcdSpec
	// BackupAsWritten is the backup section without its defaults.
	BackupAsWritten v1alpha1.BackupSpec

	Images   podImages
	Backup   pinnedBackup
	Defaults pinnedDefaults
	// TrustChecksum covers the CA bundles, which etcd reads only when it starts.
	TrustChecksum string
}

func newDesiredCluster(etcd *v1alpha1.Etcd, accepted acceptedSpec) desiredCluster {
	return desiredCluster{
		Name:            etcd.Name,
		Namespace:       etcd.Namespace,
		Spec:            accepted.Defaults.applyTo(accepted.Spec),
		BackupAsWritten: accepted.Spec.Backup,
		Images:          accepted.Images,
		Backup:          accepted.Backup,
		Defaults:        accepted.Defaults,
	}
}

// key names an object in the cluster's namespace.
func (d desiredCluster) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: d.Namespace, Name: name}
}

func (d desiredCluster) clientServiceName() string { return d.Name + "-client" }
func (d desiredCluster) peerServiceName() string   { return d.Name + "-peer" }
func (d desiredCluster) configMapName() string     { return d.Name + "-config" }
func (d desiredCluster) networkPolicyName() string { return d.Name + "-members" }
func (d desiredCluster) keyringName() string       { return d.Name + "-keyring" }

// localHostname resolves to the loopback address inside a member's pod.
func (d desiredCluster) localHostname() string { return d.Name + "-local" }

func (d desiredCluster) claimTemplateName() string {
	if name := ptr.Deref(d.Spec.VolumeClaimTemplate, ""); name != "" {
		return name
	}

	return d.Name
}

func (d desiredCluster) podPrefix() string   { return d.Name + "-" }
func (d desiredCluster) claimPrefix() string { return d.claimTemplateName() + "-" + d.podPrefix() }

func (d desiredCluster) podName(ordinal int) string   { return d.podPrefix() + strconv.Itoa(ordinal) }
func (d desiredCluster) claimName(ordinal int) string { return d.claimPrefix() + strconv.Itoa(ordinal) }

// ordinalOf returns the ordinal in a name, if the name is the prefix followed by a valid ordinal.
func ordinalOf(name, prefix string) (int, bool) {
	suffix, hasPrefix := strings.CutPrefix(name, prefix)
	if !hasPrefix {
		return 0, false
	}

	// A StatefulSet never writes "01" or "+1".
	ordinal, err := strconv.Atoi(suffix)
	if err != nil || suffix != strconv.Itoa(ordinal) {
		return 0, false
	}

	return ordinal, ordinal >= 0 && ordinal < maxReplicas
}

// clusterLabels are on everything that belongs to the cluster. They are also the StatefulSet's selector.
func (d desiredCluster) clusterLabels() labels.Set {
	return labels.Set{operator.ManagedByLabel: operator.Name, operator.PartOfLabel: d.Name}
}

// memberLabels select the members' pods and no others, such as those of a Job.
func (d desiredCluster) memberLabels() labels.Set {
	return labels.Merge(d.clusterLabels(), labels.Set{operator.ComponentLabel: memberComponent})
}

// statefulSetLabels are on the StatefulSet and on its pods.
func (d desiredCluster) statefulSetLabels() labels.Set {
	return d.childLabels(d.Name, memberComponent)
}

func (d desiredCluster) childLabels(name, componentName string) labels.Set {
	own := labels.Set{operator.NameLabel: name, operator.ComponentLabel: componentName}

	return labels.Merge(d.clusterLabels(), own)
}
