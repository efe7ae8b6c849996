package etcd_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
)

// These tests are about clusters that release 0.1.0 created.

// legacyPrefix comes before a record's key in the annotations in which that release kept its records.
const legacyPrefix = "etcd.quartet.dev/"

// storedRecord is the format of every record of an Etcd.
type storedRecord[Value any] struct {
	For   string `json:"for"`
	Value Value  `json:"value"`
}

func (w *world) encodeRecord(value any) string {
	w.t.Helper()

	text, err := json.Marshal(storedRecord[any]{For: w.Namespace + "/db", Value: value})
	w.Expect(err).NotTo(HaveOccurred())

	return string(text)
}

func (w *world) decodeIntent(text string) quorum.Intent {
	w.t.Helper()

	var record storedRecord[quorum.Intent]
	w.Expect(json.Unmarshal([]byte(text), &record)).To(Succeed())

	return record.Value
}

// legacyAccepted returns the record "accepted" as that release wrote it, with no pinned defaults.
func (w *world) legacyAccepted(spec v1alpha1.EtcdSpec) string {
	accepted := map[string]any{
		"spec": spec,
		"images": map[string]string{
			"etcd":  ptr.Deref(spec.Etcd.Image, testImages.Etcd),
			"agent": testImages.Agent,
		},
	}

	if spec.Backup.Store != nil {
		accepted["backup"] = map[string]any{"fullAfterEvents": 1_000_000, "hostPath": store.DefaultHostPath}
	}

	return w.encodeRecord(accepted)
}

// createLegacy creates an Etcd whose spec that release has accepted, so that it gets that release's pods.
func (w *world) createLegacy(db *v1alpha1.Etcd, objects ...client.Object) {
	w.t.Helper()

	records := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "db-etcd-records",
			Annotations: map[string]string{"quartet.dev/records-of": "Etcd.druid.gardener.cloud/db"},
		},
		Data: map[string]string{"accepted": w.legacyAccepted(db.Spec)},
	}

	w.create(db, append(objects, records)...)
}

func legacyWorld(t *testing.T, spec string, objects ...client.Object) *world {
	w := emptyWorld(t)
	w.createLegacy(etcdWith(spec), objects...)

	return w
}

func TestLegacyAnnotationsMoveToTheConfigMapAndTheirRestoreIsNotRunAgain(t *testing.T) {
	w := legacyWorld(t, oneWithBackup, storeSecret("s3"))

	// The sample has been restored by a task called "chore".
	sample := golden.Sample[v1alpha1.Etcd](t, "../../../testdata/v1/etcd.yaml")
	sampleIntent := w.decodeIntent(sample.Annotations[legacyPrefix+"cluster"])

	records := w.records()
	intent := w.decodeIntent(records.Data["cluster"])
	intent.Restores = sampleIntent.Restores
	records.Data["cluster"] = w.encodeRecord(intent)

	// Put the records where that release had them.
	w.Expect(w.Client.Delete(t.Context(), records)).To(Succeed())

	writes := w.edit(func(db *v1alpha1.Etcd) {
		for key, text := range records.Data {
			metav1.SetMetaDataAnnotation(&db.ObjectMeta, legacyPrefix+key, text)
		}
	})

	w.Expect(writes).To(HaveEach(ContainSubstring("configmaps")))
	w.Expect(w.records().Data).To(Equal(records.Data))
	w.Expect(w.etcd().Annotations).To(BeEmpty())

	w.deleteEtcd()
	w.create(etcdWith(oneWithBackup))

	w.Expect(w.runRestore("chore", "created again")).To(HaveField("Message", member.RepeatedRestore))
}

