package driverset

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

const (
	provisionerReplicas = 2
	provisionerSocket   = "unix:///csi/csi-provisioner.sock"
)

// provisioner renders the Deployment that creates, attaches, expands and snapshots volumes.
func (d csiDriver) provisioner() runtime.ApplyConfiguration {
	name := d.provisionerName()

	onDifferentNodes := corev1ac.TopologySpreadConstraint().
		WithMaxSkew(1).
		WithTopologyKey(corev1.LabelHostname).
		WithWhenUnsatisfiable(corev1.ScheduleAnyway).
		WithLabelSelector(appSelector(name))

	pod := corev1ac.PodSpec().
		WithServiceAccountName(d.provisionerAccount()).
		WithPriorityClassName("system-cluster-critical").
		WithTopologySpreadConstraints(onDifferentNodes).
		WithVolumes(memoryVolume(socketVolume)).
		WithContainers(d.provisionerSidecars()...)

	plugin := d.pluginContainer(provisionerSocket).WithArgs("--controllerserver=true")
	d.mountPluginVolumes(pod, plugin)
	pod.WithContainers(plugin)

	if d.hasAddons() {
		pod.WithContainers(d.addonsContainer())
	}

	settings := withMeshAnnotations(d.set.Spec.Provisioners)

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(provisionerReplicas).
		WithSelector(appSelector(name)).
		WithTemplate(newPodTemplate(name, pod, settings, defaultResources(defaultMemory)))

	return appsv1ac.Deployment(name, d.set.Namespace).WithSpec(spec)
}

// provisionerSidecars returns Kubernetes' own CSI sidecars, which watch the API and call the plugin.
func (d csiDriver) provisionerSidecars() []*container {
	images := d.images()

	provisioner := newSidecar("csi-provisioner", images.Provisioner).WithArgs(
		"--default-fstype=ext4",
		"--retry-interval-start=500ms",
		"--extra-create-metadata=true",
		// The RBD driver advertises topology, but its nodes report none. With this gate, no volume could be placed.
		"--feature-gates=Topology=false",
	)
	attacher := newSidecar("csi-attacher", images.Attacher)
	resizer := newSidecar("csi-resizer", images.Resizer).WithArgs("--handle-volume-inuse-error=false")

	sidecars := []*container{provisioner, attacher, resizer}

	if d.serves[platform.SnapshotContent] {
		snapshotter := newSidecar("csi-snapshotter", images.Snapshotter).WithArgs("--extra-create-metadata=true")
		sidecars = append(sidecars, snapshotter)
	}

	return sidecars
}

func newSidecar(name, image string) *container {
	return newContainer(name, image).WithArgs(
		"--csi-address="+provisionerSocket,
		"--timeout=150s",
		"--leader-election=true",
	)
}
