package etcd_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// clientSecret loads the Secret for clients as it is now.
func (c *cluster) clientSecret(ctx context.Context) (*tls.Config, error) {
	secret := &corev1.Secret{ObjectMeta: c.meta(druid.ClientSecretName(c.name))}
	if err := api.Get(ctx, client.ObjectKeyFromObject(secret), secret); err != nil {
		return nil, err
	}

	pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	config := &tls.Config{
		RootCAs:      x509.NewCertPool(),
		ServerName:   c.name + "-client." + c.namespace + ".svc",
		Certificates: []tls.Certificate{pair},
	}

	config.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])

	return config, err
}

// followClientSecret has the clients load it again every few seconds, as those with a mounted one do.
func (c *cluster) followClientSecret(ctx context.Context) (first *tls.Config) {
	GinkgoHelper()

	Eventually(ctx, func() (err error) {
		first, err = c.clientSecret(ctx)
		return err
	}).Should(Succeed())

	var latest atomic.Pointer[tls.Config]
	latest.Store(first)

	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if config, err := c.clientSecret(ctx); err == nil {
			latest.Store(config)
		}
	}, 3*time.Second)

	c.tls = &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection does it, with the latest roots.
		VerifyConnection: func(state tls.ConnectionState) error {
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{
				Roots:   latest.Load().RootCAs,
				DNSName: first.ServerName,
			})

			return err
		},
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return &latest.Load().Certificates[0], nil
		},
	}

	return first
}

var _ = Describe("Issued certificates", Label("certificates"), func() {
	It("are renewed with no restart, and their CAs rotated with no outage", func(ctx SpecContext) {
		etcd := example("etcd-issued.yaml")
		etcd.Spec.Certificates.Overlap = &metav1.Duration{Duration: 5 * time.Second}
		c := newCluster(ctx, etcd.Name)
		c.submit(ctx, etcd)
		first := c.followClientSecret(ctx)
		c.startTraffic(ctx)

		Expect(c.restarts(ctx, func() {
			c.change(ctx, "adding a name, which renews the members' certificate", func() {
				c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Certificates.Hosts = []string{"etcd.example"} })
				renamed := &cluster{addresses: c.addresses, tls: first.Clone()}
				renamed.tls.ServerName = "etcd.example"
				for ordinal := range 3 {
					Eventually(ctx, renamed.memberStatus).WithArguments(ordinal).WithPolling(2 * time.Second).
						ShouldNot(BeNil())
				}
			})
		})).To(BeEmpty())

		Expect(c.restarts(ctx, func() {
			c.change(ctx, "rotating both CAs", func() {
				kind.Run(ctx, "kubectl", "-n", c.namespace, "annotate", "etcd", c.name, druid.RotateCAAnnotation+"=now")
				Eventually(ctx, c.condition(druid.ConditionCertificatesValid)).Should(HavePrefix("True RotatingCA"))
				Eventually(ctx, c.condition(druid.ConditionCertificatesValid)).WithTimeout(8 * time.Minute).
					Should(HavePrefix("True Issued"))
			})
		})).To(HaveLen(9))

		By("calling with a certificate of the old CA")
		current, err := c.clientSecret(ctx)
		Expect(err).NotTo(HaveOccurred())
		current.Certificates = first.Certificates
		Expect((&cluster{addresses: c.addresses, tls: current}).members(ctx)).Error().To(HaveOccurred())
		c.verify(ctx)
	})

	It("secure the peers of a running cluster", func(ctx SpecContext) {
		// An address of its own, for a member that never runs, keeps the default of peer TLS away.
		c := create(ctx, func(spec *druid.EtcdSpec) {
			spec.Etcd.AdditionalAdvertisePeerURLs = []druid.MemberPeerURLs{{
				MemberName: "demo-4",
				URLs:       []string{"http://unused.invalid:2380"},
			}}
		})

		members := c.memberIDs(ctx)

		Expect(c.restarts(ctx, func() {
			c.change(ctx, "turning TLS on for peers", func() {
				c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.AdditionalAdvertisePeerURLs = nil })
				Eventually(ctx, c.get).WithTimeout(6 * time.Minute).
					Should(HaveField("Status.PeerURLTLSEnabled", HaveValue(BeTrue())))
			})
		})).To(HaveLen(6))

		Expect(c.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))
		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})

	It("give way to the spec's own, as when Gardener scales out", func(ctx SpecContext) {
		c := create(ctx, replicas(1))
		c.storePeerCertificates(ctx)

		c.edit(ctx, func(spec *druid.EtcdSpec) {
			spec.Replicas = 3
			spec.Etcd.PeerURLTLS = example("etcd-tls.yaml").Spec.Etcd.PeerURLTLS
		})

		c.settle(ctx)

		c.verify(ctx)
	})

	It("give way to the spec's own with no outage", func(ctx SpecContext) {
		c := create(ctx)
		c.storePeerCertificates(ctx)

		c.change(ctx, "changing to the spec's own peer certificates", func() {
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.PeerURLTLS = example("etcd-tls.yaml").Spec.Etcd.PeerURLTLS })

			issued := func() error { return c.byHand(ctx, "get", "secret", c.name+"-peer-tls") }
			Eventually(ctx, issued).WithTimeout(8 * time.Minute).Should(MatchError(ContainSubstring("not found")))
		})

		c.verify(ctx)
	})
})
