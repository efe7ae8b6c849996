package agent_test

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/authpb"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member/certtest"
)

// secure turns TLS on. No certificate names localhost, 127.0.0.1, or the client port's address.
func (c *cluster) secure(ca *certtest.Authority) *tls.Config {
	dir := c.t.TempDir()
	file := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		NewWithT(c.t).Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
		return path
	}
	section := func(name string, pair certtest.Pair) map[string]any {
		return map[string]any{
			"cert-file": file(name+".crt", pair.Cert), "key-file": file(name+".key", pair.Key),
			"trusted-ca-file": file("ca.crt", ca.Cert), "client-cert-auth": true,
		}
	}
	server, client := ca.Issue(c.t, "server", "main-local"), ca.Issue(c.t, "client")
	// Peers call from 127.0.0.1, so they get in only if etcd skips the check of their address.
	peers := section("peer", ca.Issue(c.t, "peer", c.subnet+"1", c.subnet+"2"))
	peers["skip-client-san-verification"] = true
	c.shared["client-transport-security"], c.shared["peer-transport-security"] = section("server", server), peers

	c.config.Client.TLS, c.config.Peer.TLS = true, true
	c.config.Credentials = &member.CredentialFiles{
		CA: file("ca.crt", ca.Cert), ServerCert: file("server.crt", server.Cert),
		Cert: file("client.crt", client.Cert), Key: file("client.key", client.Key),
	}
	security, err := member.Credentials{CA: ca.Cert, ServerCert: server.Cert, Cert: client.Cert, Key: client.Key}.TLSConfig()
	NewWithT(c.t).Expect(err).NotTo(HaveOccurred())
	return security
}

func (p *pod) enableAuthentication(security *tls.Config) {
	client, ctx := p.client(security), p.t.Context()
	root := &etcdserverpb.AuthUserAddRequest{Name: "root", Options: &authpb.UserAddOptions{NoPassword: true}}
	p.g.Expect(client.UserAdd(ctx, root)).Error().NotTo(HaveOccurred())
	p.g.Expect(client.UserGrantRole(ctx, &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"})).Error().NotTo(HaveOccurred())
	p.g.Expect(client.AuthEnable(ctx, &etcdserverpb.AuthEnableRequest{})).Error().NotTo(HaveOccurred())
}

func TestTLS(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *cluster) {
		ca := certtest.NewAuthority(t)
		security := c.secure(ca)
		p := c.found(2)[0]
		renew := func(pair certtest.Pair) {
			g.Expect(os.WriteFile(c.config.Credentials.Cert, pair.Cert, 0o600)).To(Succeed())
			g.Expect(os.WriteFile(c.config.Credentials.Key, pair.Key, 0o600)).To(Succeed())
		}

		renew(certtest.NewAuthority(t).Issue(t, "stranger"))
		p.await(data(), Not(serving()), problem("spec.etcd.clientUrlTls"))
		renew(ca.Issue(t, "renewed"))
		p.await(serving(), HaveField("Problem", ""))

		p.enableAuthentication(security)
		p.await(serving())
		g.Expect(p.starts()).To(HaveLen(1))
	})
}

func TestAuthenticationAndAFullDatabaseStillServe(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *cluster) {
		c.shared["quota-backend-bytes"] = 256 << 10
		p := c.found(1)[0]
		before := p.await(serving(), HaveField("Leader", true))

		tooMuch := &etcdserverpb.PutRequest{Key: []byte("key"), Value: make([]byte, 1<<20)}
		g.Expect(p.client(nil).Put(t.Context(), tooMuch)).Error().To(MatchError(ContainSubstring("space exceeded")))
		g.Eventually(p.report).Should(Equal(before))

		p.enableAuthentication(nil)
		g.Expect(p.client(nil).Range(t.Context(), &etcdserverpb.RangeRequest{Key: tooMuch.Key})).Error().To(MatchError(ContainSubstring("user name is empty")))
		g.Eventually(p.report).Should(Equal(before))
	})
}
