package etcd_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// issueCertificate returns a certificate that the CA has signed. If ca is nil, it returns a new, self-signed CA.
func issueCertificate(ca *tls.Certificate, name string, hosts []string, usages ...x509.ExtKeyUsage) *tls.Certificate {
	GinkgoHelper()

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Expect(err).NotTo(HaveOccurred())

	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		DNSNames:    hosts,
		ExtKeyUsage: usages,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(time.Hour),
	}

	if ca == nil {
		template.IsCA = true
		template.BasicConstraintsValid = true
		template.KeyUsage = x509.KeyUsageCertSign
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}

	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, &key.PublicKey, ca.PrivateKey)
	Expect(err).NotTo(HaveOccurred())

	leaf, err := x509.ParseCertificate(der)
	Expect(err).NotTo(HaveOccurred())

	return &tls.Certificate{Certificate: [][]byte{der}, Leaf: leaf, PrivateKey: key}
}

// storeCertificate creates a Secret that is named after the certificate's common name. A CA is stored without its key.
func (c *testCluster) storeCertificate(ctx context.Context, certificate *tls.Certificate) {
	GinkgoHelper()

	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw})
	data := map[string][]byte{"ca.crt": certPEM}
	if !certificate.Leaf.IsCA {
		key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
		Expect(err).NotTo(HaveOccurred())

		data = map[string][]byte{
			"tls.crt": certPEM,
			"tls.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		}
	}

	Expect(api.Create(ctx, &corev1.Secret{
		ObjectMeta: c.meta(certificate.Leaf.Subject.CommonName),
		Data:       data,
	})).To(Succeed())
}

// storePeerCertificates makes the Secrets that the peers of the example with TLS use.
func (c *testCluster) storePeerCertificates(ctx context.Context) {
	GinkgoHelper()

	peers := "*." + c.name + "-peer." + c.namespace + ".svc"
	ca := issueCertificate(nil, "secure-peer-ca", nil)

	c.storeCertificate(ctx, ca)
	c.storeCertificate(ctx, issueCertificate(ca, "secure-peer-server", []string{peers, peers + ".cluster.local"},
		x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth))
}

var _ = Describe("TLS", func() {
	It("works with certificates that name neither localhost nor an address", func(ctx SpecContext) {
		etcd := exampleEtcd("etcd-tls.yaml")
		cluster := newCluster(ctx, etcd.Name)
		cluster.createEtcd(ctx, etcd)

		By("waiting to be told of the missing Secrets")
		Eventually(ctx, cluster.condition(druid.ConditionStalled)).
			Should(And(HavePrefix("True"), ContainSubstring("spec.etcd.clientUrlTls")))
		Expect(cluster.pods(ctx)).To(BeEmpty())

		By("creating them")
		service := "secure-client." + cluster.namespace + ".svc"
		ca := issueCertificate(nil, "secure-ca", nil)
		server := issueCertificate(ca, "secure-server", []string{"secure-local", service}, x509.ExtKeyUsageServerAuth)
		user := issueCertificate(ca, "secure-client", nil, x509.ExtKeyUsageClientAuth)

		cluster.storeCertificate(ctx, ca)
		cluster.storeCertificate(ctx, user)
		cluster.storeCertificate(ctx, server)
		cluster.storePeerCertificates(ctx)

		cluster.tls = &tls.Config{
			RootCAs:      x509.NewCertPool(),
			ServerName:   service,
			Certificates: []tls.Certificate{*user},
		}
		cluster.tls.RootCAs.AddCert(ca.Leaf)
		cluster.startTraffic(ctx)
		Expect(cluster.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))

		By("calling without a certificate, and without TLS")
		anonymous := &testCluster{
			addresses: cluster.addresses,
			tls:       &tls.Config{RootCAs: cluster.tls.RootCAs, ServerName: service},
		}
		Expect(anonymous.members(ctx)).Error().To(HaveOccurred())
		anonymous.tls = nil
		Expect(anonymous.members(ctx)).Error().To(HaveOccurred())

		cluster.expectReplaced(ctx, "wiping the volume", cluster.podName(1), cluster.wipeVolume)

		cluster.verifyHistory(ctx)

		By("deleting the Etcd, which releases its Secrets")

		finalizers := func(ctx context.Context) ([]string, error) {
			secret := &corev1.Secret{ObjectMeta: cluster.meta("secure-server")}
			err := api.Get(ctx, client.ObjectKeyFromObject(secret), secret)

			return secret.Finalizers, err
		}

		Expect(finalizers(ctx)).To(ConsistOf(druid.Finalizer))
		cluster.deleteEtcd(ctx)
		Expect(finalizers(ctx)).To(BeEmpty())
	})
})
