package supervisor_test

import (
	"crypto/tls"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/authpb"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func enableAuthentication(t *testing.T, p *agentpods.Pod, security *tls.Config) {
	client := p.Client(security)
	ctx := t.Context()
	root := &etcdserverpb.AuthUserAddRequest{Name: "root", Options: &authpb.UserAddOptions{NoPassword: true}}
	NewWithT(t).Expect(client.UserAdd(ctx, root)).Error().NotTo(HaveOccurred())
	NewWithT(t).Expect(client.UserGrantRole(ctx, &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"})).Error().NotTo(HaveOccurred())
	NewWithT(t).Expect(client.AuthEnable(ctx, &etcdserverpb.AuthEnableRequest{})).Error().NotTo(HaveOccurred())
}

func TestTLS(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		ca := certs.NewAuthority(t)
		security := c.Secure(ca)
		p := c.Found(2)[0]

		renew := func(pair certs.Pair) {
			g.Expect(os.WriteFile(c.Config.Credentials.Cert, pair.Cert, 0o600)).To(Succeed())
			g.Expect(os.WriteFile(c.Config.Credentials.Key, pair.Key, 0o600)).To(Succeed())
		}

		renew(certs.NewAuthority(t).Issue(t, "stranger"))
		p.Await(data(), Not(serving()), problem("spec.etcd.clientUrlTls"))
		renew(ca.Issue(t, "renewed"))
		p.Await(serving(), HaveField("Problem", ""))

		enableAuthentication(t, p, security)
		p.Await(serving())
		g.Expect(p.Starts()).To(HaveLen(1))
	})
}

func TestAuthenticationAndAFullDatabaseStillServe(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		c.Shared["quota-backend-bytes"] = 256 << 10
		p := c.Found(1)[0]
		before := p.Await(serving(), HaveField("Leader", true))

		tooMuch := &etcdserverpb.PutRequest{Key: []byte("key"), Value: make([]byte, 1<<20)}
		g.Expect(p.Client(nil).Put(t.Context(), tooMuch)).Error().To(MatchError(ContainSubstring("space exceeded")))
		g.Eventually(p.Report).Should(sameMember(before))

		enableAuthentication(t, p, nil)
		g.Expect(p.Client(nil).Range(t.Context(), &etcdserverpb.RangeRequest{Key: tooMuch.Key})).Error().To(MatchError(ContainSubstring("user name is empty")))
		g.Eventually(p.Report).Should(sameMember(before))
	})
}
