package membermodel_test

import (
	"crypto/x509"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// The operator dials a pod's address, and the server's certificate names only main-local.
func TestChangeOverTLS(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	cluster := agentpods.NewCluster(t, "3.6")
	security := cluster.Secure(certs.NewAuthority(t))
	w := &processes{Network: quorum.NewNetwork(), t: t}
	w.pods[0] = cluster.Found(1)[0]
	s := script{t: t, world: w}
	server, list := s.serverFor(0)
	step := quorum.Step{Verb: quorum.AddLearner, PeerURLs: []string{cluster.Pod(1).PeerURL()}, Expect: list}
	change := func() error { return w.Change(t.Context(), server, step) }

	g.Expect(change()).NotTo(Succeed(), "plain text")
	server.TLS = security.Clone()
	server.TLS.RootCAs = x509.NewCertPool()
	g.Eventually(change).Should(MatchError(ContainSubstring("unknown authority")))
	server.TLS = security.Clone()
	server.TLS.Certificates = nil
	g.Expect(change()).NotTo(Succeed(), "no client certificate")
	g.Expect(s.await(0, serving).Members).To(Equal(list))

	server.TLS = security

	// If a reply is lost, the next attempt finds the list changed.
	g.Eventually(change).Should(Or(Succeed(), MatchError(quorum.ErrNotYet)))
	g.Expect(s.await(0, serving).Members).To(HaveLen(2))
}
