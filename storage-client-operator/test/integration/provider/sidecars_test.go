package provider_test

import (
	"fmt"
	"slices"

	"github.com/container-storage-interface/spec/lib/go/csi"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// volume is a PersistentVolume that the provisioner has created, with its PVC.
type volume struct {
	*corev1.PersistentVolume
	claim *corev1.PersistentVolumeClaim
}

func (v volume) handle() string {
	return v.Spec.CSI.VolumeHandle
}

func (v volume) attribute(name string) string {
	return v.Spec.CSI.VolumeAttributes[name]
}

// asDataSource returns the YAML with which a PVC clones the volume.
func (v volume) asDataSource() string {
	return "spec: {dataSource: {kind: PersistentVolumeClaim, name: " + v.claim.Name + "}}"
}

func (v volume) capability() *csi.VolumeCapability {
	mode := csi.VolumeCapability_AccessMode_SINGLE_NODE_WRITER
	if v.Spec.AccessModes[0] == corev1.ReadOnlyMany {
		mode = csi.VolumeCapability_AccessMode_MULTI_NODE_READER_ONLY
	}

	return &csi.VolumeCapability{
		AccessMode: &csi.VolumeCapability_AccessMode{Mode: mode},
		AccessType: &csi.VolumeCapability_Mount{Mount: &csi.VolumeCapability_MountVolume{}},
	}
}

// provision creates a PVC of 64Mi with the overlays merged into it, and binds it to its new volume.
func (d driver) provision(name string, overlays ...string) volume {
	d.t.Helper()

	const manifest = `
metadata:
  namespace: %s
  name: %s
  annotations: {volume.kubernetes.io/storage-provisioner: %s}
spec:
  storageClassName: %s
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 64Mi}}`

	base := fmt.Sprintf(manifest, d.clientRelease.Namespace, name, d.class.Provisioner, d.class.Name)
	claim := testkit.FromYAML[corev1.PersistentVolumeClaim](append([]string{base}, overlays...)...)
	d.create(claim)

	created := &corev1.PersistentVolume{}
	key := client.ObjectKey{Name: "pvc-" + string(claim.UID)}
	d.Eventually(d.api.Get).WithArguments(d.ctx, key, created).Should(Succeed())

	created.Status.Phase = corev1.VolumeBound
	d.Expect(d.api.Status().Update(d.ctx, created)).To(Succeed())

	claim.Spec.VolumeName = created.Name
	d.Expect(d.api.Update(d.ctx, claim)).To(Succeed())

	claim.Status.Phase = corev1.ClaimBound
	d.Expect(d.api.Status().Update(d.ctx, claim)).To(Succeed())

	return volume{PersistentVolume: created, claim: claim}
}

// deleteVolume deletes a PVC, and waits until the provisioner has deleted its volume.
func (d driver) deleteVolume(target volume) {
	d.t.Helper()

	persistent := target.PersistentVolume

	// No controller manager runs here, so the test does its part.
	d.Eventually(func(g Gomega) {
		g.Expect(d.api.Get(d.ctx, client.ObjectKeyFromObject(persistent), persistent)).To(Succeed())

		controllerutil.RemoveFinalizer(persistent, "kubernetes.io/pv-protection")
		g.Expect(d.api.Update(d.ctx, persistent)).To(Succeed())

		persistent.Status.Phase = corev1.VolumeReleased
		g.Expect(d.api.Status().Update(d.ctx, persistent)).To(Succeed())
	}).Should(Succeed())

	d.Expect(d.api.Delete(d.ctx, target.claim)).To(Succeed())
	d.awaitDeleted(persistent.DeepCopy())
}

func (d driver) expand(target volume, size int64) {
	d.t.Helper()

	request := &csi.ControllerExpandVolumeRequest{
		VolumeId:         target.handle(),
		CapacityRange:    &csi.CapacityRange{RequiredBytes: size},
		VolumeCapability: target.capability(),
		Secrets:          d.secret("controller-expand"),
	}

	d.Expect(d.controller.ControllerExpandVolume(d.ctx, request)).To(HaveField("CapacityBytes", size))
}

// snapshot is a VolumeSnapshot with its VolumeSnapshotContent.
type snapshot struct {
	name    string
	handle  string
	object  *unstructured.Unstructured
	content *unstructured.Unstructured
}

// asDataSource returns the YAML with which a PVC restores the snapshot.
func (s snapshot) asDataSource() string {
	return "spec: {dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: " + s.name + "}}"
}

// takeSnapshot acts as csi-snapshotter and the snapshot controller.
func (d driver) takeSnapshot(name string, original volume) snapshot {
	d.t.Helper()

	const (
		snapshotManifest = `
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {namespace: %s, name: %s}
status: {readyToUse: true, boundVolumeSnapshotContentName: %s, restoreSize: 64Mi}`

		contentManifest = `
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata: {name: %s}
spec:
  driver: %s
  volumeSnapshotRef: {namespace: %s, name: %s, uid: %s}
status: {readyToUse: true, snapshotHandle: %s}`
	)

	response, err := d.controller.CreateSnapshot(d.ctx, &csi.CreateSnapshotRequest{
		Name:           name,
		SourceVolumeId: original.handle(),
		Parameters:     map[string]string{"clusterID": d.class.Parameters["clusterID"]},
		Secrets:        d.secret("provisioner"),
	})
	d.Expect(err).NotTo(HaveOccurred())

	namespace := d.clientRelease.Namespace

	taken := snapshot{name: name, handle: response.GetSnapshot().GetSnapshotId()}
	taken.object = d.createWithStatus(fmt.Sprintf(snapshotManifest, namespace, name, name))
	taken.content = d.createWithStatus(
		fmt.Sprintf(contentManifest, name, d.class.Provisioner, namespace, name, taken.object.GetUID(), taken.handle))

	return taken
}

func (d driver) createWithStatus(manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	d.Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())

	// Creating an object drops its status.
	givenStatus := object.Object["status"]
	d.create(object)

	object.Object["status"] = givenStatus
	d.Expect(d.api.Status().Update(d.ctx, object)).To(Succeed())

	return object
}

