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

// issue returns a certificate that the CA signs. With no CA it returns a new one.
func issue(ca *tls.Certificate, name string, hosts []string, usages ...x509.ExtKeyUsage) *tls.Certificate {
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

// store puts a certificate in the Secret that has its name, and a CA without its key.
func (c *cluster) store(ctx context.Context, certificate *tls.Certificate) {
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
func (c *cluster) storePeerCertificates(ctx context.Context) {
	GinkgoHelper()

	peers := "*." + c.name + "-peer." + c.namespace + ".svc"
	ca := issue(nil, "secure-peer-ca", nil)

	c.store(ctx, ca)
	c.store(ctx, issue(ca, "secure-peer-server", []string{peers, peers + ".cluster.local"},
		x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth))
}

var _ = Describe("TLS", func() {
	It("works with certificates that name neither localhost nor an address", func(ctx SpecContext) {
		etcd := example("etcd-tls.yaml")
		c := newCluster(ctx, etcd.Name)
		c.submit(ctx, etcd)

		By("waiting to be told of the missing Secrets")
		Eventually(ctx, c.condition(druid.ConditionStalled)).
			Should(And(HavePrefix("True"), ContainSubstring("spec.etcd.clientUrlTls")))
		Expect(c.pods(ctx)).To(BeEmpty())

		By("creating them")
		service := "secure-client." + c.namespace + ".svc"
		ca := issue(nil, "secure-ca", nil)
		user := issue(ca, "secure-client", nil, x509.ExtKeyUsageClientAuth)

		c.store(ctx, ca)
		c.store(ctx, user)
		c.store(ctx, issue(ca, "secure-server", []string{"secure-local", service}, x509.ExtKeyUsageServerAuth))
		c.storePeerCertificates(ctx)

		c.tls = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: service, Certificates: []tls.Certificate{*user}}
		c.tls.RootCAs.AddCert(ca.Leaf)
		c.startTraffic(ctx)
		Expect(c.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))

		By("calling without a certificate, and without TLS")
		stranger := &cluster{addresses: c.addresses, tls: &tls.Config{RootCAs: c.tls.RootCAs, ServerName: service}}
		Expect(stranger.members(ctx)).Error().To(HaveOccurred())
		stranger.tls = nil
		Expect(stranger.members(ctx)).Error().To(HaveOccurred())

		c.survives(ctx, "wiping the volume", c.podName(1), c.wipe)
		c.verify(ctx)

		By("deleting the Etcd, which releases its Secrets")

		finalizers := func(ctx context.Context) ([]string, error) {
			secret := &corev1.Secret{ObjectMeta: c.meta("secure-server")}
			err := api.Get(ctx, client.ObjectKeyFromObject(secret), secret)

			return secret.Finalizers, err
		}

		Expect(finalizers(ctx)).To(ConsistOf(druid.Finalizer))
		c.delete(ctx)
		Expect(finalizers(ctx)).To(BeEmpty())
	})
})
