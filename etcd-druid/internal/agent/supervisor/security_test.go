package supervisor_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/authpb"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func enableAuthentication(t *testing.T, client agentpods.Client) {
	g := NewWithT(t)
	ctx := t.Context()

	addRoot := &etcdserverpb.AuthUserAddRequest{Name: "root", Options: &authpb.UserAddOptions{NoPassword: true}}
	g.Expect(client.UserAdd(ctx, addRoot)).Error().NotTo(HaveOccurred())

	grantRoot := &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"}
	g.Expect(client.UserGrantRole(ctx, grantRoot)).Error().NotTo(HaveOccurred())

	g.Expect(client.AuthEnable(ctx, &etcdserverpb.AuthEnableRequest{})).Error().NotTo(HaveOccurred())
}

func TestTLS(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		ca := certs.NewAuthority(t)
		tlsConfig := cluster.EnableTLS(ca)
		pod := cluster.Found(2)[0]

		replaceClientCertificate := func(pair certs.Pair) {
			g.Expect(os.WriteFile(cluster.Config.Credentials.Cert, pair.Cert, 0o600)).To(Succeed())
			g.Expect(os.WriteFile(cluster.Config.Credentials.Key, pair.Key, 0o600)).To(Succeed())
		}

		otherCA := certs.NewAuthority(t)
		replaceClientCertificate(otherCA.Issue(t, "stranger"))
		pod.Await(hasData(), Not(isServing()), hasProblem("spec.etcd.clientUrlTls"))

		replaceClientCertificate(ca.Issue(t, "renewed"))
		pod.Await(isServing(), hasNoProblem())

		enableAuthentication(t, pod.Client(tlsConfig))
		pod.Await(isServing())

		g.Expect(pod.Starts()).To(HaveLen(1))
	})
}

func TestAuthenticationAndAFullDatabaseStillServe(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		cluster.Shared["quota-backend-bytes"] = 256 << 10
		pod := cluster.Found(1)[0]
		before := pod.Await(isServing(), HaveField("Leader", true))
		client := pod.Client(nil)
		key := []byte("key")

		_, err := client.Put(t.Context(), &etcdserverpb.PutRequest{Key: key, Value: make([]byte, 1<<20)})
		g.Expect(err).To(MatchError(ContainSubstring("space exceeded")))
		g.Eventually(pod.Report).Should(sameMember(before))

		enableAuthentication(t, client)
		_, err = client.Range(t.Context(), &etcdserverpb.RangeRequest{Key: key})
		g.Expect(err).To(MatchError(ContainSubstring("user name is empty")))
		g.Eventually(pod.Report).Should(sameMember(before))
	})
}
