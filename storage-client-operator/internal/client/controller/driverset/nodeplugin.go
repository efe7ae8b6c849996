package driverset

import (
	"cmp"
	"path"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/pods"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

const (
	defaultKubeletDir  = "/var/lib/kubelet"
	kernelModulesDir   = "/lib/modules"
	registrationVolume = "registration"

	// firstReleaseMemory is the memory that release 0.1.0 requests for a node plugin's containers.
	firstReleaseMemory = "64Mi"
)

// nodePlugin renders the DaemonSet that mounts volumes.
func (d csiDriver) nodePlugin() runtime.ApplyConfiguration {
	name := d.nodePluginName()

	// The pod needs no mesh annotations, because no mesh injects its proxy into a pod on the host's network.
	spec := appsv1ac.DaemonSetSpec().
		WithSelector(appSelector(name)).
		WithTemplate(newPodTemplate(name, d.nodePluginPod(), d.set.Spec.NodePlugins, d.nodePluginResources()))

	// ceph-fuse runs in the plugin's container, so a restart would break every mount on the node.
	if !d.isBlock() && d.usesFUSE {
		spec.WithUpdateStrategy(appsv1ac.DaemonSetUpdateStrategy().WithType(appsv1.OnDeleteDaemonSetStrategyType))
	}

	return appsv1ac.DaemonSet(name, d.set.Namespace).WithSpec(spec)
}

func (d csiDriver) nodePluginPod() *podSpec {
	pod := corev1ac.PodSpec().
		WithServiceAccountName(d.nodePluginAccount()).
		WithPriorityClassName("system-node-critical").
		WithHostNetwork(true).
		WithDNSPolicy(corev1.DNSClusterFirstWithHostNet).
		WithVolumes(
			hostVolume(socketVolume, d.socketDirOnHost(), corev1.HostPathDirectoryOrCreate),
			hostVolume(registrationVolume, d.kubeletDir()+"/plugins_registry", corev1.HostPathDirectory),
		)

	plugin := d.pluginContainer("unix:///csi/csi.sock").
		WithArgs("--nodeserver=true").
		WithSecurityContext(privileged())
	d.mountPluginVolumes(pod, plugin)
	d.mountHostDirectories(pod, plugin)

	stagingPath := "--stagingpath=" + d.kubeletDir() + "/plugins/kubernetes.io/csi/"
	if d.isBlock() {
		pod.WithHostPID(true)
		plugin.WithArgs(stagingPath)
	}

	// The sidecars are privileged too. Where SELinux enforces, only such a container may use the plugin's socket.
	pod.WithContainers(plugin, d.registrarContainer().WithSecurityContext(privileged()))

	if d.hasAddons() {
		pod.WithContainers(d.addonsContainer().WithArgs(stagingPath).WithSecurityContext(privileged()))
	}

	return pod
}

// mountHostDirectories gives the plugin the directories that it needs to mount volumes, at their paths on the host.
func (d csiDriver) mountHostDirectories(pod *podSpec, plugin *container) {
	kubeletDir := d.kubeletDir()
	directories := []string{"/dev", "/sys", kernelModulesDir, "/run/mount", kubeletDir + "/plugins", kubeletDir + "/pods"}

	for _, directory := range directories {
		name := "host-" + path.Base(directory)
		mount := volumeMount(name, directory).WithReadOnly(directory == kernelModulesDir)

		// The kubelet and the pods have to see the mounts that the plugin makes.
		if strings.HasPrefix(directory, kubeletDir+"/") {
			mount.WithMountPropagation(corev1.MountPropagationBidirectional)
		}

		pod.WithVolumes(hostVolume(name, directory, corev1.HostPathUnset))
		plugin.WithVolumeMounts(mount)
	}
}

// registrarContainer returns the sidecar that registers the plugin with the kubelet.
func (d csiDriver) registrarContainer() *container {
	return newContainer("csi-driver-registrar", d.images().Registrar).
		WithArgs(
			"--csi-address=/csi/csi.sock",
			"--kubelet-registration-path="+path.Join(d.socketDirOnHost(), "csi.sock"),
		).
		WithVolumeMounts(volumeMount(registrationVolume, "/registration"))
}

// nodePluginResources returns the default resources of the node plugin's containers. A DaemonSet that release 0.1.0
// has created keeps that release's default, because a restart breaks the mounts that go through the plugin.
func (d csiDriver) nodePluginResources() *storage.Resources {
	livePod := d.live().nodePlugin.Spec.Template.Spec

	plugin := pods.Container(&livePod, d.pluginContainerName())
	if plugin != nil && plugin.Resources.Requests.Memory().String() == firstReleaseMemory {
		return defaultResources(firstReleaseMemory)
	}

	return defaultResources(defaultMemory)
}

func (d csiDriver) kubeletDir() string {
	return path.Clean(cmp.Or(d.set.Spec.KubeletDir, defaultKubeletDir))
}

func (d csiDriver) socketDirOnHost() string {
	return path.Join(d.kubeletDir(), "plugins", d.name)
}

func privileged() *corev1ac.SecurityContextApplyConfiguration {
	return corev1ac.SecurityContext().WithPrivileged(true)
}
