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

	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// clientSecret returns a TLS configuration from the current content of the Secret that the operator issues for
// clients.
func (c *testCluster) clientSecret(ctx context.Context) (*tls.Config, error) {
	secret := &corev1.Secret{ObjectMeta: c.meta(druid.ClientSecretName(c.name))}
	if err := api.Get(ctx, client.ObjectKeyFromObject(secret), secret); err != nil {
		return nil, err
	}

	pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	if err != nil {
		return nil, err
	}

	config := &tls.Config{
		RootCAs:      x509.NewCertPool(),
		ServerName:   c.name + "-client." + c.namespace + ".svc",
		Certificates: []tls.Certificate{pair},
	}

	config.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])

	return config, nil
}

// followClientSecret makes the clients reload their Secret every few seconds, as clients with a mounted Secret do.
// It returns the configuration that it loaded first.
func (c *testCluster) followClientSecret(ctx context.Context) *tls.Config {
	GinkgoHelper()

	var first *tls.Config

	Eventually(ctx, func() error {
		var err error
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
		etcd := exampleEtcd("etcd-issued.yaml")
		etcd.Spec.Certificates.Overlap = &metav1.Duration{Duration: 5 * time.Second}
		cluster := newCluster(ctx, etcd.Name)
		cluster.createEtcd(ctx, etcd)
		first := cluster.followClientSecret(ctx)
		cluster.startTraffic(ctx)

		restarted := cluster.recordRestarts(ctx, func() {
			cluster.changeWhileServing(ctx, "adding a name, which renews the members' certificate", func() {
				cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Certificates.Hosts = []string{"etcd.example"} })

				renamed := &testCluster{addresses: cluster.addresses, tls: first.Clone()}
				renamed.tls.ServerName = "etcd.example"

				for ordinal := range 3 {
					Eventually(ctx, renamed.memberStatus).WithArguments(ordinal).WithPolling(2 * time.Second).
						ShouldNot(BeNil())
				}
			})
		})
		Expect(restarted).To(BeEmpty())

		restarted = cluster.recordRestarts(ctx, func() {
			cluster.changeWhileServing(ctx, "rotating both CAs", func() {
				cluster.kubectl(ctx, "annotate", "etcd", cluster.name, druid.RotateCAAnnotation+"=now")
				Eventually(ctx, cluster.condition(druid.ConditionCertificatesValid)).
					Should(HavePrefix("True RotatingCA"))
				Eventually(ctx, cluster.condition(druid.ConditionCertificatesValid)).WithTimeout(8 * time.Minute).
					Should(HavePrefix("True Issued"))
			})
		})
		Expect(restarted).To(HaveLen(9))

		By("calling with a certificate of the old CA")
		current, err := cluster.clientSecret(ctx)
		Expect(err).NotTo(HaveOccurred())

		current.Certificates = first.Certificates
		outdated := &testCluster{addresses: cluster.addresses, tls: current}
		Expect(outdated.members(ctx)).Error().To(HaveOccurred())

		cluster.verifyHistory(ctx)
	})

	It("secure the peers of a running cluster", func(ctx SpecContext) {
		// Peer TLS is not on by default if the spec lists peer URLs. The member that is named here never runs.
		cluster := createCluster(ctx, func(spec *druid.EtcdSpec) {
			spec.Etcd.AdditionalAdvertisePeerURLs = []druid.MemberPeerURLs{{
				MemberName: "demo-4",
				URLs:       []string{"http://unused.invalid:2380"},
			}}
		})

		members := cluster.memberIDs(ctx)

		restarted := cluster.recordRestarts(ctx, func() {
			cluster.changeWhileServing(ctx, "turning TLS on for peers", func() {
				cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.AdditionalAdvertisePeerURLs = nil })
				Eventually(ctx, cluster.getEtcd).WithTimeout(6 * time.Minute).
					Should(HaveField("Status.PeerURLTLSEnabled", HaveValue(BeTrue())))
			})
		})
		Expect(restarted).To(HaveLen(6))

		Expect(cluster.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))
		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})

	It("give way to the spec's own, as when Gardener scales out", func(ctx SpecContext) {
		cluster := createCluster(ctx, withReplicas(1))
		cluster.storePeerCertificates(ctx)

		cluster.edit(ctx, func(spec *druid.EtcdSpec) {
			spec.Replicas = 3
			spec.Etcd.PeerURLTLS = exampleEtcd("etcd-tls.yaml").Spec.Etcd.PeerURLTLS
		})

		cluster.awaitSettled(ctx)

		cluster.verifyHistory(ctx)
	})

	It("give way to the spec's own with no outage", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		cluster.storePeerCertificates(ctx)

		cluster.changeWhileServing(ctx, "changing to the spec's own peer certificates", func() {
			cluster.edit(ctx, func(spec *druid.EtcdSpec) {
				spec.Etcd.PeerURLTLS = exampleEtcd("etcd-tls.yaml").Spec.Etcd.PeerURLTLS
			})

			getIssuedSecret := func() error {
				return cluster.tryKubectl(ctx, "get", "secret", cluster.name+"-peer-tls")
			}
			Eventually(ctx, getIssuedSecret).WithTimeout(8 * time.Minute).
				Should(MatchError(ContainSubstring("not found")))
		})

		cluster.verifyHistory(ctx)
	})
})
