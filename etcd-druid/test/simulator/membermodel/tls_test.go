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
	clientTLS := cluster.EnableTLS(certs.NewAuthority(t))

	env := &realEnvironment{Network: quorum.NewNetwork(), t: t}
	env.pods[0] = cluster.Found(1)[0]
	s := script{t: t, environment: env}

	server, members := s.awaitServer(0)
	step := basedOn(members, addLearner([]string{cluster.Pod(1).PeerURL()}))
	change := func() error { return env.Change(t.Context(), server, step) }

	g.Expect(change()).NotTo(Succeed(), "plain text")

	server.TLS = clientTLS.Clone()
	server.TLS.RootCAs = x509.NewCertPool()
	g.Eventually(change).Should(MatchError(ContainSubstring("unknown authority")))

	server.TLS = clientTLS.Clone()
	server.TLS.Certificates = nil
	g.Expect(change()).NotTo(Succeed(), "no client certificate")

	g.Expect(s.await(0, serving).Members).To(Equal(members))

	// If a reply is lost, the next attempt finds that the member list has changed.
	server.TLS = clientTLS
	g.Eventually(change).Should(Or(Succeed(), MatchError(quorum.ErrNotYet)))
	g.Expect(s.await(0, serving).Members).To(HaveLen(2))
}
