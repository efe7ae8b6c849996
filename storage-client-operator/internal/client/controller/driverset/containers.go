package driverset

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

type container = corev1ac.ContainerApplyConfiguration

const (
	socketVolume = "socket-dir"
	addonsSocket = "unix:///csi/csi-addons.sock"
	// kmsConfigMap is the user's, and need not exist.
	kmsConfigMap = "ceph-csi-kms-config"
)

func newContainer(name, image string) *container {
	return corev1ac.Container().WithName(name).WithImage(image).WithVolumeMounts(corev1ac.VolumeMount().WithName(socketVolume).WithMountPath("/csi")).
		WithSecurityContext(corev1ac.SecurityContext().WithAllowPrivilegeEscalation(false).WithCapabilities(corev1ac.Capabilities().WithDrop("ALL")))
}

func fromPod(name, field string) *corev1ac.EnvVarApplyConfiguration {
	return corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath(field)))
}

func inMemory(name string) *corev1ac.VolumeApplyConfiguration {
	return corev1ac.Volume().WithName(name).WithEmptyDir(corev1ac.EmptyDirVolumeSource().WithMedium(corev1.StorageMediumMemory))
}

func onHost(name, dir string, kind corev1.HostPathType) *corev1ac.VolumeApplyConfiguration {
	return corev1ac.Volume().WithName(name).WithHostPath(corev1ac.HostPathVolumeSource().WithPath(dir).WithType(kind))
}

func fromConfigMap(name string) *corev1ac.VolumeApplyConfiguration {
	return corev1ac.Volume().WithName(name).WithConfigMap(corev1ac.ConfigMapVolumeSource().WithName(name).WithOptional(name == kmsConfigMap))
}

// plugin is ceph-csi itself. It adds the volumes that it mounts to the pod.
func (d driver) plugin(pod *corev1ac.PodSpecApplyConfiguration, socket string) *container {
	plugin := newContainer("csi-"+d.kind+"plugin", cmp.Or(d.set.Spec.Images.Plugin, defaultImages.Plugin)).
		WithArgs("--type="+d.kind, "--drivername="+d.name, "--nodeid=$(NODE_ID)", "--endpoint="+socket, "--pidlimit=-1").
		WithEnv(fromPod("NODE_ID", "spec.nodeName"), fromPod("POD_IP", "status.podIP"), fromPod("POD_NAMESPACE", "metadata.namespace"))

	// It writes /etc/ceph, which in its image belongs to root.
	plugin.SecurityContext.Capabilities = nil
	mount := func(volume *corev1ac.VolumeApplyConfiguration, dir string) {
		pod.WithVolumes(volume)
		plugin.WithVolumeMounts(corev1ac.VolumeMount().WithName(*volume.Name).WithMountPath(dir))
	}

	mount(fromConfigMap(csi.ConfigMapName), "/etc/ceph-csi-config")
	mount(inMemory("keys"), "/tmp/csi/keys")

	if d.isBlock() {
		token := corev1ac.ServiceAccountTokenProjection().WithPath("oidc-token").WithAudience("ceph-csi-kms").WithExpirationSeconds(3600)
		mount(fromConfigMap(kmsConfigMap), "/etc/ceph-csi-encryption-kms-config")
		mount(corev1ac.Volume().WithName("oidc-token").WithProjected(corev1ac.ProjectedVolumeSource().WithSources(corev1ac.VolumeProjection().WithServiceAccountToken(token))), "/run/secrets/tokens")
		plugin.WithArgs("--csi-addons-endpoint=" + addonsSocket)
	}

	// File keys cannot blocklist, and the driver would never detach a volume whose node it cannot fence.
	if d.isBlock() && d.set.Spec.FenceLostNodes {
		plugin.WithArgs("--enable-fencing=true")
	}

	return plugin
}

func (d driver) hasAddons() bool { return d.isBlock() && d.serves[platform.AddonsNode] }

func (d driver) addons() *container {
	return newContainer("csi-addons", cmp.Or(d.set.Spec.Images.Addons, defaultImages.Addons)).
		WithArgs("--node-id=$(NODE_ID)", "--csi-addons-address="+addonsSocket, "--controller-port=9070", "--pod=$(POD_NAME)", "--namespace=$(POD_NAMESPACE)", "--pod-uid=$(POD_UID)").
		WithEnv(fromPod("NODE_ID", "spec.nodeName"), fromPod("POD_NAME", "metadata.name"), fromPod("POD_NAMESPACE", "metadata.namespace"), fromPod("POD_UID", "metadata.uid"))
}
