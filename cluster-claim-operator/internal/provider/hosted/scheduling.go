package hosted

import (
	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// applyPodSettings gives a program's pod the administrator's scheduling rules and pull secrets.
func applyPodSettings(pod *corev1ac.PodSpecApplyConfiguration, name string, settings config.Pods) {
	pod.NodeSelector = settings.NodeSelector
	pod.Affinity = settings.Affinity
	pod.Tolerations = settings.Tolerations

	if settings.PriorityClassName != "" {
		pod.WithPriorityClassName(settings.PriorityClassName)
	}

	for _, secret := range settings.ImagePullSecrets {
		pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
	}

	for _, constraint := range spreadConstraints(settings) {
		if constraint.LabelSelector == nil {
			constraint.LabelSelector = podSelector(name)
		}

		pod.WithTopologySpreadConstraints(&constraint)
	}
}

func spreadConstraints(settings config.Pods) []corev1ac.TopologySpreadConstraintApplyConfiguration {
	if len(settings.TopologySpreadConstraints) > 0 {
		return settings.TopologySpreadConstraints
	}

	overNodes := corev1ac.TopologySpreadConstraint().
		WithMaxSkew(1).
		WithTopologyKey(corev1.LabelHostname).
		WithWhenUnsatisfiable(corev1.ScheduleAnyway)

	return []corev1ac.TopologySpreadConstraintApplyConfiguration{*overNodes}
}
