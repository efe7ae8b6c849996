package provider_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/container-storage-interface/spec/lib/go/csi"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// volume is a PVC in the tenant's namespace, and what the provisioner has made for it.
type volume struct {
	claim *corev1.PersistentVolumeClaim
	*corev1.PersistentVolume
}

func (v volume) handle() string { return v.Spec.CSI.VolumeHandle }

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

// provision creates a PVC of 64Mi, with any further YAML merged into it, and binds it to its new volume.
func (d driver) provision(name string, texts ...string) volume {
	d.t.Helper()

	manifest := fmt.Sprintf(`
metadata: {namespace: %s, name: %s, annotations: {volume.kubernetes.io/storage-provisioner: %s}}
spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 64Mi}}}`,
		d.tenant.Namespace, name, d.class.Provisioner, d.class.Name)

	claim := testkit.FromYAML[corev1.PersistentVolumeClaim](append([]string{manifest}, texts...)...)
	d.Expect(d.api.Create(d.ctx, claim)).To(Succeed())

	made := &corev1.PersistentVolume{}
	d.Eventually(d.api.Get).WithArguments(d.ctx, client.ObjectKey{Name: "pvc-" + string(claim.UID)}, made).Should(Succeed())

	made.Status.Phase = corev1.VolumeBound
	d.Expect(d.api.Status().Update(d.ctx, made)).To(Succeed())

	claim.Spec.VolumeName = made.Name
	d.Expect(d.api.Update(d.ctx, claim)).To(Succeed())
	claim.Status.Phase = corev1.ClaimBound
	d.Expect(d.api.Status().Update(d.ctx, claim)).To(Succeed())

	return volume{claim: claim, PersistentVolume: made}
}

// release deletes a PVC, and waits until the provisioner has deleted its volume.
func (d driver) release(v volume) {
	d.t.Helper()
	const protection = "kubernetes.io/pv-protection"

	d.Eventually(func(g Gomega) {
		g.Expect(d.api.Get(d.ctx, client.ObjectKeyFromObject(v.PersistentVolume), v.PersistentVolume)).To(Succeed())
		v.Finalizers = slices.DeleteFunc(v.Finalizers, func(name string) bool { return name == protection })
		g.Expect(d.api.Update(d.ctx, v.PersistentVolume)).To(Succeed())

		v.Status.Phase = corev1.VolumeReleased
		g.Expect(d.api.Status().Update(d.ctx, v.PersistentVolume)).To(Succeed())
	}).Should(Succeed())

	d.Expect(d.api.Delete(d.ctx, v.claim)).To(Succeed())

	d.Eventually(d.api.Get).
		WithArguments(d.ctx, client.ObjectKey{Name: v.Name}, &corev1.PersistentVolume{}).
		Should(MatchError(ContainSubstring("not found")))
}

func (d driver) expand(v volume, bytes int64) {
	d.t.Helper()

	d.Expect(d.controller.ControllerExpandVolume(d.ctx, &csi.ControllerExpandVolumeRequest{
		VolumeId:         v.handle(),
		CapacityRange:    &csi.CapacityRange{RequiredBytes: bytes},
		VolumeCapability: v.capability(),
		Secrets:          d.secret("controller-expand"),
	})).To(HaveField("CapacityBytes", bytes))
}

// snapshot is a VolumeSnapshot.
type snapshot struct {
	name, handle string
	objects      []*unstructured.Unstructured
}

// source is the YAML with which a PVC restores it.
func (s snapshot) source() string {
	return "spec: {dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: " + s.name + "}}"
}

func (d driver) snapshot(name string, of volume) snapshot {
	d.t.Helper()

	response, err := d.controller.CreateSnapshot(d.ctx, &csi.CreateSnapshotRequest{
		Name:           name,
		SourceVolumeId: of.handle(),
		Parameters:     map[string]string{"clusterID": d.class.Parameters["clusterID"]},
		Secrets:        d.secret("provisioner"),
	})

	d.Expect(err).NotTo(HaveOccurred())
	handle := response.GetSnapshot().GetSnapshotId()

	request := d.createWithStatus(fmt.Sprintf(`
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {namespace: %s, name: %s}
status: {readyToUse: true, boundVolumeSnapshotContentName: %[2]s, restoreSize: 64Mi}`, d.tenant.Namespace, name))

	content := d.createWithStatus(fmt.Sprintf(`
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata: {name: %s}
spec: {driver: %s, volumeSnapshotRef: {namespace: %s, name: %[1]s, uid: %[4]s}}
status: {readyToUse: true, snapshotHandle: %s}`, name, d.class.Provisioner, d.tenant.Namespace, request.GetUID(), handle))

	return snapshot{name: name, handle: handle, objects: []*unstructured.Unstructured{request, content}}
}

