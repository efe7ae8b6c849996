package client_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

// setDrivers is configure with only the key drivers.yaml.
func (w world) setDrivers(settings string) string {
	return w.configure(map[string]string{"drivers.yaml": settings})
}

func (w world) readiness(claim string) string {
	return testkit.Condition(w.claim(claim), component.ConditionReady)
}

func TestAClaimIsReadyOnlyWhileItsDriverRuns(t *testing.T) {
	w := connected(t)

	w.setDrivers("images: {provisioner: '" + brokenImage + "'}")
	w.Expect(w.readiness("a-ceph-rbd")).To(HavePrefix("False DriverNotReady: Deployment csi-rbdplugin-provisioner"))

	w.setDrivers("images: {registrar: '" + brokenImage + "'}")
	w.Expect(w.readiness("a-cephfs")).To(HavePrefix("False DriverNotReady: DaemonSet csi-cephfsplugin "))

	w.setDrivers("")
	w.Expect([]string{w.readiness("a-ceph-rbd"), w.readiness("a-cephfs")}).To(HaveEach(HavePrefix("True")))
}

func TestAClaimSaysWhyItsDriverIsStuck(t *testing.T) {
	w := connected(t)

	w.setDrivers("images: {provisioner: '" + brokenImage + "'}")
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).To(HavePrefix("False"))

	w.Wait(time.Hour)
	w.Must(w.Settle())
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).
		To(And(HavePrefix("True DriverNotReady"), ContainSubstring("is stalled: waiting for the pods of Deployment")))

	w.setDrivers("")
	w.Expect(w.readiness("a-ceph-rbd")).To(HavePrefix("True"))
}

func TestADriverThatIsSwitchedOffStaysForItsVolumes(t *testing.T) {
	w := connected(t)
	removeVolume := w.blockVolume(t)

	w.Expect(w.setDrivers("rbd: {disabled: true}")).To(And(HavePrefix("True DriverInUse"), ContainSubstring("pv-1")))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeTrue())

	removeVolume()
	w.Expect(w.setDrivers("rbd: {disabled: true}")).To(HavePrefix("False"))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeFalse())
	w.Expect(w.Read("csi-rbdplugin-provisioner", &appsv1.Deployment{})).To(BeFalse())
	w.Expect(w.Read(csi.RBDDriver, &storagev1.CSIDriver{})).To(BeFalse())

	w.Expect(w.readiness("a-ceph-rbd")).To(HavePrefix("False DriverDisabled: rbd.disabled is set"))
	w.Expect(w.claim("a-ceph-rbd").Status.Phase).To(BeEquivalentTo("Failed"))
	w.Expect(w.readiness("a-cephfs")).To(HavePrefix("True"))
}

func TestNoNodePluginIsRestartedUnderFUSEMounts(t *testing.T) {
	w := connected(t)
	strategy := func() appsv1.DaemonSetUpdateStrategyType {
		nodePlugin := &appsv1.DaemonSet{}
		w.Read("csi-cephfsplugin", nodePlugin)

		return nodePlugin.Spec.UpdateStrategy.Type
	}

	before := w.pods("csi-cephfsplugin")

	w.Expect(w.setDrivers("cephfs: {mounter: nfs}")).To(ContainSubstring("spec.cephfs.mounter"))

	w.setDrivers("cephfs: {mounter: fuse}")
	w.Expect(w.class("a-cephfs").Parameters).To(HaveKeyWithValue("mounter", "fuse"))
	w.Expect(w.class("a-ceph-rbd").Parameters).NotTo(HaveKey("mounter"))
	w.Expect(w.pods("csi-cephfsplugin")).To(Equal(before))
	w.Expect(strategy()).To(Equal(appsv1.OnDeleteDaemonSetStrategyType))

	t.Log("a volume keeps its mounter after the setting has gone")

	removeVolume := w.passing(t, testkit.FromYAML[corev1.PersistentVolume](`
metadata: {name: pv-1}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: `+csi.CephFSDriver+`, volumeHandle: one, volumeAttributes: {mounter: fuse}}`))

	w.setDrivers("")
	w.Expect(w.class("a-cephfs").Parameters).NotTo(HaveKey("mounter"))
	w.Expect(strategy()).To(Equal(appsv1.OnDeleteDaemonSetStrategyType))

	removeVolume()
	w.setDrivers("")
	w.Expect(strategy()).To(Equal(appsv1.RollingUpdateDaemonSetStrategyType))
}

func TestOnlyTheDriverWhoseKeysCanFenceIsToldTo(t *testing.T) {
	w := connected(t)
	w.setDrivers("fenceLostNodes: true")

	fences := ContainElement(HaveField("Args", ContainElement("--enable-fencing=true")))
	w.Expect(w.pods("csi-rbdplugin-provisioner").Containers).To(fences)
	w.Expect(w.pods("csi-rbdplugin").Containers).To(fences)
	w.Expect(w.pods("csi-cephfsplugin-provisioner").Containers).NotTo(fences)
}

func TestTheDriversAreToldWhichPodMountsAVolume(t *testing.T) {
	w := connected(t)

	for _, name := range []string{csi.RBDDriver, csi.CephFSDriver} {
		registration := &storagev1.CSIDriver{}
		w.Read(name, registration)
		w.Expect(registration.Spec.PodInfoOnMount).To(HaveValue(BeTrue()), name)
	}
}

func TestTheBlockNodePluginReadsOnlyTheSecretsThatItNeeds(t *testing.T) {
	w := connected(t)
	w.Put(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "ceph-csi-kms-config"},
		Data: map[string]string{"config.json": `{"mine": {
			"encryptionKMSType": "metadata", "secretName": "passphrase", "secretNamespace": "` + w.Namespace + `"}}`},
	})

	w.isReady()

	account := w.pods("csi-rbdplugin").ServiceAccountName
	secretOf := func(class, purpose string) string {
		return w.class(class).Parameters["csi.storage.k8s.io/"+purpose+"-secret-name"]
	}

	// The API server authorizes from a cache.
	for _, needed := range []string{"passphrase", secretOf("a-ceph-rbd", "node-stage")} {
		w.Eventually(w.mayRead, "20s").WithArguments(account, w.Namespace, needed).Should(BeTrue(), needed)
	}

	others := []string{identity.SecretKey("", "a").Name, secretOf("a-ceph-rbd", "provisioner"), secretOf("a-cephfs", "node-stage")}
	for _, other := range others {
		w.Expect(w.mayRead(account, w.Namespace, other)).To(BeFalse(), other)
	}

	w.Expect(w.mayRead(account, "default", "passphrase")).To(BeFalse())
}
