package nodegroup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

const (
	defaultInitImage = "selectdb/alpine:latest"
	// prepareKernelScript changes the kernel settings without which a BE refuses to start.
	prepareKernelScript = "sysctl -w vm.max_map_count=2000000 && swapoff -a"
)

// RequestsAndLimits returns the resources without their resource claims. A pod would have to declare those, and the
// API has no field for that.
func RequestsAndLimits(resources corev1.ResourceRequirements) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: resources.Requests, Limits: resources.Limits}
}

func (c Cluster) dorisContainer(group Group) corev1.Container {
	return corev1.Container{
		Name:            group.layout().containerName,
		Image:           group.Image,
		Command:         []string{c.script(group, "entrypoint")},
		Args:            group.Args,
		Env:             environment(group),
		Ports:           containerPorts(group),
		Resources:       RequestsAndLimits(group.Pod.ResourceRequirements),
		SecurityContext: dorisSecurityContext(group),
		StartupProbe:    c.startupProbe(group),
		LivenessProbe:   c.livenessProbe(group),
		ReadinessProbe:  c.readinessProbe(group),
		Lifecycle: &corev1.Lifecycle{
			PreStop: &corev1.LifecycleHandler{
				Exec: &corev1.ExecAction{Command: []string{c.script(group, "prestop")}},
			},
		},
	}
}

func containerPorts(group Group) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, port := range group.Settings.Ports {
		ports = append(ports, corev1.ContainerPort{
			Name:          port.Name,
			ContainerPort: port.Number,
			Protocol:      corev1.ProtocolTCP,
		})
	}

	return ports
}

func dorisSecurityContext(group Group) *corev1.SecurityContext {
	if !group.WorkloadGroups {
		return group.Pod.ContainerSecurityContext
	}

	security := group.Pod.ContainerSecurityContext.DeepCopy()
	if security == nil {
		security = &corev1.SecurityContext{}
	}

	security.Privileged = new(true)

	return security
}

// initContainers returns the privileged containers that prepare the Kubernetes node for Doris.
func initContainers(group Group) []corev1.Container {
	var containers []corev1.Container

	if group.IsBackend() && !group.Backend.SkipDefaultSystemInit {
		container := privilegedInitContainer(group, "default-init")
		container.Command = []string{"/bin/sh", "-c", prepareKernelScript}
		containers = append(containers, container)
	}

	if custom := group.Startup.SystemInitialization; custom != nil {
		container := privilegedInitContainer(group, "init")
		container.Command = custom.Command
		container.Args = custom.Args
		containers = append(containers, container)
	}

	return containers
}

func privilegedInitContainer(group Group, name string) corev1.Container {
	container := corev1.Container{
		Name:            name,
		Image:           defaultInitImage,
		ImagePullPolicy: corev1.PullIfNotPresent,
		SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
	}

	if custom := group.Startup.SystemInitialization; custom != nil {
		container.Image = cmp.Or(custom.InitImage, defaultInitImage)
		container.Resources = RequestsAndLimits(custom.ResourceRequirements)
	}

	return container
}
