package etcd

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spreads is false if the spec has rules of its own for keeping members apart.
func (d design) spreads() bool {
	constraints := d.Spec.SchedulingConstraints
	ownRules := len(constraints.TopologySpreadConstraints) > 0 || constraints.Affinity != nil && constraints.Affinity.PodAntiAffinity != nil

	return d.Defaults.Edition > 0 && !ownRules
}

// affinity only prefers other nodes and zones, so that one node is still enough. Spread constraints would pass
// over every node that has no zone.
func (d design) affinity() *corev1.Affinity {
	given := d.Spec.SchedulingConstraints.Affinity
	if !d.spreads() {
		return given
	}

	apart := func(topology string, weight int32) corev1.WeightedPodAffinityTerm {
		members := &metav1.LabelSelector{MatchLabels: d.memberLabels()}

		return corev1.WeightedPodAffinityTerm{
			Weight:          weight,
			PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: members, TopologyKey: topology},
		}
	}

	affinity := cmp.Or(given.DeepCopy(), &corev1.Affinity{})
	affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
			apart(corev1.LabelHostname, 100),
			apart(corev1.LabelTopologyZone, 50),
		},
	}

	return affinity
}
