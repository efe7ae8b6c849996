package nodegroup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

const defaultInitImage = "selectdb/alpine:latest"

// ReservedAnnotations are left out of a spec's annotations for pods.
var ReservedAnnotations = []string{guardcontract.FoundAnnotation, RevisionAnnotation, DataDirsAnnotation, ImageAnnotation, guardImageAnnotation}

func (c Cluster) pod(g Group, guardImage string) corev1.PodTemplateSpec {
	annotations := labels.Merge(g.Pod.Annotations, g.RestartOn)
	for _, key := range ReservedAnnotations {
		delete(annotations, key)
	}

	pod := corev1.PodSpec{
		Containers:     []corev1.Container{c.container(g)},
		InitContainers: initContainers(g),
		// The API server fills each of these from the other, so one that was left behind would bring the account back.
		ServiceAccountName:            g.Pod.ServiceAccount,
		DeprecatedServiceAccount:      g.Pod.ServiceAccount,
		SecurityContext:               g.Pod.SecurityContext,
		NodeSelector:                  g.Pod.NodeSelector,
		Affinity:                      affinity(g),
		Tolerations:                   g.Pod.Tolerations,
		HostAliases:                   mergeAliases(g.Pod.HostAliases),
		ImagePullSecrets:              lastOfEach(g.Pod.ImagePullSecrets, func(secret corev1.LocalObjectReference) string { return secret.Name }),
		PriorityClassName:             g.Pod.PriorityClassName,
		TopologySpreadConstraints:     g.Pod.TopologySpreadConstraints,
		TerminationGracePeriodSeconds: new(int64(g.Settings.StopSeconds)),
	}

	c.mountAll(g, &pod)

	if g.Role == doris.FE && c.IsGuarded() {
		c.guard(g, &pod, guardImage)
	}

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      labels.Merge(g.PodLabels, labels.Merge(g.Selector, c.Marks(g))),
			Annotations: annotations,
		},
		Spec: pod,
	}
}

func (c Cluster) container(g Group) corev1.Container {
	container := corev1.Container{
		Name:            images[g.Role].container,
		Image:           g.Image,
		Command:         []string{c.script(g, "entrypoint")},
		Args:            g.Args,
		Env:             environment(g),
		Resources:       Resources(g.Pod.ResourceRequirements),
		SecurityContext: g.Pod.ContainerSecurityContext,
		Lifecycle:       &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{c.script(g, "prestop")}}}},
	}

	container.StartupProbe, container.LivenessProbe, container.ReadinessProbe = c.probes(g)
	for _, port := range g.Settings.Ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{
			Name:          port.Name,
			ContainerPort: port.Number,
			Protocol:      corev1.ProtocolTCP,
		})
	}

	if g.WorkloadGroups {
		container.SecurityContext = cmp.Or(container.SecurityContext.DeepCopy(), &corev1.SecurityContext{})
		container.SecurityContext.Privileged = new(true)
	}

	return container
}

// Resources leaves out the claims, which a pod would have to declare.
func Resources(given corev1.ResourceRequirements) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: given.Requests, Limits: given.Limits}
}

func initContainers(g Group) (containers []corev1.Container) {
	add := func(container corev1.Container) {
		container.Image = defaultInitImage
		container.ImagePullPolicy = corev1.PullIfNotPresent
		container.SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
		if given := g.Startup.SystemInitialization; given != nil {
			container.Image = cmp.Or(given.InitImage, defaultInitImage)
			container.Resources = Resources(given.ResourceRequirements)
		}

		containers = append(containers, container)
	}

	if g.IsBackend() && !g.Backend.SkipDefaultSystemInit {
		add(corev1.Container{
			Name:    "default-init",
			Command: []string{"/bin/sh", "-c", "sysctl -w vm.max_map_count=2000000 && swapoff -a"},
		})
	}

	if given := g.Startup.SystemInitialization; given != nil {
		add(corev1.Container{Name: "init", Command: given.Command, Args: given.Args})
	}

	return containers
}

// affinity adds preferences to the spec's: away from the group's own pods, and towards those that it is Near.
func affinity(g Group) *corev1.Affinity {
	term := func(selector map[string]string) corev1.WeightedPodAffinityTerm {
		return corev1.WeightedPodAffinityTerm{
			Weight: 20,
			PodAffinityTerm: corev1.PodAffinityTerm{
				LabelSelector: &metav1.LabelSelector{MatchLabels: selector},
				TopologyKey:   corev1.LabelHostname,
			},
		}
	}

	result := cmp.Or(g.Pod.Affinity.DeepCopy(), &corev1.Affinity{})
	result.PodAntiAffinity = cmp.Or(result.PodAntiAffinity, &corev1.PodAntiAffinity{})
	apart := &result.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	*apart = append(*apart, term(g.Selector))

	if g.Near != nil {
		result.PodAffinity = cmp.Or(result.PodAffinity, &corev1.PodAffinity{})
		together := &result.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution
		*together = append(*together, term(g.Near))
	}

	return result
}

// mergeAliases and lastOfEach are there because server-side apply refuses a key that comes twice.
func mergeAliases(aliases []corev1.HostAlias) (merged []corev1.HostAlias) {
	places := map[string]int{}

	for _, alias := range aliases {
		i, seen := places[alias.IP]
		if !seen {
			i = len(merged)
			places[alias.IP] = i
			merged = append(merged, corev1.HostAlias{IP: alias.IP})
		}

		merged[i].Hostnames = append(merged[i].Hostnames, alias.Hostnames...)
	}

	return merged
}

// lastOfEach keeps the place of the first, on which later variables may rely.
func lastOfEach[T any](items []T, key func(T) string) (kept []T) {
	places := map[string]int{}

	for _, item := range items {
		if i, seen := places[key(item)]; seen {
			kept[i] = item
			continue
		}

		places[key(item)] = len(kept)
		kept = append(kept, item)
	}

	return kept
}
