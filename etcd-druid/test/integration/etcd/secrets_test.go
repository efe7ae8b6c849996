package etcd_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// These tests are about the TLS Secrets that the user provides.

// editSecret changes a Secret's data, and returns the writes that follow.
func (w *world) editSecret(name string, change func(map[string][]byte)) []string {
	w.t.Helper()

	changed := w.secret(name)
	change(changed.Data)

	return w.update(changed)
}

func oneWithClientTLS(prefix string) string {
	return "{replicas: 1, etcd: {clientUrlTls: " + tlsOf(prefix) + "}}"
}

func TestASecretIsHeldWhileAnyEtcdUsesIt(t *testing.T) {
	w := newWorld(t, oneWithClientTLS("a"), slices.Concat(tlsSecrets(t, "a"), tlsSecrets(t, "b"))...)
	w.Expect(w.secret("a-ca").Finalizers).To(ConsistOf(v1alpha1.Finalizer))
	w.Expect(w.secret("b-ca").Finalizers).To(BeEmpty())

	w.edit(setting(oneWithClientTLS("b")))
	w.Expect(w.secret("a-ca").Finalizers).To(BeEmpty())

	neighbour := etcdWith(clientTLSWith("{name: b-ca}", "{name: a-server}"))
	neighbour.Name = "neighbour"
	neighbour.Namespace = w.Namespace
	w.Expect(w.Client.Create(t.Context(), neighbour)).To(Succeed())

	w.deleteEtcd()
	w.Expect(w.secret("b-ca").Finalizers).To(ConsistOf(v1alpha1.Finalizer))
	w.Expect(w.secret("b-server").Finalizers).To(BeEmpty())
}

func TestAnEtcdWaitsForItsSecrets(t *testing.T) {
	w := newWorld(t, oneWithClientTLS("a"))
	w.Expect(w.condition("Stalled")).To(ContainSubstring("Secret a-ca was not found"))
	w.Expect(w.Writes()).To(beOnlyWritesToTheEtcd())

	for _, object := range tlsSecrets(t, "a") {
		object.SetNamespace(w.Namespace)
		w.Expect(w.Client.Create(t.Context(), object)).To(Succeed())
	}

	w.settle()
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestOnlyANewCABundleRestartsMembers(t *testing.T) {
	w := newWorld(t, oneWithClientTLS("a"), tlsSecrets(t, "a")...)

	renewed := w.secret("a-client").Data
	writes := w.editSecret("a-server", func(data map[string][]byte) { maps.Copy(data, renewed) })
	w.Expect(writes).To(BeEmpty())

	writes = w.editSecret("a-ca", func(data map[string][]byte) { delete(data, "ca.crt") })
	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix(
		"True InvalidSecret: spec.etcd.clientUrlTls.tlsCASecretRef: Secret a-ca has no key ca.crt"))

	writes = w.editSecret("a-ca", func(data map[string][]byte) { data["ca.crt"] = data["bundle.crt"] })
	w.Expect(writes).To(ContainElement("DELETE pods/db-0"))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
}

func TestAFaultyCertificateIsNamed(t *testing.T) {
	ca := certs.NewAuthority(t)
	good := ca.Issue(t, "server", "db-local")
	expired := ca.IssueUntil(t, time.Now().Add(-time.Minute), "server", "db-local")
	ofAnotherCA := certs.NewAuthority(t).Issue(t, "server", "db-local")

	w := newWorld(t,
		"{replicas: 2, etcd: {peerUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: pair}}}}",
		secret("ca", map[string][]byte{"ca.crt": ca.Cert}),
		keyPairSecret("pair", good),
	)

	w.Expect(w.condition("CertificatesValid")).To(MatchRegexp(
		`^False NameMismatch: spec.etcd.peerUrlTls.serverTLSSecretRef: .* https://db-0\.db-peer\.`))

	pairByCause := map[string]certs.Pair{
		"holds a certificate that expired at":             expired,
		"holds a certificate that no CA in Secret ca has": ofAnotherCA,
		"holds a key in tls.key that does not match":      {Cert: good.Cert, Key: ofAnotherCA.Key},
		"has no key tls.key":                              {Cert: good.Cert},
	}

	for cause, pair := range pairByCause {
		writes := w.editSecret("pair", func(data map[string][]byte) {
			data["tls.crt"] = pair.Cert
			data["tls.key"] = pair.Key
		})

		w.Expect(writes).To(BeEmpty())
		w.Expect(w.condition("CertificatesValid")).To(HavePrefix(
			"False InvalidSecret: spec.etcd.peerUrlTls.serverTLSSecretRef: Secret pair " + cause))
	}
}
