package driverset

import (
	"cmp"
	"path"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	storagev1ac "k8s.io/client-go/applyconfigurations/storage/v1"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

var defaultImages = storage.DriverImages{
	Plugin:      "quay.io/cephcsi/cephcsi:v3.17.0",
	Provisioner: "registry.k8s.io/sig-storage/csi-provisioner:v6.2.0",
	Attacher:    "registry.k8s.io/sig-storage/csi-attacher:v4.12.0",
	Resizer:     "registry.k8s.io/sig-storage/csi-resizer:v2.1.0",
	Snapshotter: "registry.k8s.io/sig-storage/csi-snapshotter:v8.5.0",
	Registrar:   "registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.17.0",
	Addons:      "quay.io/csiaddons/k8s-sidecar:v0.14.0",
}

// driver is one of the two, under the DriverSet's settings.
type driver struct {
	State
	// kind is ceph-csi's word for it.
	kind, name string
	disabled   bool
}

func (s State) blockDriver() driver {
	return driver{State: s, kind: "rbd", name: csi.RBDDriver, disabled: s.set.Spec.RBD.Disabled}
}

func (s State) fileDriver() driver {
	return driver{State: s, kind: "cephfs", name: csi.CephFSDriver, disabled: s.set.Spec.CephFS.Disabled}
}

func (s State) drivers() []driver { return []driver{s.blockDriver(), s.fileDriver()} }

func (d driver) isDeployed() bool { return !d.disabled && !d.set.Spec.External }

func (d driver) nodePluginName() string { return "csi-" + d.kind + "plugin" }

func (d driver) provisionerName() string { return d.nodePluginName() + "-provisioner" }

func (d driver) isBlock() bool { return d.kind == "rbd" }

// account names a ServiceAccount that the chart ships, for the part "provisioner" or "plugin".
func (d driver) account(part string) string {
	return "ocs-client-operator-csi-" + d.kind + "-" + part + "-sa"
}

func renderDrivers(s State) (rendered []runtime.ApplyConfiguration, _ error) {
	for _, d := range s.drivers() {
		if !d.isDeployed() {
			continue
		}

		// The driver needs the pod's details to restrict a volume to one service account.
		registration := storagev1ac.CSIDriverSpec().
			WithAttachRequired(true).
			WithPodInfoOnMount(true).
			WithFSGroupPolicy(storagev1.FileFSGroupPolicy)

		rendered = append(rendered, storagev1ac.CSIDriver(d.name).WithSpec(registration), d.provisioner(), d.nodePlugin())
	}

	return rendered, nil
}

func selector(name string) *metav1ac.LabelSelectorApplyConfiguration {
	return metav1ac.LabelSelector().WithMatchLabels(map[string]string{"app": name})
}

var provisionerArgs = []string{
	"--default-fstype=ext4",
	"--retry-interval-start=500ms",
	"--extra-create-metadata=true",
	// The RBD driver advertises topology, but its nodes report none, so no volume would find a place.
	"--feature-gates=Topology=false",
}

func (d driver) provisioner() runtime.ApplyConfiguration {
	const socket = "unix:///csi/csi-provisioner.sock"
	name := d.provisionerName()
	images := d.set.Spec.Images
	sidecar := func(name, image string, args ...string) *container {
		return newContainer(name, image).WithArgs("--csi-address="+socket, "--timeout=150s", "--leader-election=true").WithArgs(args...)
	}
	pod := corev1ac.PodSpec().WithServiceAccountName(d.account("provisioner")).WithPriorityClassName("system-cluster-critical").
		WithVolumes(inMemory(socketVolume)).
		WithTopologySpreadConstraints(corev1ac.TopologySpreadConstraint().WithMaxSkew(1).WithTopologyKey(corev1.LabelHostname).WithWhenUnsatisfiable(corev1.ScheduleAnyway).WithLabelSelector(selector(name))).
		WithContainers(
			sidecar("csi-provisioner", cmp.Or(images.Provisioner, defaultImages.Provisioner), provisionerArgs...),
			sidecar("csi-attacher", cmp.Or(images.Attacher, defaultImages.Attacher)),
			sidecar("csi-resizer", cmp.Or(images.Resizer, defaultImages.Resizer), "--handle-volume-inuse-error=false"))

	if d.serves[platform.SnapshotContent] {
		pod.WithContainers(sidecar("csi-snapshotter", cmp.Or(images.Snapshotter, defaultImages.Snapshotter), "--extra-create-metadata=true"))
	}

	pod.WithContainers(d.plugin(pod, socket).WithArgs("--controllerserver=true"))

	if d.hasAddons() {
		pod.WithContainers(d.addons())
	}

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(2).
		WithSelector(selector(name)).
		WithTemplate(template(name, pod, behindMesh(d.set.Spec.Provisioners), requesting(defaultMemory)))

	return appsv1ac.Deployment(name, d.set.Namespace).WithSpec(spec)
}

func (d driver) nodePlugin() runtime.ApplyConfiguration {
	name := d.nodePluginName()
	kubelet := path.Clean(cmp.Or(d.set.Spec.KubeletDir, "/var/lib/kubelet"))
	privileged := corev1ac.SecurityContext().WithPrivileged(true)
	pod := corev1ac.PodSpec().WithServiceAccountName(d.account("plugin")).WithPriorityClassName("system-node-critical").
		WithHostNetwork(true).WithDNSPolicy(corev1.DNSClusterFirstWithHostNet).
		WithVolumes(onHost(socketVolume, path.Join(kubelet, "plugins", d.name), corev1.HostPathDirectoryOrCreate), onHost("registration", kubelet+"/plugins_registry", corev1.HostPathDirectory))
	plugin := d.plugin(pod, "unix:///csi/csi.sock").WithArgs("--nodeserver=true").WithSecurityContext(privileged)
	for _, dir := range []string{"/dev", "/sys", "/lib/modules", "/run/mount", kubelet + "/plugins", kubelet + "/pods"} {
		volume := "host-" + path.Base(dir)
		at := corev1ac.VolumeMount().WithName(volume).WithMountPath(dir).WithReadOnly(dir == "/lib/modules")
		if strings.HasPrefix(dir, kubelet+"/") {
			at.WithMountPropagation(corev1.MountPropagationBidirectional)
		}

		pod.WithVolumes(onHost(volume, dir, corev1.HostPathUnset))
		plugin.WithVolumeMounts(at)
	}

	if d.isBlock() {
		pod.WithHostPID(true)
		plugin.WithArgs("--stagingpath=" + kubelet + "/plugins/kubernetes.io/csi/")
	}

	// Where SELinux enforces, only a privileged container may use a privileged one's socket.
	pod.WithContainers(plugin, newContainer("csi-driver-registrar", cmp.Or(d.set.Spec.Images.Registrar, defaultImages.Registrar)).WithSecurityContext(privileged).
		WithArgs("--csi-address=/csi/csi.sock", "--kubelet-registration-path="+path.Join(kubelet, "plugins", d.name, "csi.sock")).
		WithVolumeMounts(corev1ac.VolumeMount().WithName("registration").WithMountPath("/registration")))

	if d.hasAddons() {
		pod.WithContainers(d.addons().WithArgs("--stagingpath=" + kubelet + "/plugins/kubernetes.io/csi/").WithSecurityContext(privileged))
	}

	// No mesh injects its proxy into a pod on the host's network.
	spec := appsv1ac.DaemonSetSpec().
		WithSelector(selector(name)).
		WithTemplate(template(name, pod, d.set.Spec.NodePlugins, d.nodePluginResources()))

	if !d.isBlock() && d.usesFUSE {
		// ceph-fuse runs in the plugin's container, so a restart would break every mount on the node.
		spec.WithUpdateStrategy(appsv1ac.DaemonSetUpdateStrategy().WithType(appsv1.OnDeleteDaemonSetStrategyType))
	}

	return appsv1ac.DaemonSet(name, d.set.Namespace).WithSpec(spec)
}
