package membermodel_test

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// onOldestAndNewest leaves 3.6, the default, to the suite on kind.
func onOldestAndNewest(t *testing.T, test func(*testing.T, *agentpods.Cluster)) {
	t.Parallel()

	for _, version := range []string{"3.5", "3.7"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, agentpods.NewCluster(t, version))
		})
	}
}

func TestRealDatabaseIsHealedOfNoSpace(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		cluster.Shared["quota-backend-bytes"] = 4 << 20
		o := operate(t, cluster, 0, nil)
		o.pods[0].Put(3)
		client := o.pods[0].Client(nil)
		overwrite := func() error {
			_, err := client.Put(t.Context(), &etcdserverpb.PutRequest{
				Key:   []byte("key0"),
				Value: make([]byte, 200<<10),
			})

			return err
		}

		o.Eventually(overwrite).Should(MatchError(ContainSubstring("database space exceeded")))
		o.Eventually(func() string { return o.observe().DatabaseTrouble().Reason }).Should(Equal("NoSpace"))
		o.until(func(pending []string) bool { return len(pending) == 0 && o.count(quorum.Disarm) > 0 })
		o.Expect(o.count(quorum.Compact)).To(BeNumerically(">", 0))
		o.Eventually(overwrite).Should(Succeed())

		for _, p := range o.pods {
			p.Await(HaveField("Database", And(Not(BeNil()), HaveField("Size", BeNumerically("<", 2<<20)), HaveField("Alarms", BeEmpty()))))
			o.Expect(p.Count()).To(Equal(3))
		}
	})
}

func TestRealMemberWithAlteredDataIsReplaced(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		cluster.Shared["compact-hash-check-time"] = time.Second
		cluster.Shared["experimental-compact-hash-check-time"] = time.Second
		o := operate(t, cluster, 0, nil)
		victim := o.pods[2]
		victim.Put(3)
		before := victim.Await(HaveField("Serving()", true)).ID
		victim.Stop()
		alterValues(o.WithT, victim.Path("volume/new.etcd/member/snap/db"))
		o.start(2)
		o.settle()

		client := o.pods[0].Client(nil)
		o.pods[0].Retry(func(ctx context.Context) error {
			put, err := client.Put(ctx, &etcdserverpb.PutRequest{Key: []byte("later")})
			if err == nil {
				_, err = client.Compact(ctx, &etcdserverpb.CompactionRequest{Revision: put.GetHeader().GetRevision()})
			}

			return err
		})

		o.until(func(pending []string) bool { return len(pending) == 0 && o.count(quorum.Disarm) > 0 })
		o.Expect(victim.Await(HaveField("Serving()", true)).ID).NotTo(Equal(before))
		response, err := victim.Client(nil).Range(t.Context(), &etcdserverpb.RangeRequest{Key: []byte("key0")})
		o.Expect(err).NotTo(HaveOccurred())
		o.Expect(string(response.GetKvs()[0].GetValue())).To(Equal(agentpods.Marker))
		o.Expect(victim.Path("volume/new.etcd.discarded")).To(BeADirectory())
	})
}

// alterValues leaves a database that is sound in itself.
func alterValues(g *WithT, path string) {
	database, err := bolt.Open(path, 0o600, nil)
	g.Expect(err).NotTo(HaveOccurred())
	defer database.Close()

	g.Expect(database.Update(func(tx *bolt.Tx) error {
		revision, entry := tx.Bucket([]byte("key")).Cursor().First()
		return tx.Bucket([]byte("key")).Put(bytes.Clone(revision), bytes.ReplaceAll(entry, []byte("value"), []byte("wrong")))
	})).To(Succeed())
}

func TestRealPeersChangeToTLS(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		o := operate(t, cluster, 0, nil)
		expectNoneLost := o.writeThroughout(o.pods)
		cluster.Secure(certs.NewAuthority(t))
		delete(cluster.Shared, "client-transport-security")
		cluster.Config.Client.TLS = false
		cluster.Config.Credentials = nil

		// Members call from 127.0.0.1, which their certificate does not name.
		peers := cluster.Shared["peer-transport-security"].(map[string]any)
		peers["skip-client-san-verification"] = false
		o.until(func(pending []string) bool {
			return strings.Contains(strings.Join(pending, ""), "no further member changes to TLS")
		})
		o.Expect(o.count(quorum.UpdatePeerURLs)).To(Equal(1))

		peers["skip-client-san-verification"] = true
		o.settle()

		for _, p := range o.pods {
			p.Await(HaveField("PlainPeer", false), HaveField("Members", HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix("https://"))))))
		}

		expectNoneLost()
	})
}

func TestRealUpgradeChainAndTheWayBack(t *testing.T) {
	t.Parallel()
	o := operate(t, agentpods.NewCluster(t, "3.5"), 0, nil)
	expectNoneLost := o.writeThroughout(o.pods)
	install := func(version string) { o.Etcd = testenv.Program(t, "etcd-"+version) }

	install("3.6")
	o.until(func([]string) bool { return o.count(quorum.RestartPod) == 2 })
	saved, err := os.Open(o.pods[0].Path("volume/" + member.SavedFile))
	o.Expect(err).NotTo(HaveOccurred())
	defer saved.Close()

	o.Expect(format.CopyFull(&bytes.Buffer{}, saved)).To(Succeed())

	for _, p := range o.pods {
		p.Await(HaveField("Serving()", true))
	}

	for _, version := range []string{"3.5", "3.6", "3.7"} {
		install(version)
		o.settle()

		for _, p := range o.pods {
			o.Expect(p.Await(HaveField("Serving()", true)).Version).To(HavePrefix(version))
		}
	}

	expectNoneLost()
}

func TestRealClusterIsTakenOver(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		hosts := cluster.Found(2)
		existing := &quorum.Existing{}
		for _, p := range hosts {
			existing.Endpoints = append(existing.Endpoints, cluster.Config.Client.URL(p.Address))
			existing.Members = append(existing.Members, member.Peer{Name: p.Name(), PeerURLs: []string{p.PeerURL()}})
		}

		existing.Endpoints = append(existing.Endpoints, cluster.Config.Client.URL(cluster.Subnet+"99"))
		hosts[0].Put(5)
		o := operate(t, cluster, len(hosts), existing)
		o.Expect(o.pods[0].Await(HaveField("Serving()", true)).Members).To(HaveLen(5))
		o.Expect(o.pods[0].Count()).To(Equal(5))

		expectNoneLost := o.writeThroughout(append(hosts, o.pods...))
		o.state.Existing = nil
		o.settle()
		o.Expect(o.pods[0].Await(HaveField("Serving()", true)).Members).To(HaveLen(3))
		o.Expect(o.state.Intent.Move).To(BeNil())
		expectNoneLost()
	})
}
