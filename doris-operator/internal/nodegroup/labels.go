package nodegroup

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// OperatorName is the value of the label app.kubernetes.io/managed-by on the children, their pods and their claims.
const OperatorName = "doris-operator"

// The labels by which the operator finds a resource's StatefulSets, pods and claims.
const (
	// ClusterLabel holds the resource's name.
	ClusterLabel = "doris.quartet.dev/cluster"
	// KindLabel holds the short name of the resource's kind.
	KindLabel = "doris.quartet.dev/kind"
	// RoleLabel holds a doris.Role.
	RoleLabel = "doris.quartet.dev/role"
	// GroupLabel holds the StatefulSet's name.
	GroupLabel = "doris.quartet.dev/group"
)

// The short names of the kinds. They are the values of KindLabel, and part of some objects' names.
const (
	KindDorisCluster  = "dcr"
	KindDisaggregated = "ddc"
	KindMetaService   = "ddm"
)

// The annotations that the operator puts on a pod template, and so on its pods. None of them is part of the
// revision. Pods that release 0.1.0 created have only RevisionAnnotation.
const (
	// RevisionAnnotation holds the result of Cluster.Revision.
	RevisionAnnotation = "doris.quartet.dev/revision"
	// DataDirsAnnotation lists the Settings.DataDirs that the pod was created for.
	DataDirsAnnotation = "doris.quartet.dev/data-dirs"
	// ImageAnnotation holds the image that the spec asked for. An admission webhook may have rewritten the image in
	// the container.
	ImageAnnotation = "doris.quartet.dev/image"
	// guardImageAnnotation does the same for the image of doris-guard.
	guardImageAnnotation = "doris.quartet.dev/guard-image"
)

// ReservedAnnotations are the pod annotations that a spec cannot set.
var ReservedAnnotations = []string{
	guardcontract.FoundAnnotation,
	RevisionAnnotation,
	DataDirsAnnotation,
	ImageAnnotation,
	guardImageAnnotation,
}

// Selector returns the labels that the StatefulSets, pods and claims of all the cluster's groups have.
func (c Cluster) Selector() map[string]string {
	return map[string]string{
		ClusterLabel: c.Name,
		KindLabel:    c.Kind,
	}
}

// TrackingLabels returns the labels by which the operator finds one group's StatefulSet, pods and claims.
func (c Cluster) TrackingLabels(group Group) map[string]string {
	return map[string]string{
		"app.kubernetes.io/managed-by": OperatorName,
		ClusterLabel:                   c.Name,
		KindLabel:                      c.Kind,
		RoleLabel:                      string(group.Role),
		GroupLabel:                     group.Name,
	}
}

// PodLabels returns all the labels of a group's pods. The operator's own labels win over those of the spec.
func (c Cluster) PodLabels(group Group) map[string]string {
	required := labels.Merge(group.Selector, c.TrackingLabels(group))

	return labels.Merge(group.PodLabels, required)
}

// objectLabels returns the labels of a group's objects other than its pods and claims.
func (c Cluster) objectLabels(group Group) map[string]string {
	return labels.Merge(group.Labels, c.TrackingLabels(group))
}