func (d driver) deleteSnapshot(target snapshot) {
	d.t.Helper()

	request := &csi.DeleteSnapshotRequest{SnapshotId: target.handle, Secrets: d.secret("provisioner")}
	d.Expect(d.controller.DeleteSnapshot(d.ctx, request)).Error().NotTo(HaveOccurred())

	d.deleteOnlyInKubernetes(target.object, target.content)
}

// deleteOnlyInKubernetes removes objects, and leaves the data that they stand for in Ceph.
func (d driver) deleteOnlyInKubernetes(objects ...client.Object) {
	for _, object := range objects {
		d.Eventually(func() error { return d.forceDelete(object) }).Should(notFound())
	}
}

func (d driver) forceDelete(object client.Object) error {
	if err := d.api.Get(d.ctx, client.ObjectKeyFromObject(object), object); err != nil {
		return err
	}

	// The provisioner would put its finalizer back on a volume whose policy is Delete.
	if persistent, isVolume := object.(*corev1.PersistentVolume); isVolume {
		persistent.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
	}

	object.SetFinalizers(nil)

	if err := d.api.Update(d.ctx, object); err != nil {
		return err
	}

	return d.api.Delete(d.ctx, object)
}

// attach acts as csi-attacher. Like that, it does nothing for a driver that does not advertise attaching.
func (d driver) attach(target volume) (detach func()) {
	d.t.Helper()

	if !d.advertisesAttaching() {
		return func() {}
	}

	// The drivers' config names this Secret too, for the calls for which a class has none.
	secret := d.secret("provisioner")

	publish := &csi.ControllerPublishVolumeRequest{
		VolumeId:         target.handle(),
		NodeId:           nodeName,
		VolumeCapability: target.capability(),
		VolumeContext:    target.Spec.CSI.VolumeAttributes,
		Secrets:          secret,
	}
	d.Expect(d.controller.ControllerPublishVolume(d.ctx, publish)).Error().NotTo(HaveOccurred())

	return func() {
		unpublish := &csi.ControllerUnpublishVolumeRequest{VolumeId: target.handle(), NodeId: nodeName, Secrets: secret}
		d.Expect(d.controller.ControllerUnpublishVolume(d.ctx, unpublish)).Error().NotTo(HaveOccurred())
	}
}

func (d driver) advertisesAttaching() bool {
	advertised, err := d.controller.ControllerGetCapabilities(d.ctx, &csi.ControllerGetCapabilitiesRequest{})
	d.Expect(err).NotTo(HaveOccurred())

	return slices.ContainsFunc(advertised.GetCapabilities(), func(capability *csi.ControllerServiceCapability) bool {
		return capability.GetRpc().GetType() == csi.ControllerServiceCapability_RPC_PUBLISH_UNPUBLISH_VOLUME
	})
}

// runInVolume attaches and mounts a file volume, runs a script in it, and then unmounts and detaches it.
func (d driver) runInVolume(node plugin, target volume, script string) (string, error) {
	d.t.Helper()

	detach := d.attach(target)
	nodeService := csi.NewNodeClient(node)

	mountPoint, err := node.shell("mktemp -d")
	d.Expect(err).NotTo(HaveOccurred())

	stage := &csi.NodeStageVolumeRequest{
		VolumeId:          target.handle(),
		StagingTargetPath: mountPoint,
		VolumeCapability:  target.capability(),
		VolumeContext:     target.Spec.CSI.VolumeAttributes,
		Secrets:           d.secret("node-stage"),
	}
	d.Expect(nodeService.NodeStageVolume(d.ctx, stage)).Error().NotTo(HaveOccurred())

	output, scriptErr := node.shell(`cd "$1" && `+script, mountPoint)

	unstage := &csi.NodeUnstageVolumeRequest{VolumeId: target.handle(), StagingTargetPath: mountPoint}
	d.Expect(nodeService.NodeUnstageVolume(d.ctx, unstage)).Error().NotTo(HaveOccurred())
	d.mustSucceed(node.shell(`rmdir "$1"`, mountPoint))
	detach()

	return output, scriptErr
}
