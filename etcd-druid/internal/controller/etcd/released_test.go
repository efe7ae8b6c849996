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

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
)

// samples holds what release 0.1.0 stored.
const samples = "../../../testdata/v1/"

// The sample has been restored once, and is taking a snapshot.
func TestReleasedRecordsOpen(t *testing.T) {
	g := NewWithT(t)
	etcd := golden.Sample[v1alpha1.Etcd](t, samples+"etcd.yaml")
	acceptedCopy := etcd.Annotations[acceptedCopyAnnotation]

	found, err := readRecords(etcd, legacyRecords(etcd, acceptedCopy), "")

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(found.Accepted.Spec.Replicas).To(BeEquivalentTo(3))
	g.Expect(found.Accepted.Images.Agent).To(Equal("example.invalid/agent:1"))
	g.Expect(found.Intent.Size).To(Equal(3))
	g.Expect(found.Intent.Former).To(HaveLen(1))
	g.Expect(found.HeldSecrets).To(ContainElement("s3"))
	g.Expect(found.Assignment.Snapshot.Full).To(BeTrue())

	writtenAgain := map[string]string{
		"accepted": acceptedRecord.text(etcd, *found.Accepted),
		"cluster":  intentRecord.text(etcd, found.Intent),
		"secrets":  heldSecretsRecord.text(etcd, found.HeldSecrets),
		"task":     assignmentRecord.text(etcd, *found.Assignment),
	}

	for key, text := range writtenAgain {
		g.Expect(text).To(Equal(etcd.Annotations[legacyAnnotationPrefix+key]), key)
	}
}

func TestEveryReleasedFieldOfARecordKeepsItsName(t *testing.T) {
	golden.WholeFile[quorum.Intent](t, samples+"every-field/intent.json")
	golden.WholeFile[Assignment](t, samples+"every-field/assignment.json")
}

// A change to a pod template here restarts every such cluster when its operator is upgraded.
func TestAReleasedClusterKeepsItsChildren(t *testing.T) {
	forEachManifest(t, samples+"manifests", func(t *testing.T, name string, etcd *v1alpha1.Etcd) {
		g := NewWithT(t)

		released, err := os.ReadFile(samples + "children/" + name + ".yaml")
		g.Expect(err).NotTo(HaveOccurred())

		stored := &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{
				Namespace:   etcd.Namespace,
				Name:        RecordsName(etcd),
				Annotations: map[string]string{"quartet.dev/records-of": "Etcd.druid.gardener.cloud/" + etcd.Name},
			},
			Data: acceptedRecord.entry(etcd, legacyAcceptedSpec(etcd)),
		}

		rendered := renderChildren(t, etcd, stored)

		g.Expect(sortedDocuments(rendered)).To(Equal(sortedDocuments(string(released))))
	})
}

func sortedDocuments(stream string) []string {
	return slices.Sorted(strings.SplitSeq(stream, "---\n"))
}

func TestAReleasedKeyringOpens(t *testing.T) {
	g := NewWithT(t)
	secret := golden.Sample[corev1.Secret](t, samples+"keyring.yaml")

	g.Expect(secret.Type).To(Equal(keyringSecretType))
	g.Expect(secret.Data).To(HaveLen(len(certificatesByCA)))

	for ca, certificates := range certificatesByCA {
		var ring pki.Keyring
		g.Expect(json.Unmarshal(secret.Data[ca], &ring)).To(Succeed())
		golden.Whole(t, secret.Data[ca], ring)

		for _, certificate := range certificates {
			pair := ring.Leaves[certificate]
			g.Expect(tls.X509KeyPair(pair.Cert, pair.Key)).Error().NotTo(HaveOccurred(), certificate)
		}
	}
}
