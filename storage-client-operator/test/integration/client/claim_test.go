package client_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// blockVolume is of the claim a-ceph-rbd. The returned function removes it, or else it goes when the test ends.
func (w world) blockVolume(t *testing.T, texts ...string) (remove func()) {
	id := csi.Hash("a-ceph-rbd")
	volume := testkit.FromYAML[corev1.PersistentVolume](fmt.Sprintf(`{metadata: {name: pv-1}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, claimRef: {namespace: shop, name: data},
		csi: {driver: %s, volumeHandle: 0001-%04x-%s-0000000000000002-b0285c97-a0ce-11eb-8c66-0242ac110002}}}`, csi.RBDDriver, len(id), id))
	testkit.Merging[*corev1.PersistentVolume](texts...)(volume)

	return w.passing(t, volume)
}

func (w world) passing(t *testing.T, object client.Object) (remove func()) {
	w.Put(object)

	remove = sync.OnceFunc(func() {
		ctx := context.WithoutCancel(w.ctx)
		w.Must(w.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))))
		w.Must(w.Client.Delete(ctx, object))
	})

	t.Cleanup(remove)

	return remove
}

func TestAClaimBecomesClassesSecretsAndAnEntryWithRedHatsNames(t *testing.T) {
	const id = "9ab42367f332ec2f1bda1c1424b8499b"
	w := connected(t, claimOf("vaulted",
		"{type: BLOCK, storageClient: a, encryptionMethod: vault, storageProfile: ssd}"))
	w.Expect(w.readiness("vaulted")).To(HavePrefix("False KMSUnknown: spec.encryptionMethod"))

	w.Put(testkit.FromYAML[corev1.ConfigMap](`{metadata: {name: ceph-csi-kms-config}, data: {config.json: '{"vault": {}}'}}`))
	w.isReady()
	w.Expect(w.claim("vaulted").Status.Phase).To(Equal(ocs.ClaimReady))
	class := w.class("vaulted")
	snapshots := platform.SnapshotClass.New()
	secret := &corev1.Secret{}
	w.Expect(class.Provisioner).To(Equal("openshift-storage.rbd.csi.ceph.com"))
	w.Expect(class.Parameters).To(And(HaveKeyWithValue("clusterID", id), HaveKeyWithValue("pool", "ssd"), HaveKeyWithValue("encryptionKMSID", "vault"),
		HaveKeyWithValue(
			"csi.storage.k8s.io/node-stage-secret-namespace", w.Namespace), Not(HaveKey("radosnamespace"))))
	w.Expect(w.Read("vaulted", snapshots)).To(BeTrue())
	w.Expect(foreignkind.Text(snapshots, "parameters", "clusterID")).To(Equal(id))
	w.Expect(w.config()[id]["rbd"]).To(HaveKeyWithValue("radosNamespace", HavePrefix("place-")))

	w.Model.first.Change(func(p *odfprovider.Provider) { p.Key = "AQsimulatedCephKeyTwo==" })
	w.isReady()
	w.Read(class.Parameters["csi.storage.k8s.io/node-stage-secret-name"], secret)
	w.Expect(secret.Data).To(HaveKeyWithValue("userKey", BeEquivalentTo("AQsimulatedCephKeyTwo==")))
}

func TestAnUpgradedProvidersMonitorsAreThoseThatGoWithItsMountOptions(t *testing.T) {
	w := connected(t)
	w.Model.first.Change(func(p *odfprovider.Provider) { p.Monitors = []string{"10.1.0.1:6789"} })
	w.isReady()

	entry := w.config()[csi.Hash("a-cephfs")]
	w.Expect(entry["cephFS"]).To(HaveKeyWithValue("kernelMountOptions", "ms_mode=prefer-crc"))
	w.Expect(entry["monitors"]).To(ConsistOf("10.1.0.1:3300"))
}

