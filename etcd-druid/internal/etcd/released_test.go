package etcd

import (
	"crypto/tls"
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
)

const released = "../../testdata/v1/"

// The sample has been restored once, and is taking a snapshot.
func TestReleasedRecordsOpen(t *testing.T) {
	g := NewWithT(t)
	etcd := golden.Sample[v1alpha1.Etcd](t, released+"etcd.yaml")

	found, err := readRecords(etcd, "")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(found.Accepted.Spec.Replicas).To(BeEquivalentTo(3))
	g.Expect(found.Accepted.Images.Agent).To(Equal("example.invalid/agent:1"))
	g.Expect(found.Intent.Size).To(Equal(3))
	g.Expect(found.Intent.Former).To(HaveLen(1))
	g.Expect(found.Held).To(ContainElement("s3"))
	g.Expect(found.Task.Snapshot.Full).To(BeTrue())

	for annotation, text := range map[string]string{
		acceptedAnnotation: encodeRecord(etcd, found.Accepted),
		intentAnnotation:   encodeRecord(etcd, found.Intent),
		heldAnnotation:     encodeRecord(etcd, found.Held),
		taskAnnotation:     encodeRecord(etcd, found.Task),
	} {
		g.Expect(text).To(MatchJSON(etcd.Annotations[annotation]), annotation)
	}
}

func TestEveryReleasedFieldOfARecordKeepsItsName(t *testing.T) {
	golden.WholeFile[quorum.Intent](t, released+"every-field/intent.json")
	golden.WholeFile[Assignment](t, released+"every-field/assignment.json")
}

func TestARestoreThatTheReleaseCarriedOutIsNotRunAgain(t *testing.T) {
	g := NewWithT(t)
	etcd := golden.Sample[v1alpha1.Etcd](t, released+"etcd.yaml")

	found, err := readRecords(etcd, "")
	g.Expect(err).NotTo(HaveOccurred())

	w := newWorld(t, "{replicas: 1, backup: {"+s3Store+"}}", storeSecret("s3"))
	w.edit(func(own *v1alpha1.Etcd) {
		current, err := readRecords(own, "")
		g.Expect(err).NotTo(HaveOccurred())

		current.Intent.Restores = found.Intent.Restores
		own.Annotations[intentAnnotation] = encodeRecord(own, current.Intent)
		*own = *Assign(own, &quorum.Task{UID: "created again", Name: "chore", Restore: &member.Target{Revision: 2}})
	})

	g.Expect(AssignmentOf(w.etcd())).To(HaveField("Result.Message", ContainSubstring("has restored the cluster to that point before")))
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
