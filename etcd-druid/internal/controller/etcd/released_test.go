package etcd

import (
	"crypto/tls"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
)

const released = "../../../testdata/v1/"

func acceptedByRelease(spec v1alpha1.EtcdSpec) acceptedSpec {
	settings := State{Etcd: &v1alpha1.Etcd{Spec: spec}, Compaction: config.Default().Controllers.Compaction}

	return acceptedSpec{Spec: spec, Images: freshImages(spec, testDefaults), Backup: pinBackup(settings)}
}

// recordsOfRelease are those of an Etcd whose spec version 0.1.0 has accepted.
func recordsOfRelease(etcd *v1alpha1.Etcd) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   etcd.Namespace,
			Name:        RecordsName(etcd),
			Annotations: map[string]string{"quartet.dev/records-of": "Etcd.druid.gardener.cloud/" + etcd.Name},
		},
		Data: map[string]string{acceptedRecord: encodeRecord(etcd, acceptedByRelease(etcd.Spec))},
	}
}

// releasedWorld has a cluster with the pods of version 0.1.0.
func releasedWorld(t *testing.T, spec string, objects ...client.Object) *world {
	w := emptyWorld(t)
	etcd := etcdWith(spec)
	etcd.Namespace = w.Namespace

	w.Expect(w.Create(etcd, append(objects, recordsOfRelease(etcd))...)).To(Succeed())
	w.settle()

	return w
}

// The sample has been restored once, and is taking a snapshot.
func TestReleasedRecordsOpen(t *testing.T) {
	g := NewWithT(t)
	etcd := golden.Sample[v1alpha1.Etcd](t, released+"etcd.yaml")

	found, err := readRecords(etcd, releasedRecords(etcd, true), "")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(found.Accepted.Spec.Replicas).To(BeEquivalentTo(3))
	g.Expect(found.Accepted.Images.Agent).To(Equal("example.invalid/agent:1"))
	g.Expect(found.Intent.Size).To(Equal(3))
	g.Expect(found.Intent.Former).To(HaveLen(1))
	g.Expect(found.Held).To(ContainElement("s3"))
	g.Expect(found.Task.Snapshot.Full).To(BeTrue())

	for key, text := range map[string]string{
		acceptedRecord: encodeRecord(etcd, found.Accepted),
		intentRecord:   encodeRecord(etcd, found.Intent),
		heldRecord:     encodeRecord(etcd, found.Held),
		taskRecord:     encodeRecord(etcd, found.Task),
	} {
		g.Expect(text).To(MatchJSON(etcd.Annotations[releasedPrefix+key]), key)
	}
}

func TestEveryReleasedFieldOfARecordKeepsItsName(t *testing.T) {
	golden.WholeFile[quorum.Intent](t, released+"every-field/intent.json")
	golden.WholeFile[Assignment](t, released+"every-field/assignment.json")
}

func TestReleasedAnnotationsMoveToTheConfigMapAndTheirRestoreIsNotRunAgain(t *testing.T) {
	sample := golden.Sample[v1alpha1.Etcd](t, released+"etcd.yaml")
	w := releasedWorld(t, backedUp, storeSecret("s3"))

	sampled, err := readIntent(sample, sample.Annotations[releasedPrefix+intentRecord])
	w.Expect(err).NotTo(HaveOccurred())

	stored := w.records()
	intent, err := readIntent(w.etcd(), stored.Data[intentRecord])
	w.Expect(err).NotTo(HaveOccurred())

	intent.Restores = sampled.Restores
	stored.Data[intentRecord] = encodeRecord(w.etcd(), intent)
	w.Expect(w.Client.Delete(t.Context(), stored)).To(Succeed())

	writes := w.edit(func(etcd *v1alpha1.Etcd) {
		for key, text := range stored.Data {
			annotating(releasedPrefix+key, text)(etcd)
		}
	})

	w.Expect(writes).To(HaveEach(ContainSubstring("configmaps")))
	w.Expect(w.records().Data).To(Equal(stored.Data))
	w.Expect(w.etcd().Annotations).To(BeEmpty())

	w.deleteEtcd()
	w.Expect(w.Create(etcdWith(backedUp))).To(Succeed())
	w.settle()
	w.Expect(w.restore("chore", "created again")).To(HaveField("Message", member.RepeatedRestore))
}

// A change to a pod template here restarts every such cluster when its operator is upgraded.
func TestAReleasedClusterKeepsItsChildren(t *testing.T) {
	forEachManifest(t, func(t *testing.T, name string, etcd *v1alpha1.Etcd) {
		expected, err := os.ReadFile(released + "children/" + name + ".yaml")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(documents(renderChildren(t, etcd, recordsOfRelease(etcd)))).To(Equal(documents(string(expected))))
	})
}

func TestAReleasedKeyringOpens(t *testing.T) {
	g := NewWithT(t)
	secret := golden.Sample[corev1.Secret](t, released+"keyring.yaml")
	g.Expect(secret.Type).To(Equal(keyringType))
	g.Expect(secret.Data).To(HaveLen(len(leavesOf)))

	for name, leaves := range leavesOf {
		var ring pki.Keyring
		g.Expect(json.Unmarshal(secret.Data[name], &ring)).To(Succeed())
		golden.Whole(t, secret.Data[name], ring)

		for _, leaf := range leaves {
			g.Expect(tls.X509KeyPair(ring.Leaves[leaf].Cert, ring.Leaves[leaf].Key)).Error().NotTo(HaveOccurred(), leaf)
		}
	}
}

func documents(stream string) []string {
	return slices.Sorted(strings.SplitSeq(stream, "---\n"))
}
