package membermodel_test

import (
	"bytes"
	"context"
	"os"
	"slices"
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

// onOldestAndNewest runs a test on etcd 3.5 and 3.7. The end-to-end suite covers 3.6, which is the default.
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
	const quota = 4 << 20

	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		cluster.Shared["quota-backend-bytes"] = quota
		operated := foundCluster(t, cluster)
		operated.pods[0].PutKeys(3)

		// Overwriting one key fills the database with history.
		client := operated.pods[0].Client(nil)
		overwrite := func() error {
			request := &etcdserverpb.PutRequest{Key: []byte("key0"), Value: make([]byte, 200<<10)}
			_, err := client.Put(t.Context(), request)

			return err
		}

		operated.Eventually(overwrite).Should(MatchError(ContainSubstring("database space exceeded")))

		reason := func() string { return operated.observe().DatabaseProblem().Reason }
		operated.Eventually(reason).Should(Equal("NoSpace"))

		operated.settleAfterAlarm()

		operated.Expect(operated.steps[quorum.Compact]).To(BeNumerically(">", 0))
		operated.Eventually(overwrite).Should(Succeed())

		hasRoom := And(
			Not(BeNil()),
			HaveField("Size", BeNumerically("<", quota/2)),
			HaveField("Alarms", BeEmpty()),
		)

		for _, pod := range operated.pods {
			pod.Await(HaveField("Database", hasRoom))
			operated.Expect(pod.CountKeys()).To(Equal(3))
		}
	})
}

func TestRealMemberWithAlteredDataIsReplaced(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		// The setting's name depends on etcd's version.
		cluster.Shared["compact-hash-check-time"] = time.Second
		cluster.Shared["experimental-compact-hash-check-time"] = time.Second
		operated := foundCluster(t, cluster)

		altered := operated.pods[2]
		altered.PutKeys(3)
		oldID := awaitServing(altered).ID

		altered.Stop()
		alterFirstValue(operated.WithT, altered.Path("volume/new.etcd/member/snap/db"))
		operated.start(2)
		operated.settle()

		// etcd compares the members' hashes after a compaction.
		writeAndCompact(operated.pods[0])
		operated.settleAfterAlarm()

		operated.Expect(awaitServing(altered).ID).NotTo(Equal(oldID))

		response, err := altered.Client(nil).Range(t.Context(), &etcdserverpb.RangeRequest{Key: []byte("key0")})
		operated.Expect(err).NotTo(HaveOccurred())
		operated.Expect(string(response.GetKvs()[0].GetValue())).To(Equal(agentpods.Marker))
		operated.Expect(altered.Path("volume/new.etcd.discarded")).To(BeADirectory())
	})
}

// alterFirstValue changes the value of the first revision in a database file. The file itself stays valid.
func alterFirstValue(g *WithT, path string) {
	database, err := bolt.Open(path, 0o600, nil)
	g.Expect(err).NotTo(HaveOccurred())

	defer database.Close()

	err = database.Update(func(tx *bolt.Tx) error {
		bucket := tx.Bucket([]byte("key"))
		revision, entry := bucket.Cursor().First()
		altered := bytes.ReplaceAll(entry, []byte("value"), []byte("wrong"))

		return bucket.Put(bytes.Clone(revision), altered)
	})
	g.Expect(err).NotTo(HaveOccurred())
}

func writeAndCompact(pod *agentpods.Pod) {
	client := pod.Client(nil)

	pod.Retry(func(ctx context.Context) error {
		put, err := client.Put(ctx, &etcdserverpb.PutRequest{Key: []byte("later")})
		if err != nil {
			return err
		}

		_, err = client.Compact(ctx, &etcdserverpb.CompactionRequest{Revision: put.GetHeader().GetRevision()})

		return err
	})
}

func TestRealPeersChangeToTLS(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		operated := foundCluster(t, cluster)
		expectNoneLost := operated.keepWriting(operated.pods)

		// TLS is turned on for peers only.
		cluster.EnableTLS(certs.NewAuthority(t))
		delete(cluster.Shared, "client-transport-security")
		cluster.Config.Client.TLS = false
		cluster.Config.Credentials = nil

		// Members call from 127.0.0.1, which their certificate does not name. So this check makes their calls fail.
		peerSecurity := cluster.Shared["peer-transport-security"].(map[string]any)
		peerSecurity["skip-client-san-verification"] = false

		operated.runUntil(func(pending []string) bool {
			return strings.Contains(strings.Join(pending, ""), "no further member changes to TLS")
		})
		operated.Expect(operated.steps[quorum.UpdatePeerURLs]).To(Equal(1))

		peerSecurity["skip-client-san-verification"] = true
		operated.settle()

		listedWithTLS := HaveField("PeerURLs", ConsistOf(HavePrefix("https://")))
		for _, pod := range operated.pods {
			pod.Await(HaveField("PlainPeer", false), HaveField("Members", HaveEach(listedWithTLS)))
		}

		expectNoneLost()
	})
}

func TestRealUpgradeChainAndTheWayBack(t *testing.T) {
	t.Parallel()

	operated := foundCluster(t, agentpods.NewCluster(t, "3.5"))
	expectNoneLost := operated.keepWriting(operated.pods)

	// Two of three members are upgraded, after a snapshot that must be valid.
	operated.Etcd = testenv.Program(t, "etcd-3.6")
	operated.runUntil(func([]string) bool { return operated.steps[quorum.RestartPod] == 2 })

	snapshot, err := os.Open(operated.pods[0].Path("volume/" + member.SavedFile))
	operated.Expect(err).NotTo(HaveOccurred())

	defer snapshot.Close()

	operated.Expect(format.CopyFull(&bytes.Buffer{}, snapshot)).To(Succeed())

	for _, pod := range operated.pods {
		awaitServing(pod)
	}

	// That upgrade is reverted. Then the cluster goes through both upgrades.
	for _, version := range []string{"3.5", "3.6", "3.7"} {
		operated.Etcd = testenv.Program(t, "etcd-"+version)
		operated.settle()

		for _, pod := range operated.pods {
			operated.Expect(awaitServing(pod).Version).To(HavePrefix(version))
		}
	}

	expectNoneLost()
}

func TestRealClusterIsTakenOver(t *testing.T) {
	onOldestAndNewest(t, func(t *testing.T, cluster *agentpods.Cluster) {
		hosts := cluster.Found(2)
		hosts[0].PutKeys(5)

		// One of the endpoints does not answer.
		existing := describeExisting(cluster, hosts)
		existing.Endpoints = append(existing.Endpoints, cluster.Config.Client.URL(cluster.Subnet+"99"))

		operated := joinCluster(t, cluster, existing)
		operated.Expect(awaitServing(operated.pods[0]).Members).To(HaveLen(5))
		operated.Expect(operated.pods[0].CountKeys()).To(Equal(5))

		expectNoneLost := operated.keepWriting(slices.Concat(hosts, operated.pods))
		operated.existing = nil
		operated.settle()

		operated.Expect(awaitServing(operated.pods[0]).Members).To(HaveLen(3))
		operated.Expect(operated.intent.Move).To(BeNil())
		expectNoneLost()
	})
}
