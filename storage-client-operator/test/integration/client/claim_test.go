package client_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

func TestAClaimBecomesClassesSecretsAndAnEntryWithRedHatsNames(t *testing.T) {
	const (
		clusterID = "9ab42367f332ec2f1bda1c1424b8499b"
		spec      = "{type: BLOCK, storageClient: a, encryptionMethod: vault, storageProfile: ssd}"
		kmsConfig = `{metadata: {name: ceph-csi-kms-config}, data: {config.json: '{"vault": {}}'}}`
	)

	w := newConnectedWorld(t, newClaim("vaulted", spec))
	w.Expect(w.claimReady("vaulted")).To(HavePrefix("False KMSUnknown: spec.encryptionMethod"))

	w.Put(testkit.FromYAML[corev1.ConfigMap](kmsConfig))
	w.expectReady()
	w.Expect(w.claim("vaulted").Status.Phase).To(Equal(ocs.ClaimReady))

	class := w.class("vaulted")
	w.Expect(class.Provisioner).To(Equal("openshift-storage.rbd.csi.ceph.com"))
	w.Expect(class.Parameters).To(And(
		HaveKeyWithValue("clusterID", clusterID),
		HaveKeyWithValue("pool", "ssd"),
		HaveKeyWithValue("encryptionKMSID", "vault"),
		HaveKeyWithValue("csi.storage.k8s.io/node-stage-secret-namespace", w.Namespace),
		Not(HaveKey("radosnamespace")),
	))

	snapshotClass := platform.SnapshotClass.New()
	w.Expect(w.Read("vaulted", snapshotClass)).To(BeTrue())
	w.Expect(foreignkind.Text(snapshotClass, "parameters", "clusterID")).To(Equal(clusterID))

	w.Expect(w.csiConfig()[clusterID]["rbd"]).To(HaveKeyWithValue("radosNamespace", HavePrefix("place-")))

	t.Log("a new key reaches the Secret")
	w.changeProvider(func(p *odfprovider.Provider) { p.Key = "AQsimulatedCephKeyTwo==" })
	w.expectReady()

	secret := &corev1.Secret{}
	w.Read(class.Parameters["csi.storage.k8s.io/node-stage-secret-name"], secret)
	w.Expect(secret.Data).To(HaveKeyWithValue("userKey", BeEquivalentTo("AQsimulatedCephKeyTwo==")))
}

func TestAnUpgradedProvidersMonitorsAreThoseThatGoWithItsMountOptions(t *testing.T) {
	w := newConnectedWorld(t)

	w.changeProvider(func(p *odfprovider.Provider) { p.Monitors = []string{"10.1.0.1:6789"} })
	w.expectReady()

	entry := w.csiEntry(fileClaim)
	w.Expect(entry["cephFS"]).To(HaveKeyWithValue("kernelMountOptions", "ms_mode=prefer-crc"))
	w.Expect(entry["monitors"]).To(ConsistOf("10.1.0.1:3300"))
}

func TestAParameterThatTheProviderDropsIsRemoved(t *testing.T) {
	w := newConnectedWorld(t)

	w.changeProvider(func(p *odfprovider.Provider) { p.ExtraParameters = map[string]string{"mounter": "fuse"} })
	w.expectReady()
	w.Expect(w.class(fileClaim).Parameters["mounter"]).To(Equal("fuse"))

	w.changeProvider(func(p *odfprovider.Provider) { p.ExtraParameters = nil })
	w.expectReady()
	w.Expect(w.class(fileClaim).Parameters["mounter"]).To(BeEmpty())
}

func TestAForeignClassIsNeverTouchedAndRedHatsIsTakenOver(t *testing.T) {
	foreign := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: blockClaim}, Provisioner: "other.test"}
	fromRedHat := &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: fileClaim, Annotations: map[string]string{ocs.ClaimAnnotation: fileClaim}},
		Provisioner: csi.CephFSDriver,
	}

	w := newConnectedWorld(t, foreign, fromRedHat)
	w.Expect(w.blockClaimStalled()).To(HavePrefix("True ForeignObject"))
	w.Expect(w.class(fileClaim).Parameters).To(HaveKey("fsName"))

	w.Merge(withEraseConsent)
	w.deleteAndSettle(w.Now())
	w.Expect(w.class(blockClaim).Provisioner).To(Equal("other.test"))
}

func TestAProviderCannotWriteOverOtherSecretsOrMakeItselfTheDefault(t *testing.T) {
	w := newConnectedWorld(t)
	secretName := w.claim(blockClaim).Status.Location.SecretName

	tamper := func(config *pb.Config) {
		class := config.Resources[0]
		class.Annotations = map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}

		config.Resources = append(config.Resources,
			pb.NewResource("Secret", "mine", map[string]string{"a": "theirs"}),
			pb.NewResource("StorageClass", "unknown", 1),
		)
	}

	w.changeProvider(func(p *odfprovider.Provider) { p.Tamper = tamper })
	w.deleteAndSettle(&corev1.Secret{ObjectMeta: w.objectMeta(secretName)})

	w.Expect(w.class(blockClaim).Annotations).NotTo(HaveKey(ContainSubstring("default")))
	w.Expect(w.Read("mine", &corev1.Secret{})).To(BeFalse())

	t.Log("somebody else's Secret with the name of the claim's is neither changed nor deleted")
	w.Put(newSecret(secretName, map[string]string{"a": "mine"}))
	w.Must(w.Settle())
	w.Expect(w.blockClaimStalled()).To(HavePrefix("True ForeignObject"))

	w.annotateClaim(blockClaim, ocs.EraseAnnotation)
	w.deleteAndSettle(w.claim(blockClaim))

	kept := &corev1.Secret{}
	w.Read(secretName, kept)
	w.Expect(kept.Data).To(Equal(map[string][]byte{"a": []byte("mine")}))
}