func TestAParameterThatTheProviderDropsGoes(t *testing.T) {
	w := connected(t)
	for _, extra := range []map[string]string{{"mounter": "fuse"}, nil} {
		w.Model.first.Change(func(p *odfprovider.Provider) { p.Extra = extra })
		w.isReady()
		w.Expect(w.class("a-cephfs").Parameters["mounter"]).To(Equal(extra["mounter"]))
	}
}

func TestAForeignClassIsNeverTouchedAndRedHatsIsTakenOver(t *testing.T) {
	w := connected(t, testkit.FromYAML[storagev1.StorageClass](
		"{metadata: {name: a-ceph-rbd}, provisioner: other.test}"),
		testkit.FromYAML[storagev1.StorageClass]("{metadata: {name: a-cephfs, annotations: {"+ocs.ClaimAnnotation+": a-cephfs}}, provisioner: "+csi.CephFSDriver+"}"))
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).To(HavePrefix("True ForeignObject"))
	w.Expect(w.class("a-cephfs").Parameters).To(HaveKey("fsName"))
	w.Merge(erasable)
	w.remove(w.Now())
	w.Expect(w.class("a-ceph-rbd").Provisioner).To(Equal("other.test"))
}

func TestAProviderCannotWriteOverOtherSecretsOrMakeItselfTheDefault(t *testing.T) {
	w := connected(t)
	name := w.claim("a-ceph-rbd").Status.Location.SecretName

	w.Model.first.Change(func(p *odfprovider.Provider) {
		p.Tamper = func(config *pb.Config) {
			config.Resources[0].Annotations = map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
			config.Resources = append(config.Resources, pb.NewResource("Secret", "mine", map[string]string{"a": "theirs"}), pb.NewResource("StorageClass", "unknown", 1))
		}
	})

	w.remove(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: name}})
	w.Expect(w.class("a-ceph-rbd").Annotations).NotTo(HaveKey(ContainSubstring("default")))
	w.Expect(w.Read("mine", &corev1.Secret{})).To(BeFalse())

	w.Put(secretOf(name, "{a: mine}"))
	w.Must(w.Settle())
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).To(HavePrefix("True ForeignObject"))
	w.annotate("a-ceph-rbd", ocs.EraseAnnotation)
	w.remove(w.claim("a-ceph-rbd"))
	kept := &corev1.Secret{}
	w.Read(name, kept)
	w.Expect(kept.Data).To(Equal(map[string][]byte{"a": []byte("mine")}))
}

func TestDeletionWaitsForEveryVolumeAndSnapshotAndNamesThem(t *testing.T) {
	w := connected(t, claimOf("mine", "{type: block, storageClient: a}"))
	snapshot := platform.SnapshotContent.New()
	snapshot.SetName("snapshot-1")

	snapshot.Object["spec"] = foreignkind.Fields{
		"driver": csi.RBDDriver,
		"source": foreignkind.Fields{"snapshotHandle": "0001-0020-" + csi.Hash("a-ceph-rbd") + "-0000000000000002-x"},
	}

	removeVolume := w.blockVolume(t)
	removeSnapshot := w.passing(t, snapshot)
	w.Merge(erasable)
	w.remove(w.Now())
	w.Expect(w.stalled()).To(ContainSubstring("these claims use the client: mine"))
	w.remove(w.claim("mine"))
	w.Expect(w.stalled()).To(ContainSubstring("PersistentVolume pv-1 (shop/data), VolumeSnapshotContent snapshot-1"))
	removeVolume()
	w.Expect(w.stalled()).To(ContainSubstring("use it: VolumeSnapshotContent snapshot-1."))
	w.Expect(w.config()).To(HaveKey(csi.Hash("a-ceph-rbd")))
	w.Expect(w.Model.first.Consumers[w.consumerID()].Claims).To(HaveKey("a-ceph-rbd"))

	removeSnapshot()
	w.Must(w.Settle())
	var secrets corev1.SecretList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(w.Namespace)))
	w.Expect([]int{len(secrets.Items), len(w.config()), len(w.Model.first.Consumers)}).To(HaveEach(0))
}

