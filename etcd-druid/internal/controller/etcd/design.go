package etcd

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	nameLabel      = "app.kubernetes.io/name"
	componentLabel = "app.kubernetes.io/component"
	managedByLabel = "app.kubernetes.io/managed-by"
	partOfLabel    = "app.kubernetes.io/part-of"

	memberComponent = "etcd-statefulset"
)

// design is all that a member's pod is made from. Two equal designs give equal pods.
type design struct {
	Name, Namespace string
	// Spec has its defaults filled in.
	Spec     v1alpha1.EtcdSpec
	Images   podImages
	Backup   backupPins
	Defaults podDefaults
	// GivenBackup is the backup section without its defaults.
	GivenBackup v1alpha1.BackupSpec
	// TrustChecksum covers the CA bundles, which etcd reads only when it starts.
	TrustChecksum string
}

func newDesign(etcd *v1alpha1.Etcd, accepted acceptedSpec) design {
	return design{
		Name:        etcd.Name,
		Namespace:   etcd.Namespace,
		Spec:        accepted.Defaults.apply(accepted.Spec),
		Images:      accepted.Images,
		Backup:      accepted.Backup,
		Defaults:    accepted.Defaults,
		GivenBackup: accepted.Spec.Backup,
	}
}

func (d design) clientService() string { return d.Name + "-client" }
func (d design) peerService() string   { return d.Name + "-peer" }
func (d design) configMap() string     { return d.Name + "-config" }

func (d design) claimTemplate() string {
	if name := ptr.Deref(d.Spec.VolumeClaimTemplate, ""); name != "" {
		return name
	}

	return d.Name
}

func (d design) podPrefix() string   { return d.Name + "-" }
func (d design) claimPrefix() string { return d.claimTemplate() + "-" + d.podPrefix() }

func (d design) podName(ordinal int) string   { return d.podPrefix() + strconv.Itoa(ordinal) }
func (d design) claimName(ordinal int) string { return d.claimPrefix() + strconv.Itoa(ordinal) }

func ordinalOf(name, prefix string) (int, bool) {
	suffix, found := strings.CutPrefix(name, prefix)
	ordinal, err := strconv.Atoi(suffix)

	return ordinal, found && err == nil && suffix == strconv.Itoa(ordinal) && ordinal >= 0 && ordinal < maxReplicas
}

// clusterLabels are on everything that belongs to the cluster, and are the StatefulSet's selector.
func (d design) clusterLabels() labels.Set {
	return labels.Set{managedByLabel: OperatorName, partOfLabel: d.Name}
}

// memberLabels select the members' pods and no others, such as those of a job.
func (d design) memberLabels() labels.Set {
	return labels.Merge(d.clusterLabels(), labels.Set{componentLabel: memberComponent})
}

func (d design) childLabels(name, component string) labels.Set {
	return labels.Merge(d.clusterLabels(), labels.Set{nameLabel: name, componentLabel: component})
}
