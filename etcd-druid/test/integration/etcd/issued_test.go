package etcd_test

import (
	"crypto/tls"
	"crypto/x509"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// These tests are about the certificates that the operator issues.

// anyName makes verify check no name, as etcd does for a caller.
const anyName = ""

// verify returns an error unless the holder of one Secret would accept the certificate in another under that name.
func verify(holder, presenter *corev1.Secret, name string) error {
	pair, err := tls.X509KeyPair(presenter.Data["tls.crt"], presenter.Data["tls.key"])
	if err != nil {
		return err
	}

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(holder.Data["ca.crt"])

	_, err = pair.Leaf.Verify(x509.VerifyOptions{
		Roots:     roots,
		DNSName:   name,
		KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny},
	})

	return err
}

func TestIssuedCertificatesFitTheirUses(t *testing.T) {
	w := newWorld(t, "{replicas: 1, certificates: {client: true, peer: true}}")
	domain := "." + w.Namespace + ".svc"

	forClients := w.secret(v1alpha1.ClientSecretName("db"))
	server := w.secret("db-server-tls")
	peer := w.secret("db-peer-tls")

	for _, name := range []string{"db-client", "db-client" + domain, "db-0.db-peer" + domain, "localhost"} {
		w.Expect(verify(forClients, server, name)).To(Succeed())
	}

	w.Expect(verify(server, forClients, anyName)).To(Succeed())
	w.Expect(verify(peer, peer, "db-7.db-peer"+domain)).To(Succeed())
	w.Expect(verify(peer, forClients, anyName)).NotTo(Succeed(), "a client must not pass for a member")

	writes := w.edit(setting("{certificates: {hosts: [' Etcd.Example.com. ', '2001:db8::1'], validity: 1h}}"))

	server = w.secret("db-server-tls")
	renewed := w.secret("db-client-tls")

	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(verify(forClients, server, "etcd.example.com")).To(Succeed())
	w.Expect(verify(forClients, server, "2001:db8::1")).To(Succeed())
	w.Expect(renewed.Data["tls.crt"]).NotTo(Equal(forClients.Data["tls.crt"]), "renewed for the shorter validity")

	w.edit(setting("{certificates: {hosts: ['https://etcd.example.com']}}"))

	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.certificates.hosts[0]: must be a DNS name"))
}

func TestMembersTrustEachOtherThroughARotation(t *testing.T) {
	causes := map[string]func(*world){
		"asked for": func(w *world) {
			w.Expect(w.Edit(annotating(v1alpha1.RotateCAAnnotation, "1"))).To(Succeed())
		},
		"keyring lost": func(w *world) {
			w.Expect(w.Client.Delete(w.t.Context(), w.secret("db-keyring"))).To(Succeed())
		},
	}

	for name, startRotation := range causes {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "{replicas: 2, certificates: {peer: true, overlap: 0s}}")
			original := w.secret("db-peer-tls")
			earlierWrites := len(w.Writes())

			startRotation(w)

			// A member keeps the bundle that it has started with, and may have loaded any certificate since.
			startedWith := map[types.UID]*corev1.Secret{}

			for isBusy := true; isBusy; {
				current := w.secret("db-peer-tls")

				for _, pod := range w.pods() {
					if startedWith[pod.UID] == nil {
						startedWith[pod.UID] = current
					}

					w.Expect(verify(startedWith[pod.UID], current, anyName)).To(Succeed())
					w.Expect(verify(current, startedWith[pod.UID], anyName)).To(Succeed())
				}

				isBusy = w.round()
			}

			w.Expect(restarts(w.Writes()[earlierWrites:])).To(HaveLen(6), "three stages, for two members")
			w.Expect(verify(w.secret("db-peer-tls"), original, anyName)).NotTo(Succeed())
			w.Expect(w.condition("CertificatesValid")).To(HavePrefix("True Issued"))
		})
	}
}

func TestARotationGivesClientsTheirTime(t *testing.T) {
	w := newWorld(t, "{replicas: 1, certificates: {client: true}}")
	before := w.secret("db-server-tls")

	w.edit(annotating(v1alpha1.RotateCAAnnotation, "1"))

	w.Expect(w.secret("db-server-tls").Data["tls.crt"]).To(Equal(before.Data["tls.crt"]))
	w.Expect(w.condition("CertificatesValid")).To(HavePrefix(
		"True RotatingCA: certificates are issued from the new CA at "))
	w.Expect(w.condition("Reconciling")).To(HavePrefix("False"))
}

func TestSomebodyElsesSecretIsNoKeyring(t *testing.T) {
	theirs := secret("db-keyring", map[string][]byte{"client": []byte("theirs")})

	w := newWorld(t, "{replicas: 1, certificates: {client: true}}", append(tlsSecrets(t, "a"), theirs)...)

	w.Expect(w.condition("Stalled")).To(HavePrefix(
		"True NameTaken: the certificates that the operator issues need the name of Secret db-keyring"))

	w.edit(setting("{certificates: null, etcd: {peerUrlTls: " + tlsOf("a") + "}}"))

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	w.Expect(w.secret("db-keyring").Data).To(HaveKeyWithValue("client", []byte("theirs")))
}

func TestIssuedCAsOutliveTheEtcd(t *testing.T) {
	const spec = "{replicas: 1, certificates: {client: true}}"

	w := newWorld(t, spec)
	heldByAClient := w.secret(v1alpha1.ClientSecretName("db"))

	w.deleteEtcd()
	w.create(etcdWith(spec))

	server := w.secret("db-server-tls")
	w.Expect(verify(heldByAClient, server, "db-client")).To(Succeed())
	w.Expect(verify(server, heldByAClient, anyName)).To(Succeed())
	w.Expect(w.secret("db-keyring").OwnerReferences).To(BeEmpty())
}
