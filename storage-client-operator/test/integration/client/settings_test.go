package client_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

const withBrokenProvisioner = "images: {provisioner: '" + brokenImage + "'}"

func TestAClaimIsReadyOnlyWhileItsDriverRuns(t *testing.T) {
	w := newConnectedWorld(t)

	w.configureDrivers(withBrokenProvisioner)
	w.Expect(w.claimReady(blockClaim)).To(HavePrefix("False DriverNotReady: Deployment csi-rbdplugin-provisioner"))

	w.configureDrivers("images: {registrar: '" + brokenImage + "'}")
	w.Expect(w.claimReady(fileClaim)).To(HavePrefix("False DriverNotReady: DaemonSet csi-cephfsplugin "))

	w.configureDrivers("")
	w.Expect(w.claimReady(blockClaim)).To(HavePrefix("True"))
	w.Expect(w.claimReady(fileClaim)).To(HavePrefix("True"))
}

func TestAClaimSaysWhyItsDriverIsStalled(t *testing.T) {
	w := newConnectedWorld(t)

	w.configureDrivers(withBrokenProvisioner)
	w.Expect(w.blockClaimStalled()).To(HavePrefix("False"))

	w.Wait(time.Hour)
	w.Must(w.Settle())
	w.Expect(w.blockClaimStalled()).To(HavePrefix("True DriverNotReady"))
	w.Expect(w.blockClaimStalled()).To(ContainSubstring("is stalled: waiting for the pods of Deployment"))

	w.configureDrivers("")
	w.Expect(w.claimReady(blockClaim)).To(HavePrefix("True"))
}

func TestADisabledDriverStaysForItsVolumes(t *testing.T) {
	const withoutRBD = "rbd: {disabled: true}"

	w := newConnectedWorld(t)
	removeVolume := w.addBlockVolume(t)

	w.Expect(w.configureDrivers(withoutRBD)).To(And(HavePrefix("True DriverInUse"), ContainSubstring("pv-1")))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeTrue())

	removeVolume()
	w.Expect(w.configureDrivers(withoutRBD)).To(HavePrefix("False"))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeFalse())
	w.Expect(w.Read("csi-rbdplugin-provisioner", &appsv1.Deployment{})).To(BeFalse())
	w.Expect(w.Read(csi.RBDDriver, &storagev1.CSIDriver{})).To(BeFalse())

	w.Expect(w.claimReady(blockClaim)).To(HavePrefix("False DriverDisabled: rbd.disabled is set"))
	w.Expect(w.claim(blockClaim).Status.Phase).To(BeEquivalentTo("Failed"))
	w.Expect(w.claimReady(fileClaim)).To(HavePrefix("True"))
}

func TestNoNodePluginIsRestartedUnderFUSEMounts(t *testing.T) {
	const fuseVolume = `
metadata: {name: pv-1}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Gi}
  csi: {driver: ` + csi.CephFSDriver + `, volumeHandle: one, volumeAttributes: {mounter: fuse}}`

	w := newConnectedWorld(t)
	podBefore := w.podSpec("csi-cephfsplugin")

	updateStrategy := func() appsv1.DaemonSetUpdateStrategyType {
		nodePlugin := &appsv1.DaemonSet{}
		w.Read("csi-cephfsplugin", nodePlugin)

		return nodePlugin.Spec.UpdateStrategy.Type
	}

	w.Expect(w.configureDrivers("cephfs: {mounter: nfs}")).To(ContainSubstring("spec.cephfs.mounter"))

	w.configureDrivers("cephfs: {mounter: fuse}")
	w.Expect(w.class(fileClaim).Parameters).To(HaveKeyWithValue("mounter", "fuse"))
	w.Expect(w.class(blockClaim).Parameters).NotTo(HaveKey("mounter"))
	w.Expect(w.podSpec("csi-cephfsplugin")).To(Equal(podBefore))
	w.Expect(updateStrategy()).To(Equal(appsv1.OnDeleteDaemonSetStrategyType))

	t.Log("a volume keeps its mounter after the setting has been removed")
	removeVolume := w.addTemporary(t, testkit.FromYAML[corev1.PersistentVolume](fuseVolume))

	w.configureDrivers("")
	w.Expect(w.class(fileClaim).Parameters).NotTo(HaveKey("mounter"))
	w.Expect(updateStrategy()).To(Equal(appsv1.OnDeleteDaemonSetStrategyType))

	removeVolume()
	w.configureDrivers("")
	w.Expect(updateStrategy()).To(Equal(appsv1.RollingUpdateDaemonSetStrategyType))
}

func TestOnlyTheBlockDriverFences(t *testing.T) {
	w := newConnectedWorld(t)

	w.configureDrivers("fenceLostNodes: true")

	fencing := ContainElement(HaveField("Args", ContainElement("--enable-fencing=true")))
	w.Expect(w.podSpec("csi-rbdplugin-provisioner").Containers).To(fencing)
	w.Expect(w.podSpec("csi-rbdplugin").Containers).To(fencing)
	w.Expect(w.podSpec("csi-cephfsplugin-provisioner").Containers).NotTo(fencing)
}

func TestTheDriversLearnWhichPodMountsAVolume(t *testing.T) {
	w := newConnectedWorld(t)

	for _, name := range []string{csi.RBDDriver, csi.CephFSDriver} {
		registration := &storagev1.CSIDriver{}
		w.Read(name, registration)

		w.Expect(registration.Spec.PodInfoOnMount).To(HaveValue(BeTrue()), name)
	}
}

func TestTheBlockNodePluginReadsOnlyTheSecretsThatItNeeds(t *testing.T) {
	const kmsConfig = `{"mine": {"encryptionKMSType": "metadata", "secretName": "passphrase", "secretNamespace": %q}}`

	w := newConnectedWorld(t)

	w.Put(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "ceph-csi-kms-config"},
		Data:       map[string]string{"config.json": fmt.Sprintf(kmsConfig, w.Namespace)},
	})
	w.expectReady()

	account := w.podSpec("csi-rbdplugin").ServiceAccountName
	secretOfClass := func(class, purpose string) string {
		return w.class(class).Parameters["csi.storage.k8s.io/"+purpose+"-secret-name"]
	}

	// The API server authorizes from a cache, so a new rule takes a moment.
	for _, needed := range []string{"passphrase", secretOfClass(blockClaim, "node-stage")} {
		w.Eventually(w.mayReadSecret, "20s").WithArguments(account, w.Namespace, needed).Should(BeTrue(), needed)
	}

	others := []string{
		identity.SecretKey("", "a").Name,
		secretOfClass(blockClaim, "provisioner"),
		secretOfClass(fileClaim, "node-stage"),
	}
	for _, other := range others {
		w.Expect(w.mayReadSecret(account, w.Namespace, other)).To(BeFalse(), other)
	}

	w.Expect(w.mayReadSecret(account, "default", "passphrase")).To(BeFalse())
}