func TestALegacyClusterGetsTheNewDefaultsOnRequestAndSaysWhatIsPending(t *testing.T) {
	w := legacyWorld(t, "{replicas: 3, storageCapacity: 3Gi}")

	writes := w.edit(setting("{replicas: 2}"))

	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(w.condition("DefaultsCurrent")).To(And(
		HavePrefix("False NewerDefaults"),
		HaveSuffix("TLS between the members; a NetworkPolicy; spreading over nodes and zones; a quota of 1Gi; "+
			"a memory request of 256Mi"),
	))

	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))

	w.Expect(w.condition("DefaultsCurrent")).To(HavePrefix("True"))
	w.Expect(w.Model.Members()).To(haveOnlyPeerURLsWith("https://"))
	w.Expect(get(w, "db-members", &networkingv1.NetworkPolicy{}).Spec.Ingress).NotTo(BeEmpty())
}

func TestTheDefaultQuotaNeverFallsBelowTheDatabase(t *testing.T) {
	w := legacyWorld(t, "{replicas: 1, storageCapacity: 3Gi}")
	w.Model.Grow(1200<<20, 0)
	w.settle()

	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))

	w.Expect(w.etcdConfigFile()).To(ContainSubstring("quota-backend-bytes: 8589934592\n"))
	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("True"))
}

func TestALegacyPodGetsTheNewRetentionWithNoRestartOfEtcd(t *testing.T) {
	w := legacyWorld(t, oneWithBackup, storeSecret("s3"))
	before := w.pod("db-0")

	newer := testImages
	newer.Agent = "example.invalid/agent:2"
	w.restartOperator(autoReconcile(), newer)
	w.settle()

	after := w.pod("db-0")
	w.Expect(after.UID).To(Equal(before.UID))
	w.Expect(after.Spec.Containers).To(HaveExactElements(
		Equal(before.Spec.Containers[0]),
		HaveField("Image", newer.Agent),
	))
	w.Expect(after.Annotations[member.BackupRequestAnnotation]).To(ContainSubstring(`"daily":true`))

	// The kubelet restarts the backup container with its new image.
	after.Status.ContainerStatuses = []corev1.ContainerStatus{
		after.Status.ContainerStatuses[0],
		{Name: "backup-restore", RestartCount: 1},
	}
	w.Expect(w.Client.Status().Update(t.Context(), after)).To(Succeed())

	writes := w.edit(setting("{replicas: 2}"))

	template := w.statefulSet().Spec.Template
	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(template.Spec.Containers[1].Image).To(Equal(newer.Agent),
		"a pod that is created again must not delete backups by the old retention")
	w.Expect(template.Annotations[member.BackupRequestAnnotation]).To(ContainSubstring(`"daily":true`))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
}

func TestOneMemberBecomesThreeWithPeerTLSInOneEdit(t *testing.T) {
	w := legacyWorld(t, "{replicas: 1}", tlsSecrets(t, "a")...)

	writes := w.edit(setting("{replicas: 3, etcd: {peerUrlTls: " + tlsOf("a") + "}}"))

	w.Expect(writes).To(ContainElement("PeerURLsUpdated 0"))
	w.Expect(w.Model.Members()).To(And(HaveLen(3), haveOnlyPeerURLsWith("https://")))
	w.Expect(*w.etcd().Status.PeerURLTLSEnabled).To(BeTrue())
}

// That release does not annotate a pod template with its image, and may have been replaced while it held an upgrade.
func TestAnUpgradeThatTheReleaseHeldBackStaysHeld(t *testing.T) {
	w := legacyWorld(t, "{replicas: 1, "+etcdVersion("3.6.17")+"}")
	w.Model.FillDisks(true)

	upgrade := "{" + etcdVersion("3.7.4") + "}"
	upgraded := w.etcd()
	mergeSpec(upgraded, upgrade)

	records := w.records()
	records.Data["accepted"] = w.legacyAccepted(upgraded.Spec)
	w.Expect(w.Client.Update(t.Context(), records)).To(Succeed())

	writes := w.edit(setting(upgrade))

	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(w.statefulSet().Spec.Template.Spec.Containers[0].Image).To(HaveSuffix("3.6.17"))

	// An unrelated edit asks for the snapshot again.
	w.Model.FillDisks(false)
	w.edit(setting("{recoverQuorumAfter: 1h}"))

	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
}
