package etcd

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Separate nodes matter more than separate zones.
const (
	separateNodesWeight = 100
	separateZonesWeight = 50
)

// spreadsMembers reports whether the operator keeps the members apart. It does not if the spec has rules for that.
func (d desiredCluster) spreadsMembers() bool {
	if d.Defaults.isLegacy() {
		return false
	}

	constraints := d.Spec.SchedulingConstraints

	hasSpreadConstraints := len(constraints.TopologySpreadConstraints) > 0
	hasAntiAffinity := constraints.Affinity != nil && constraints.Affinity.PodAntiAffinity != nil

	return !hasSpreadConstraints && !hasAntiAffinity
}

// affinity adds a preference for separate nodes and zones, so a single node is still enough. Topology spread
// constraints would not do: the scheduler would pass over every node that has no zone.
func (d desiredCluster) affinity() *corev1.Affinity {
	written := d.Spec.SchedulingConstraints.Affinity
	if !d.spreadsMembers() {
		return written
	}

	affinity := &corev1.Affinity{}
	if written != nil {
		affinity = written.DeepCopy()
	}

	affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
			d.awayFromOtherMembers(corev1.LabelHostname, separateNodesWeight),
			d.awayFromOtherMembers(corev1.LabelTopologyZone, separateZonesWeight),
		},
	}

	return affinity
}

func (d desiredCluster) awayFromOtherMembers(topologyKey string, weight int32) corev1.WeightedPodAffinityTerm {
	return corev1.WeightedPodAffinityTerm{
		Weight: weight,
		PodAffinityTerm: corev1.PodAffinityTerm{
			LabelSelector: &metav1.LabelSelector{MatchLabels: d.memberLabels()},
			TopologyKey:   topologyKey,
		},
	}
}