func TestAnEntryOutlivesAClaimThatWasForcedAwayWhileAVolumeNeedsIt(t *testing.T) {
	w := connected(t)
	remove := w.blockVolume(t)
	claim := w.claim("a-ceph-rbd")
	claim.Finalizers = nil
	w.Put(claim)
	w.remove(claim)
	w.Expect(w.config()).To(HaveKey(csi.Hash("a-ceph-rbd")))
	w.Expect(w.Read(claim.Status.Location.SecretName, &corev1.Secret{})).To(BeTrue())
	remove()
	w.isReady()
	w.Expect(w.config()).To(HaveLen(1))
}

func TestANewTicketNeverPointsExistingVolumesAtOtherStorage(t *testing.T) {
	w := connected(t)
	w.blockVolume(t)
	before := w.config()[csi.Hash("a-ceph-rbd")]
	w.Model.first.Change(func(p *odfprovider.Provider) { clear(p.Consumers) })
	w.Expect(w.stalled()).To(HavePrefix("True ConsumerUnknown"))
	w.Merge("{spec: {onboardingTicket: " + ticketOf("second") + "}}")
	w.isReady()
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).To(And(HavePrefix("True StorageMoved"), ContainSubstring("pv-1")))
	w.Expect(w.config()[csi.Hash("a-ceph-rbd")]).To(Equal(before))
	w.Expect(testkit.Condition(w.claim("a-cephfs"), component.ConditionReady)).To(HavePrefix("True"))
}

func TestARestoreWithAnotherConsumersTicketRepointsNoVolume(t *testing.T) {
	id := csi.Hash("a-ceph-rbd")

	for name, hasConfig := range map[string]bool{"with the drivers' config": true, "with only the volumes": false} {
		t.Run(name, func(t *testing.T) {
			w := connected(t)
			place := w.claim("a-ceph-rbd").Status.Location.RadosNamespace

			if hasConfig {
				w.blockVolume(t)
			} else {
				w.blockVolume(t, "{spec: {csi: {volumeAttributes: {radosNamespace: "+place+"}}}}")

				w.Must(w.Client.Delete(w.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
					Namespace: w.Namespace,
					Name:      csi.ConfigMapName,
				}}))
			}

			before := w.config()[id]

			restored := w.claim("a-ceph-rbd")
			restored.Status = ocs.StorageClaimStatus{}
			w.Must(w.Client.Status().Update(w.ctx, restored))

			w.Must(w.Client.Delete(w.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
				Namespace: w.Namespace,
				Name:      identity.SecretKey("", "a").Name,
			}}))

			w.Model.first.Change(func(p *odfprovider.Provider) { clear(p.Consumers) })
			w.Merge("{spec: {onboardingTicket: " + ticketOf("another") + "}}")

			w.isReady()
			w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).
				To(And(HavePrefix("True StorageMoved"), ContainSubstring("pv-1")))
			w.Expect(w.config()[id]).To(Equal(before))

			t.Log("the earlier consumer's ticket mends it")
			w.Model.first.Change(func(p *odfprovider.Provider) { clear(p.Consumers) })
			w.Merge("{spec: {onboardingTicket: " + ticketOf("a") + "}}")
			w.isReady()
			w.Expect(w.claim("a-ceph-rbd").Status.Phase).To(Equal(ocs.ClaimReady))
			w.Expect(w.config().LocationOf(id).RadosNamespace).To(Equal(place))
		})
	}
}

func TestAHandleIsReadByItsLength(t *testing.T) {
	for handle, id := range map[string]string{
		"0001-0011-openshift-storage-0000000000000001-uuid": "openshift-storage",
		"0001-00ff-short": "",
		"static-image":    "",
		"":                "",
	} {
		NewWithT(t).Expect(csi.ClusterIDOf(handle)).To(Equal(id), handle)
	}
}
