package restore_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

// This file has the helpers for tests that run a real etcd.

// grantedTTL is the TTL of the leases that writeSample grants.
const grantedTTL = 7200

// forEachVersion runs a test for each supported version of etcd, in parallel.
func forEachVersion(t *testing.T, test func(t *testing.T, version string)) {
	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

// putKey writes a key, and returns the new revision.
func putKey(ctx context.Context, t *testing.T, etcd *stocketcd.Etcd, key string, lease int64) int64 {
	t.Helper()

	request := &pb.PutRequest{Key: []byte(key), Value: []byte("of " + key), Lease: lease}
	response := stocketcd.Call(ctx, t, etcd.Put, request)

	return response.Header.Revision
}

// writeSample grants a lease, writes some keys, and returns the new revision. Its last transaction deletes a key
// and puts it again, which a replay through an etcd server would get wrong.
func writeSample(ctx context.Context, t *testing.T, etcd *stocketcd.Etcd, lease int64) int64 {
	stocketcd.Call(ctx, t, etcd.LeaseGrant, &pb.LeaseGrantRequest{ID: lease, TTL: grantedTTL})

	for i := range 4 {
		putKey(ctx, t, etcd, fmt.Sprint("z", i), 0)
	}

	putKey(ctx, t, etcd, fmt.Sprint("leased\xff", lease), lease)

	deleteFromZ1 := &pb.DeleteRangeRequest{Key: []byte("z1"), RangeEnd: []byte{0}}
	putZ2 := &pb.PutRequest{Key: []byte("z2")}

	response := stocketcd.Call(ctx, t, etcd.Txn, &pb.TxnRequest{
		Success: []*pb.RequestOp{
			{Request: &pb.RequestOp_RequestDeleteRange{RequestDeleteRange: deleteFromZ1}},
			{Request: &pb.RequestOp_RequestPut{RequestPut: putZ2}},
		},
	})

	return response.Header.Revision
}

// startOnDatabase creates a cluster of one member from a database, and starts it. If bumpTo is above zero, the
// cluster starts at that revision.
func startOnDatabase(t *testing.T, version, database string, bumpTo int64) *stocketcd.Etcd {
	t.Helper()

	etcd := stocketcd.NewEtcd(t, version)
	dataDir := filepath.Join(t.TempDir(), "data")

	member := founder
	member.PeerURLs = []string{etcd.PeerURL}

	err := restore.CreateDataDir(database, dataDir, member, bumpTo)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return etcd.Start(dataDir)
}

// addSecondMember adds a learner, promotes it and writes through it. It checks that both members then have the
// same keys, and returns the new one.
func addSecondMember(t *testing.T, version string, first *stocketcd.Etcd) *stocketcd.Etcd {
	t.Helper()

	ctx := t.Context()
	second := stocketcd.NewEtcd(t, version)

	added := stocketcd.Call(ctx, t, first.MemberAdd, &pb.MemberAddRequest{
		PeerURLs:  []string{second.PeerURL},
		IsLearner: true,
	})

	second.Start(t.TempDir(),
		"--name", "second",
		"--initial-cluster-state", "existing",
		"--initial-advertise-peer-urls", second.PeerURL,
		"--initial-cluster", "default="+first.PeerURL+",second="+second.PeerURL,
	)
	stocketcd.Call(ctx, t, first.MemberPromote, &pb.MemberPromoteRequest{ID: added.Member.ID})

	written := putKey(ctx, t, second, "through the learner", 0)
	revisionOfFirst := func() int64 { return first.State(ctx, 0).Revision }

	agentpods.Patient(t).Eventually(revisionOfFirst).Should(Equal(written))
	NewWithT(t).Expect(second.State(ctx, 0)).To(Equal(first.State(ctx, 0)))

	return second
}

// expectCompacted checks that etcd refuses to read a revision, because it is compacted.
func expectCompacted(t *testing.T, etcd *stocketcd.Etcd, revision int64) {
	t.Helper()

	request := &pb.RangeRequest{Key: []byte("z0"), Revision: revision}
	NewWithT(t).Expect(etcd.Range(t.Context(), request)).Error().To(MatchError(ContainSubstring("compacted")))
}
