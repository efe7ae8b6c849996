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

// Live is what rendering needs to know of a group as it stands. Any field may be empty.
type Live struct {
	// Replicas, if set, is the StatefulSet's size in place of the group's.
	Replicas    *int32
	StatefulSet *appsv1.StatefulSet
	// Pod is any of the group's. It speaks for a StatefulSet that is being created again around its pods.
	Pod *corev1.Pod
	// Unclaimed is true if any of its pods keeps data on no claim.
	Unclaimed bool
	// GuardImage is the operator's own.
	GuardImage string
	// PullSecrets are for a group that names none.
	PullSecrets pods.PullSecrets
}

// Template is that of the group's present pods, and nil for a new group.
func (l Live) Template() *corev1.PodTemplateSpec {
	switch {
	case l.StatefulSet != nil:
		return &l.StatefulSet.Spec.Template
	case l.Pod != nil:
		return &corev1.PodTemplateSpec{ObjectMeta: l.Pod.ObjectMeta, Spec: l.Pod.Spec}
	}

	return nil
}

// inherit gives a group the names that it has had so far, since its nodes' identities and data go by them.
func (l Live) inherit(g Group) Group {
	if set := l.StatefulSet; set != nil {
		g.PeerService = cmp.Or(set.Spec.ServiceName, g.PeerService)
		if set.Spec.Selector != nil {
			g.Selector = set.Spec.Selector.MatchLabels
		}
	} else if l.Pod != nil {
		g.PeerService = cmp.Or(l.Pod.Spec.Subdomain, g.PeerService)
		g.Selector = inheritValues(g.Selector, l.Pod.Labels)
	}

	g.Volumes = l.Volumes(g)

	return g
}

func inheritValues(wanted, present map[string]string) map[string]string {
	result := map[string]string{}
	for key, value := range wanted {
		result[key] = cmp.Or(present[key], value)
	}

	return result
}

// Volumes are the group's. One that the spec has renamed keeps the name of the claim that is at its directory. A
// default claim does not, or removing a volume from the spec would resize it.
func (l Live) Volumes(g Group) []Volume {
	volumes := slices.Clone(g.Volumes)
	present := l.claimsByDir()

	for i, volume := range volumes {
		name := present[volume.Dir]
		isNamedInSpec := volume.Claim != nil && !strings.HasPrefix(volume.Name, OwnVolumePrefix)
		isTaken := slices.ContainsFunc(g.Volumes, func(other Volume) bool { return other.Name == name })

		if isNamedInSpec && name != "" && !isTaken {
			volumes[i].Name = name
		}
	}

	return volumes
}

func (l Live) claimsByDir() map[string]string {
	if l.Template() == nil {
		return nil
	}

	var pod corev1.PodSpec
	isClaim := func(name string) bool { return l.template(name) >= 0 }
	if l.StatefulSet != nil {
		pod = l.StatefulSet.Spec.Template.Spec
	} else if l.Pod != nil {
		pod = l.Pod.Spec

		isClaim = func(name string) bool {
			return slices.ContainsFunc(l.Pod.Spec.Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == name+"-"+l.Pod.Name
			})
		}
	}

	names := map[string]string{}
	for _, mount := range DorisContainer(pod).VolumeMounts {
		if isClaim(mount.Name) && !Covers(perPodDir, mount.MountPath) {
			names[cleanDir(mount.MountPath)] = mount.Name
		}
	}

	return names
}

// template is the index of the live claim template of that name, or -1.
func (l Live) template(name string) int {
	if l.StatefulSet == nil {
		return -1
	}

	return slices.IndexFunc(l.StatefulSet.Spec.VolumeClaimTemplates, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == name })
}

// replicas repeats an autoscaler's number, since a StatefulSet that is applied with none falls back to one pod.
func (l Live) replicas(g Group) int32 {
	if g.Autoscaled && l.StatefulSet != nil && l.StatefulSet.Spec.Replicas != nil {
		return *l.StatefulSet.Spec.Replicas
	}

	return ptr.Deref(l.Replicas, g.Replicas)
}

func (l Live) podManagement() appsv1.PodManagementPolicyType {
	if l.StatefulSet != nil {
		return cmp.Or(l.StatefulSet.Spec.PodManagementPolicy, appsv1.ParallelPodManagement)
	}

	return appsv1.ParallelPodManagement
}

// guardImage moves only with a restart, so that upgrading the operator changes no StatefulSet.
func (l Live) guardImage(revision string) string {
	set := l.StatefulSet
	if set != nil && set.Spec.Template.Annotations[RevisionAnnotation] == revision {
		for _, container := range set.Spec.Template.Spec.InitContainers {
			if container.Name == guardContainer {
				return cmp.Or(set.Spec.Template.Annotations[guardImageAnnotation], container.Image)
			}
		}
	}

	return l.GuardImage
}