func TestDeletionWaitsForEveryVolumeAndSnapshotAndNamesThem(t *testing.T) {
	w := newConnectedWorld(t, newClaim("mine", "{type: block, storageClient: a}"))

	snapshot := platform.SnapshotContent.New()
	snapshot.SetName("snapshot-1")
	snapshot.Object["spec"] = foreignkind.Fields{
		"driver": csi.RBDDriver,
		"source": foreignkind.Fields{"snapshotHandle": "0001-0020-" + csi.ClusterID(blockClaim) + "-0000000000000002-x"},
	}

	removeVolume := w.addBlockVolume(t)
	removeSnapshot := w.addTemporary(t, snapshot)

	w.Merge(withEraseConsent)
	w.deleteAndSettle(w.Now())
	w.Expect(w.clientStalled()).To(ContainSubstring("these claims use the client: mine"))

	w.deleteAndSettle(w.claim("mine"))
	w.Expect(w.clientStalled()).To(ContainSubstring(
		"PersistentVolume pv-1 (shop/data), VolumeSnapshotContent snapshot-1"))

	removeVolume()
	w.Expect(w.clientStalled()).To(ContainSubstring("use it: VolumeSnapshotContent snapshot-1."))
	w.Expect(w.csiConfig()).To(HaveKey(csi.ClusterID(blockClaim)))
	w.Expect(w.consumer().Claims).To(HaveKey(blockClaim))

	removeSnapshot()
	w.Must(w.Settle())

	var secrets corev1.SecretList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(w.Namespace)))
	w.Expect(secrets.Items).To(BeEmpty())
	w.Expect(w.csiConfig()).To(BeEmpty())
	w.Expect(w.Model.first.Consumers).To(BeEmpty())
}

func TestAnEntryOutlivesAForceDeletedClaimWhileAVolumeNeedsIt(t *testing.T) {
	w := newConnectedWorld(t)
	removeVolume := w.addBlockVolume(t)

	claim := w.claim(blockClaim)
	claim.Finalizers = nil
	w.Put(claim)
	w.deleteAndSettle(claim)

	w.Expect(w.csiConfig()).To(HaveKey(csi.ClusterID(blockClaim)))
	w.Expect(w.Read(claim.Status.Location.SecretName, &corev1.Secret{})).To(BeTrue())
	w.Expect(testkit.Condition(w.driverSet(), component.ConditionReady)).NotTo(ContainSubstring("Rechecking"),
		"an entry that is kept only for a volume must not keep the DriverSet waiting")

	removeVolume()
	w.expectReady()
	w.Expect(w.csiConfig()).To(HaveLen(1))
}

// storageMoved matches the condition Stalled of a claim that refuses a grant because of the volume pv-1.
func storageMoved() OmegaMatcher {
	return And(HavePrefix("True StorageMoved"), ContainSubstring("pv-1"))
}

func TestANewTicketNeverPointsExistingVolumesAtOtherStorage(t *testing.T) {
	w := newConnectedWorld(t)
	w.addBlockVolume(t)
	entryBefore := w.csiEntry(blockClaim)

	w.forgetConsumers()
	w.Expect(w.clientStalled()).To(HavePrefix("True ConsumerUnknown"))

	w.Merge(withTicket(newTicket("second")))
	w.expectReady()

	w.Expect(w.blockClaimStalled()).To(storageMoved())
	w.Expect(w.csiEntry(blockClaim)).To(Equal(entryBefore))
	w.Expect(w.claimReady(fileClaim)).To(HavePrefix("True"))
}

func TestARestoreWithAnotherConsumersTicketRepointsNoVolume(t *testing.T) {
	cases := []struct {
		name           string
		restoresConfig bool
	}{
		{name: "with the drivers' config", restoresConfig: true},
		{name: "with only the volumes", restoresConfig: false},
	}

	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			w := newConnectedWorld(t)
			radosNamespace := w.claim(blockClaim).Status.Location.RadosNamespace

			if test.restoresConfig {
				w.addBlockVolume(t)
			} else {
				w.addBlockVolume(t, "{spec: {csi: {volumeAttributes: {radosNamespace: "+radosNamespace+"}}}}")
				w.Must(w.Client.Delete(w.ctx, &corev1.ConfigMap{ObjectMeta: w.objectMeta(csi.ConfigMapName)}))
			}

			entryBefore := w.csiEntry(blockClaim)

			t.Log("the restore brings back neither the claim's status nor the client's identity")
			restored := w.claim(blockClaim)
			restored.Status = ocs.StorageClaimStatus{}
			w.Must(w.Client.Status().Update(w.ctx, restored))

			identitySecret := &corev1.Secret{ObjectMeta: w.objectMeta(identity.SecretKey("", "a").Name)}
			w.Must(w.Client.Delete(w.ctx, identitySecret))

			w.forgetConsumers()
			w.Merge(withTicket(newTicket("another")))
			w.expectReady()

			w.Expect(w.blockClaimStalled()).To(storageMoved())
			w.Expect(w.csiEntry(blockClaim)).To(Equal(entryBefore))

			t.Log("the earlier consumer's ticket mends it")
			w.forgetConsumers()
			w.Merge(withTicket(newTicket("a")))
			w.expectReady()

			w.Expect(w.claim(blockClaim).Status.Phase).To(Equal(ocs.ClaimReady))
			w.Expect(w.csiConfig().LocationOf(csi.ClusterID(blockClaim)).RadosNamespace).To(Equal(radosNamespace))
		})
	}
}
