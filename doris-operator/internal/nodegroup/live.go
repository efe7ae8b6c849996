package nodegroup

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/shared/pods"
)

// Live is what rendering needs to know beside the spec, above all about the objects that exist. Any field may be
// empty.
type Live struct {
	StatefulSet *appsv1.StatefulSet
	// Pod is any one of the group's pods. It stands in for a StatefulSet that is being recreated around its pods.
	Pod *corev1.Pod
	// HasEphemeralData is true if any of the group's pods keeps data outside a claim.
	HasEphemeralData bool

	// Replicas, if set, is the size to give the StatefulSet in place of Group.Replicas.
	Replicas *int32
	// GuardImage is the operator's own image.
	GuardImage string
	// PullSecrets are used if the group's spec names none.
	PullSecrets pods.PullSecrets
}

// Template returns the template of the group's current pods, or nil for a new group.
func (l Live) Template() *corev1.PodTemplateSpec {
	switch {
	case l.StatefulSet != nil:
		return &l.StatefulSet.Spec.Template
	case l.Pod != nil:
		return &corev1.PodTemplateSpec{ObjectMeta: l.Pod.ObjectMeta, Spec: l.Pod.Spec}
	default:
		return nil
	}
}

// keepNames returns the group with the peer Service, selector and volume names that it has had so far. Doris knows
// its nodes by their DNS names, and a pod finds its data by the names of its claims.
func (l Live) keepNames(group Group) Group {
	switch {
	case l.StatefulSet != nil:
		spec := l.StatefulSet.Spec

		group.PeerService = cmp.Or(spec.ServiceName, group.PeerService)
		if spec.Selector != nil {
			group.Selector = spec.Selector.MatchLabels
		}
	case l.Pod != nil:
		group.PeerService = cmp.Or(l.Pod.Spec.Subdomain, group.PeerService)
		group.Selector = selectorMatching(l.Pod, group.Selector)
	}

	group.Volumes = l.Volumes(group)

	return group
}

// selectorMatching returns the desired selector, with the pod's own value for each label that the pod has.
func selectorMatching(pod *corev1.Pod, desired map[string]string) map[string]string {
	selector := map[string]string{}
	for key, value := range desired {
		selector[key] = cmp.Or(pod.Labels[key], value)
	}

	return selector
}

// Volumes returns the group's volumes. A volume that the spec has renamed keeps the name of the claim template that
// is mounted at its directory. A default claim never takes over such a name, because removing a volume from the
// spec would then resize its claims.
func (l Live) Volumes(group Group) []Volume {
	volumes := slices.Clone(group.Volumes)
	templatesByDir := l.claimTemplatesByDir()

	for i, volume := range volumes {
		isClaimFromSpec := volume.Claim != nil && !strings.HasPrefix(volume.Name, OperatorVolumePrefix)
		if !isClaimFromSpec {
			continue
		}

		currentName := templatesByDir[volume.Dir]
		if currentName != "" && !group.hasVolumeNamed(currentName) {
			volumes[i].Name = currentName
		}
	}

	return volumes
}

func (g Group) hasVolumeNamed(name string) bool {
	return slices.ContainsFunc(g.Volumes, func(volume Volume) bool {
		return volume.Name == name
	})
}

// claimTemplatesByDir returns the names of the claim templates that the current pods mount.
func (l Live) claimTemplatesByDir() map[string]string {
	template := l.Template()
	if template == nil {
		return nil
	}

	names := map[string]string{}
	for _, mount := range DorisContainer(template.Spec).VolumeMounts {
		if l.isClaimTemplate(mount.Name) && !Covers(perPodMountDir, mount.MountPath) {
			names[cleanDir(mount.MountPath)] = mount.Name
		}
	}

	return names
}

// isClaimTemplate reports whether a volume of the current pods comes from a claim template.
func (l Live) isClaimTemplate(volumeName string) bool {
	if l.StatefulSet != nil {
		return l.claimTemplateIndex(volumeName) >= 0
	}

	claimName := ClaimName(volumeName, l.Pod.Name)

	return slices.ContainsFunc(l.Pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == claimName
	})
}

// claimTemplateIndex returns the position of a claim template in the existing StatefulSet, or -1.
func (l Live) claimTemplateIndex(name string) int {
	if l.StatefulSet == nil {
		return -1
	}

	return slices.IndexFunc(l.StatefulSet.Spec.VolumeClaimTemplates, func(template corev1.PersistentVolumeClaim) bool {
		return template.Name == name
	})
}

// replicas returns the size to apply. For an autoscaled group it repeats the autoscaler's number, because a
// StatefulSet that is applied without a size falls back to one pod.
func (l Live) replicas(group Group) int32 {
	hasSize := l.StatefulSet != nil && l.StatefulSet.Spec.Replicas != nil
	if group.IsAutoscaled() && hasSize {
		return *l.StatefulSet.Spec.Replicas
	}

	return ptr.Deref(l.Replicas, group.Replicas)
}

// podManagementPolicy keeps the policy of an existing StatefulSet, because Kubernetes does not let it change.
func (l Live) podManagementPolicy() appsv1.PodManagementPolicyType {
	if l.StatefulSet != nil && l.StatefulSet.Spec.PodManagementPolicy != "" {
		return l.StatefulSet.Spec.PodManagementPolicy
	}

	return appsv1.ParallelPodManagement
}

// guardImage keeps the guard's current image until the revision changes, so that upgrading the operator changes no
// StatefulSet.
func (l Live) guardImage(revision string) string {
	if l.StatefulSet == nil {
		return l.GuardImage
	}

	template := l.StatefulSet.Spec.Template
	if template.Annotations[RevisionAnnotation] != revision {
		return l.GuardImage
	}

	for _, container := range template.Spec.InitContainers {
		if container.Name == guardContainerName {
			return cmp.Or(template.Annotations[guardImageAnnotation], container.Image)
		}
	}

	return l.GuardImage
}
