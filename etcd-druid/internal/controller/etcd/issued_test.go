package etcd

import (
	"crypto/tls"
	"crypto/x509"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// trusts says whether the holder of one Secret would accept the certificate in another under that name.
func trusts(holder, other *corev1.Secret, name string) error {
	pair, err := tls.X509KeyPair(other.Data["tls.crt"], other.Data["tls.key"])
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

func restarts(writes []string) []string {
	return slices.DeleteFunc(slices.Clone(writes), func(write string) bool { return !strings.HasPrefix(write, "DELETE pods/") })
}

func TestIssuedCertificatesFitTheirUses(t *testing.T) {
	w := newWorld(t, "{replicas: 1, certificates: {client: true, peer: true}}")
	issued := func(leaf string) *corev1.Secret { return get[corev1.Secret](w, "db-"+leaf+"-tls") }
	forClients := get[corev1.Secret](w, v1alpha1.ClientSecretName("db"))
	for _, name := range []string{"db-client", "db-client." + w.Namespace + ".svc", "db-0.db-peer." + w.Namespace + ".svc", "localhost"} {
		w.Expect(trusts(forClients, issued("server"), name)).To(Succeed())
	}

	w.Expect(trusts(issued("server"), forClients, "")).To(Succeed())
	w.Expect(trusts(issued("peer"), issued("peer"), "db-7.db-peer."+w.Namespace+".svc")).To(Succeed())
	w.Expect(trusts(issued("peer"), forClients, "")).NotTo(Succeed(), "a client must not pass for a member")

	w.Expect(restarts(w.edit(setting(
		"{certificates: {hosts: [' Etcd.Example.com. ', '2001:db8::1'], validity: 1h}}")))).To(BeEmpty())
	w.Expect(trusts(forClients, issued("server"), "etcd.example.com")).To(Succeed())
	w.Expect(trusts(forClients, issued("server"), "2001:db8::1")).To(Succeed())
	w.Expect(issued("client").Data["tls.crt"]).NotTo(Equal(forClients.Data["tls.crt"]), "renewed for the shorter validity")

	w.edit(setting("{certificates: {hosts: ['https://etcd.example.com']}}"))
	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.certificates.hosts[0]: must be a DNS name"))
}

func TestMembersTrustEachOtherThroughARotation(t *testing.T) {
	for name, cause := range map[string]func(*world){
		"asked for": func(w *world) { w.Expect(w.Edit(annotating(v1alpha1.RotateCAAnnotation, "1"))).To(Succeed()) },
		"keyring lost": func(w *world) {
			w.Expect(w.Client.Delete(t.Context(), get[corev1.Secret](w, "db-keyring"))).To(Succeed())
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "{replicas: 2, certificates: {peer: true, overlap: 0s}}")
			first := get[corev1.Secret](w, "db-peer-tls")
			before := len(w.Writes())
			cause(w)

			// A member keeps the bundle that it has started with, and may have loaded any certificate since.
			startedWith := map[string]*corev1.Secret{}
			for busy := true; busy; {
				var pods corev1.PodList
				w.Expect(w.Client.List(t.Context(), &pods, client.InNamespace(w.Namespace))).To(Succeed())

				now := get[corev1.Secret](w, "db-peer-tls")
				for _, pod := range pods.Items {
					if startedWith[string(pod.UID)] == nil {
						startedWith[string(pod.UID)] = now
					}

					w.Expect(trusts(startedWith[string(pod.UID)], now, "")).To(Succeed())
					w.Expect(trusts(now, startedWith[string(pod.UID)], "")).To(Succeed())
				}

				var err error
				busy, err = w.Round()
				w.Expect(err).NotTo(HaveOccurred())
			}

			w.Expect(restarts(w.Writes()[before:])).To(HaveLen(6))
			w.Expect(trusts(get[corev1.Secret](w, "db-peer-tls"), first, "")).NotTo(Succeed())
			w.Expect(w.condition("CertificatesValid")).To(HavePrefix("True Issued"))
		})
	}
}

func TestARotationGivesClientsTheirTime(t *testing.T) {
	w := newWorld(t, "{replicas: 1, certificates: {client: true}}")
	before := get[corev1.Secret](w, "db-server-tls")
	w.edit(annotating(v1alpha1.RotateCAAnnotation, "1"))
	w.Expect(get[corev1.Secret](w, "db-server-tls").Data["tls.crt"]).To(Equal(before.Data["tls.crt"]))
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
	w.Expect(get[corev1.Secret](w, "db-keyring").Data).To(HaveKeyWithValue("client", []byte("theirs")))
}

func TestPeerTLSCannotBeTakenFromSeveralMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 2, certificates: {peer: true}}", tlsSecrets(t, "a")...)

	w.Expect(restarts(w.edit(func(etcd *v1alpha1.Etcd) { etcd.Spec.Certificates = nil }))).To(BeEmpty())
	w.Expect(*w.etcd().Status.PeerURLTLSEnabled).To(BeTrue())

	w.Expect(w.edit(setting(
		"{etcd: {additionalAdvertisePeerURLs: [{memberName: db-0, urls: ['http://a:1']}]}}"))).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("cannot be turned off while there are several"))
}

