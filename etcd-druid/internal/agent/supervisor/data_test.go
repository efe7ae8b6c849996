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

func TestASingleMembersShortenedLogIsDamageAndItsDatabaseStillRecovers(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, cluster *agentpods.Cluster) {
		pod := cluster.Found(1)[0]
		pod.PutKeys(20)
		pod.Stop()

		g.Expect(os.Truncate(pod.Path(firstSegment), int64(offsetOfFirstValue(pod)))).To(Succeed())
		pod.Start()
		damaged := pod.Await(isDamaged(), isStopped(), hasProblem("cut short"))

		pod.Order(member.Order{Verb: member.Freeze, Token: damaged.Token, Recovery: "mend"})
		frozen := pod.Await(HaveField("Frozen", "mend"))
		pod.Order(member.Order{
			Verb:      member.Restore,
			Token:     frozen.Token,
			Recovery:  "mend",
			ClusterID: 7,
			Revision:  1000,
		})

		pod.Await(isServing())
		g.Expect(pod.CountKeys()).To(Equal(20))
	})
}

func TestTheDefaultImageDoesNotConvertOlderData(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	cluster := agentpods.NewCluster(t, "3.5")

	pod := cluster.Found(1)[0]
	pod.Await(HaveField("ClusterVersion", "3.5.0"))
	pod.PutKeys(3)
	pod.Stop()
	olderEtcd := cluster.Etcd
	databaseBefore := pod.Read(databaseFile)

	cluster.Etcd = testenv.Program(t, "etcd-3.6")
	cluster.Config.KeepVersion = true
	pod.Start()
	pod.Await(isStopped(), HaveField("OtherVersion", true), HaveField("DataVersion", "3.5.0"))
	pod.Stop()
	g.Expect(bytes.Equal(pod.Read(databaseFile), databaseBefore)).To(BeTrue(), "the database must not change")

	cluster.Etcd = olderEtcd
	pod.Start()
	pod.Await(isServing())
	g.Expect(pod.CountKeys()).To(Equal(3))
}