func (d driver) createWithStatus(manifest string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	d.Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())

	status := object.Object["status"]
	d.Expect(d.api.Create(d.ctx, object)).To(Succeed())
	object.Object["status"] = status
	d.Expect(d.api.Status().Update(d.ctx, object)).To(Succeed())

	return object
}

func (d driver) deleteSnapshot(s snapshot) {
	d.t.Helper()

	request := &csi.DeleteSnapshotRequest{SnapshotId: s.handle, Secrets: d.secret("provisioner")}
	d.Expect(d.controller.DeleteSnapshot(d.ctx, request)).Error().NotTo(HaveOccurred())
	d.forget(s.objects[0], s.objects[1])
}

// forget removes objects from Kubernetes, and leaves what they stand for in Ceph.
func (d driver) forget(objects ...client.Object) {
	for _, object := range objects {
		d.Eventually(func() error {
			if err := d.api.Get(d.ctx, client.ObjectKeyFromObject(object), object); err != nil {
				return err
			}

			// The provisioner puts its finalizer back on a volume whose policy is Delete.
			if retained, isVolume := object.(*corev1.PersistentVolume); isVolume {
				retained.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
			}

			object.SetFinalizers(nil)

			return errors.Join(d.api.Update(d.ctx, object), d.api.Delete(d.ctx, object))
		}).Should(MatchError(ContainSubstring("not found")))
	}
}

// attach does nothing, like csi-attacher, for a driver that does not advertise it.
func (d driver) attach(v volume) (detach func()) {
	d.t.Helper()

	advertised, err := d.controller.ControllerGetCapabilities(d.ctx, &csi.ControllerGetCapabilitiesRequest{})
	d.Expect(err).NotTo(HaveOccurred())

	publishes := slices.ContainsFunc(advertised.GetCapabilities(), func(c *csi.ControllerServiceCapability) bool {
		return c.GetRpc().GetType() == csi.ControllerServiceCapability_RPC_PUBLISH_UNPUBLISH_VOLUME
	})
	if !publishes {
		return func() {}
	}

	// The driver's config names this Secret too, for the calls that a class has none for.
	secret := d.secret("provisioner")
	d.Expect(d.controller.ControllerPublishVolume(d.ctx, &csi.ControllerPublishVolumeRequest{
		VolumeId:         v.handle(),
		NodeId:           nodeName,
		VolumeCapability: v.capability(),
		VolumeContext:    v.Spec.CSI.VolumeAttributes,
		Secrets:          secret,
	})).Error().NotTo(HaveOccurred())

	return func() {
		request := &csi.ControllerUnpublishVolumeRequest{VolumeId: v.handle(), NodeId: nodeName, Secrets: secret}
		d.Expect(d.controller.ControllerUnpublishVolume(d.ctx, request)).Error().NotTo(HaveOccurred())
	}
}

// inVolume attaches and mounts a file volume, runs a script in it, and undoes both.
func (d driver) inVolume(node plugin, v volume, script string) (string, error) {
	d.t.Helper()
	detach := d.attach(v)

	dir, err := node.shell("mktemp -d")
	d.Expect(err).NotTo(HaveOccurred())

	kubelet := csi.NewNodeClient(node)
	d.Expect(kubelet.NodeStageVolume(d.ctx, &csi.NodeStageVolumeRequest{
		VolumeId:          v.handle(),
		StagingTargetPath: dir,
		VolumeCapability:  v.capability(),
		VolumeContext:     v.Spec.CSI.VolumeAttributes,
		Secrets:           d.secret("node-stage"),
	})).Error().NotTo(HaveOccurred())

	output, scriptErr := node.shell(`cd "$1" && `+script, dir)

	unstage := &csi.NodeUnstageVolumeRequest{VolumeId: v.handle(), StagingTargetPath: dir}
	d.Expect(kubelet.NodeUnstageVolume(d.ctx, unstage)).Error().NotTo(HaveOccurred())
	d.Expect(node.shell(`rmdir "$1"`, dir)).Error().NotTo(HaveOccurred())
	detach()

	return output, scriptErr
}
