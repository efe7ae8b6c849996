package driverset

import (
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	// socketVolume holds the sockets through which a pod's sidecars call its plugin.
	socketVolume = "socket-dir"
	addonsSocket = "unix:///csi/csi-addons.sock"

	kmsTokenSeconds = 3600
)

// newContainer returns an unprivileged container with the sockets' volume.
func newContainer(name, image string) *container {
	security := corev1ac.SecurityContext().
		WithAllowPrivilegeEscalation(false).
		WithCapabilities(corev1ac.Capabilities().WithDrop("ALL"))

	return corev1ac.Container().
		WithName(name).
		WithImage(image).
		WithVolumeMounts(volumeMount(socketVolume, "/csi")).
		WithSecurityContext(security)
}

// pluginContainer returns ceph-csi itself, serving the given socket. It also needs mountPluginVolumes.
func (d csiDriver) pluginContainer(socket string) *container {
	plugin := newContainer(d.pluginContainerName(), d.images().Plugin).
		WithArgs(
			"--type="+d.driverType,
			"--drivername="+d.name,
			"--nodeid=$(NODE_ID)",
			"--endpoint="+socket,
			"--pidlimit=-1",
		).
		WithEnv(
			podFieldVariable("NODE_ID", "spec.nodeName"),
			podFieldVariable("POD_IP", "status.podIP"),
			podFieldVariable("POD_NAMESPACE", "metadata.namespace"),
		)

	// The plugin keeps its capabilities, because it writes to /etc/ceph, which in its image belongs to root.
	plugin.SecurityContext.Capabilities = nil

	if d.isBlock() {
		plugin.WithArgs("--csi-addons-endpoint=" + addonsSocket)
	}

	// The keys of a file share cannot blocklist, and the driver never detaches a volume whose node it fails to fence.
	if d.isBlock() && d.set.Spec.FenceLostNodes {
		plugin.WithArgs("--enable-fencing=true")
	}

	return plugin
}

// mountPluginVolumes adds the volumes that ceph-csi needs to the pod, and mounts them in the plugin's container.
func (d csiDriver) mountPluginVolumes(pod *podSpec, plugin *container) {
	mount := func(volume *podVolume, directory string) {
		pod.WithVolumes(volume)
		plugin.WithVolumeMounts(volumeMount(*volume.Name, directory))
	}

	mount(configMapVolume(csi.ConfigMapName), "/etc/ceph-csi-config")
	mount(memoryVolume("keys"), "/tmp/csi/keys")

	// Only block volumes can be encrypted.
	if d.isBlock() {
		mount(kmsConfigVolume(), "/etc/ceph-csi-encryption-kms-config")
		mount(kmsTokenVolume(), "/run/secrets/tokens")
	}
}

// kmsConfigVolume is optional, because the user creates its ConfigMap only if volumes should be encrypted.
func kmsConfigVolume() *podVolume {
	volume := configMapVolume(kmsConfigMap)
	volume.ConfigMap.WithOptional(true)

	return volume
}

// kmsTokenVolume holds a service account token with which the plugin can log in to a key management service.
func kmsTokenVolume() *podVolume {
	token := corev1ac.ServiceAccountTokenProjection().
		WithPath("oidc-token").
		WithAudience("ceph-csi-kms").
		WithExpirationSeconds(kmsTokenSeconds)

	projected := corev1ac.ProjectedVolumeSource().WithSources(corev1ac.VolumeProjection().WithServiceAccountToken(token))

	return corev1ac.Volume().WithName("oidc-token").WithProjected(projected)
}

// hasAddons reports whether the driver runs the sidecar of csi-addons, which reclaims unused space.
func (d csiDriver) hasAddons() bool {
	return d.isBlock() && d.serves[platform.AddonsNode]
}

func (d csiDriver) addonsContainer() *container {
	return newContainer("csi-addons", d.images().Addons).
		WithArgs(
			"--node-id=$(NODE_ID)",
			"--csi-addons-address="+addonsSocket,
			"--controller-port=9070",
			"--pod=$(POD_NAME)",
			"--namespace=$(POD_NAMESPACE)",
			"--pod-uid=$(POD_UID)",
		).
		WithEnv(
			podFieldVariable("NODE_ID", "spec.nodeName"),
			podFieldVariable("POD_NAME", "metadata.name"),
			podFieldVariable("POD_NAMESPACE", "metadata.namespace"),
			podFieldVariable("POD_UID", "metadata.uid"),
		)
}
