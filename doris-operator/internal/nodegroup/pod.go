package nodegroup

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// affinityWeight is low on Kubernetes' scale of 1 to 100, so that preferences in the spec can outweigh ours.
const affinityWeight = 20

// podTemplate returns the part of the pod template that the revision is a hash of. Whatever is added here restarts
// existing pods. Add anything else in statefulSetTemplate.
func (c Cluster) podTemplate(group Group, guardImage string) corev1.PodTemplateSpec {
	annotations := labels.Merge(group.Pod.Annotations, group.RestartAnnotations)
	for _, key := range ReservedAnnotations {
		delete(annotations, key)
	}

	pullSecrets := deduplicate(group.Pod.ImagePullSecrets, func(secret corev1.LocalObjectReference) string {
		return secret.Name
	})

	pod := corev1.PodSpec{
		Containers:                    []corev1.Container{c.dorisContainer(group)},
		InitContainers:                initContainers(group),
		SecurityContext:               group.Pod.SecurityContext,
		NodeSelector:                  group.Pod.NodeSelector,
		Affinity:                      affinity(group),
		Tolerations:                   group.Pod.Tolerations,
		HostAliases:                   mergeHostAliases(group.Pod.HostAliases),
		ImagePullSecrets:              pullSecrets,
		PriorityClassName:             group.Pod.PriorityClassName,
		TopologySpreadConstraints:     group.Pod.TopologySpreadConstraints,
		TerminationGracePeriodSeconds: new(int64(group.Settings.StopSeconds)),

		// The API server fills in each of these two from the other. If the operator owned only one, an account that
		// is removed from the spec would come back from the other.
		ServiceAccountName:       group.Pod.ServiceAccount,
		DeprecatedServiceAccount: group.Pod.ServiceAccount,
	}

	c.addVolumes(group, &pod)

	if c.hasGuard(group) {
		c.addGuard(group, &pod, guardImage)
	}

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: c.PodLabels(group), Annotations: annotations},
		Spec:       pod,
	}
}

// affinity returns the spec's affinity with two more preferences: away from the group's own pods, and towards the
// pods of Group.AffinityTo.
func affinity(group Group) *corev1.Affinity {
	result := group.Pod.Affinity.DeepCopy()
	if result == nil {
		result = &corev1.Affinity{}
	}

	if result.PodAntiAffinity == nil {
		result.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}

	apart := result.PodAntiAffinity
	apart.PreferredDuringSchedulingIgnoredDuringExecution = append(
		apart.PreferredDuringSchedulingIgnoredDuringExecution, sameNodeTerm(group.Selector))

	if group.AffinityTo == nil {
		return result
	}

	if result.PodAffinity == nil {
		result.PodAffinity = &corev1.PodAffinity{}
	}

	together := result.PodAffinity
	together.PreferredDuringSchedulingIgnoredDuringExecution = append(
		together.PreferredDuringSchedulingIgnoredDuringExecution, sameNodeTerm(group.AffinityTo))

	return result
}

func sameNodeTerm(podLabels map[string]string) corev1.WeightedPodAffinityTerm {
	return corev1.WeightedPodAffinityTerm{
		Weight: affinityWeight,
		PodAffinityTerm: corev1.PodAffinityTerm{
			LabelSelector: matchLabels(podLabels),
			TopologyKey:   corev1.LabelHostname,
		},
	}
}

// mergeHostAliases returns one entry for each IP address, because server-side apply refuses a repeated key.
func mergeHostAliases(aliases []corev1.HostAlias) []corev1.HostAlias {
	var merged []corev1.HostAlias
	positions := map[string]int{}

	for _, alias := range aliases {
		i, seen := positions[alias.IP]
		if !seen {
			i = len(merged)
			positions[alias.IP] = i
			merged = append(merged, corev1.HostAlias{IP: alias.IP})
		}

		merged[i].Hostnames = append(merged[i].Hostnames, alias.Hostnames...)
	}

	return merged
}

// deduplicate returns one item for each key, because server-side apply refuses a repeated key. The last item with a
// key wins, but takes the position of the first: an environment variable may refer to those before it.
func deduplicate[T any](items []T, keyOf func(T) string) []T {
	var kept []T
	positions := map[string]int{}

	for _, item := range items {
		key := keyOf(item)

		if i, seen := positions[key]; seen {
			kept[i] = item
			continue
		}

		positions[key] = len(kept)
		kept = append(kept, item)
	}

	return kept
}