func TestTheSpecsOwnPeerCACannotBeDroppedFromSeveralMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 2, etcd: {peerUrlTls: "+tlsOf("a")+"}}", tlsSecrets(t, "a")...)

	w.Expect(w.edit(setting("{etcd: {peerUrlTls: null}}"))).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("the issuer cannot change"))
}

// peerCredentials are the bundle and the certificate that a pod mounts for its peers, as they are now.
func (w *world) peerCredentials(pod corev1.Pod) *corev1.Secret {
	mounted := map[string]*corev1.Secret{}
	for _, volume := range pod.Spec.Volumes {
		if volume.Name == peerTLS.ca || volume.Name == peerTLS.server {
			mounted[volume.Name] = get[corev1.Secret](w, volume.Secret.SecretName)
		}
	}

	pair := mounted[peerTLS.server].Data

	return secret("", map[string][]byte{
		"ca.crt":  mounted[peerTLS.ca].Data["ca.crt"],
		"tls.crt": pair["tls.crt"],
		"tls.key": pair["tls.key"],
	})
}

func TestMembersTrustEachOtherOnTheWayToTheSpecsOwnCertificates(t *testing.T) {
	for name, replicas := range map[string]string{"three stay three": "3", "one becomes three": "1"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "{replicas: "+replicas+"}", tlsSecrets(t, "a")...)
			w.Expect(w.Edit(setting("{replicas: 3, etcd: {peerUrlTls: " + tlsOf("a") + "}}"))).To(Succeed())

			startedWith := map[types.UID]*corev1.Secret{}
			for quiet := 0; quiet < 3; {
				var pods corev1.PodList
				w.Expect(w.Client.List(t.Context(), &pods, client.InNamespace(w.Namespace))).To(Succeed())

				var listed []*corev1.Secret
				for _, pod := range pods.Items {
					if startedWith[pod.UID] == nil {
						startedWith[pod.UID] = w.peerCredentials(pod)
					}

					if slices.ContainsFunc(w.Model.Members(), func(peer member.Peer) bool { return strings.Contains(peer.PeerURLs[0], "//"+pod.Name+".") }) {
						listed = append(listed, startedWith[pod.UID])
					}
				}

				for _, one := range listed {
					for _, other := range listed {
						w.Expect(trusts(one, other, "")).To(Succeed())
					}
				}

				busy, err := w.Round()
				w.Expect(err).NotTo(HaveOccurred())
				quiet++

				if busy {
					quiet = 0
				}
			}

			w.Expect(w.Model.Members()).To(HaveLen(3))
			w.Expect(w.peerCredentials(*get[corev1.Pod](w, "db-0")).Data["ca.crt"]).To(Equal(get[corev1.Secret](w, "a-ca").Data["ca.crt"]))
			w.Expect(w.condition("Reconciling")).To(HavePrefix("False"))
		})
	}
}

func TestIssuedCAsOutliveTheEtcd(t *testing.T) {
	const spec = "{replicas: 1, certificates: {client: true}}"

	w := newWorld(t, spec)
	heldByAClient := get[corev1.Secret](w, v1alpha1.ClientSecretName("db"))

	w.deleteEtcd()
	w.Expect(w.Create(etcdWith(spec))).To(Succeed())
	w.settle()

	server := get[corev1.Secret](w, "db-server-tls")
	w.Expect(trusts(heldByAClient, server, "db-client")).To(Succeed())
	w.Expect(trusts(server, heldByAClient, "")).To(Succeed())
	w.Expect(get[corev1.Secret](w, "db-keyring").OwnerReferences).To(BeEmpty())
}

func TestAFaultyCertificateIsNamed(t *testing.T) {
	ca := certs.NewAuthority(t)
	good := ca.Issue(t, "server", "db-local")
	other := certs.NewAuthority(t).Issue(t, "server", "db-local")
	expired := ca.IssueUntil(t, time.Now().Add(-time.Minute), "server", "db-local")
	w := newWorld(t,
		"{replicas: 2, etcd: {peerUrlTls: {tlsCASecretRef: {name: ca}, serverTLSSecretRef: {name: pair}}}}",
		secret("ca", map[string][]byte{"ca.crt": ca.Cert}), secret("pair", map[string][]byte{"tls.crt": good.Cert, "tls.key": good.Key}))
	w.Expect(w.condition("CertificatesValid")).To(MatchRegexp(`^False NameMismatch: spec.etcd.peerUrlTls.serverTLSSecretRef: .* https://db-0\.db-peer\.`))

	for cause, pair := range map[string]certs.Pair{
		"holds a certificate that expired at":             expired,
		"holds a certificate that no CA in Secret ca has": other,
		"holds a key in tls.key that does not match":      {Cert: good.Cert, Key: other.Key},
		"has no key tls.key":                              {Cert: good.Cert},
	} {
		w.Expect(w.changeSecret("pair", func(data map[string][]byte) {
			data["tls.crt"] = pair.Cert
			data["tls.key"] = pair.Key
		})).To(BeEmpty())

		w.Expect(w.condition("CertificatesValid")).To(HavePrefix("False InvalidSecret: spec.etcd.peerUrlTls.serverTLSSecretRef: Secret pair " + cause))
	}
}
