package supervisor_test

import (
	"bytes"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestALoneMembersShortenedLogIsDamageAndItsDatabaseStillRecovers(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *agentpods.Cluster) {
		p := c.Found(1)[0]
		p.Put(20)
		p.Stop()

		firstValue := bytes.Index(p.Read(segment), []byte(agentpods.Marker))
		g.Expect(os.Truncate(p.Path(segment), int64(firstValue))).To(Succeed())
		p.Start()
		report := p.Await(damaged(), stopped(), problem("cut short"))

		p.Order(member.Order{Verb: member.Freeze, Token: report.Token, Recovery: "mend"})
		report = p.Await(HaveField("Frozen", "mend"))
		p.Order(member.Order{Verb: member.Restore, Token: report.Token, Recovery: "mend", ClusterID: 7, Revision: 1000})

		p.Await(serving())
		g.Expect(p.Count()).To(Equal(20))
	})
}

func TestTheDefaultImageDoesNotConvertOlderData(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	c := agentpods.NewCluster(t, "3.5")

	p := c.Found(1)[0]
	p.Await(HaveField("ClusterVersion", "3.5.0"))
	p.Put(3)
	p.Stop()

	old := c.Etcd
	before := p.Read(database)
	c.Etcd = testenv.Program(t, "etcd-3.6")
	c.Config.KeepVersion = true
	p.Start()
	p.Await(stopped(), HaveField("OtherVersion", true), HaveField("DataVersion", "3.5.0"))
	p.Stop()
	g.Expect(bytes.Equal(p.Read(database), before)).To(BeTrue())

	c.Etcd = old
	p.Start()
	p.Await(serving())
	g.Expect(p.Count()).To(Equal(3))
}
