package restore_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc/metadata"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

func TestARestoredClusterMatchesItsSourceAndCanGrow(t *testing.T) {
	// These are lease IDs. The last lease is granted after the full snapshot, so its TTL is not known.
	const (
		firstLease  = 1<<62 + 1
		secondLease = 2
		lastLease   = 1<<62 + 3
	)

	const bumpedRevision = 5e9

	forEachVersion(t, func(t *testing.T, version string) {
		g := NewWithT(t)
		ctx := t.Context()
		bucket := backupdata.NewStore(t, t.TempDir())

		// The full snapshot is named for an older revision than it holds, and the deltas overlap.
		source := stocketcd.NewEtcd(t, version).StartNewCluster(t.TempDir())
		named := writeSample(ctx, t, source, firstLease)
		middle := writeSample(ctx, t, source, secondLease)
		source.TakeFull(ctx, bucket, named, format.Zlib)

		last := writeSample(ctx, t, source, lastLease)
		bucket.WriteDelta(source.Events(ctx, named+1, middle+2), format.LZW)
		bucket.WriteDelta(source.Events(ctx, middle, last), format.None)

		sourceState := source.State(ctx, 0)
		sourceHash := stocketcd.Call(ctx, t, source.HashKV, &pb.HashKVRequest{}).Hash
		source.Kill()

		// Without a bump, the restored cluster has the same history as its source.
		database := bucket.Path("restored")
		g.Expect(restore.Replay(ctx, bucket, latest, database, nil)).To(HaveField("Revision", last))

		unbumped := startOnDatabase(t, version, database, 0)
		g.Expect(unbumped.State(ctx, 0)).To(Equal(sourceState))
		g.Expect(stocketcd.Call(ctx, t, unbumped.HashKV, &pb.HashKVRequest{})).To(HaveField("Hash", sourceHash))

		g.Expect(restore.Revision(database)).Error().To(MatchError(ContainSubstring("is in use")))
		unbumped.Kill()

		// This simulates an attempt that crashed before its data directory was renamed into place.
		g.Expect(restore.Replay(ctx, bucket, latest, database, nil)).To(HaveField("Revision", last))

		crashed := restore.Member{Name: "other", PeerURLs: founder.PeerURLs, ID: 1, Cluster: 2}
		g.Expect(restore.CreateDataDir(database, bucket.Path("lost"), crashed, bumpedRevision)).To(Succeed())

		// The next attempt uses the same database.
		bumped := startOnDatabase(t, version, database, bumpedRevision)
		g.Expect(bumped.State(ctx, 0)).To(Equal(stocketcd.State{Revision: bumpedRevision, KVs: sourceState.KVs}))
		expectCompacted(t, bumped, bumpedRevision-1)

		members := stocketcd.Call(ctx, t, bumped.MemberList, &pb.MemberListRequest{})
		g.Expect(members.Header.ClusterId).To(BeEquivalentTo(founder.Cluster))
		g.Expect(members.Members).To(ConsistOf(HaveField("ID", BeEquivalentTo(founder.ID))))

		// The bumped cluster is backed up in turn, and grows. Its new member has the leases.
		nextBucket := backupdata.NewStore(t, t.TempDir())
		bumped.TakeFull(ctx, nextBucket, bumpedRevision, format.Gzip)
		second := addSecondMember(t, version, bumped)

		expectedTTLs := map[int64]int64{firstLease: grantedTTL, secondLease: grantedTTL, lastLease: 3600}
		for id, ttl := range expectedTTLs {
			lease := stocketcd.Call(ctx, t, second.LeaseTimeToLive, &pb.LeaseTimeToLiveRequest{ID: id, Keys: true})
			g.Expect(lease.GrantedTTL).To(Equal(ttl))
			g.Expect(lease.Keys).To(HaveLen(1))
		}

		// That backup can be restored too.
		nextBucket.WriteDelta(second.Events(ctx, bumpedRevision+1, bumpedRevision+1), format.Gzip)
		nextDatabase := nextBucket.Path("restored")

		result, err := restore.Replay(ctx, nextBucket, latest, nextDatabase, nil)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(result.Revision).To(BeEquivalentTo(bumpedRevision + 1))

		restoredAgain := startOnDatabase(t, version, nextDatabase, 2*bumpedRevision)
		expected := stocketcd.State{Revision: 2 * bumpedRevision, KVs: second.State(ctx, 0).KVs}
		g.Expect(restoredAgain.State(ctx, 0)).To(Equal(expected))
	})
}

func TestASurvivingMemberForgetsItsCluster(t *testing.T) {
	forEachVersion(t, func(t *testing.T, version string) {
		g := NewWithT(t)
		ctx := t.Context()
		dataDir := t.TempDir()
		database := filepath.Join(dataDir, "member", "snap", "db")

		// The old cluster has a removed member, an alarm, a learner that never starts, and a downgrade.
		survivor := stocketcd.NewEtcd(t, version).StartNewCluster(dataDir)
		addLearner := &pb.MemberAddRequest{PeerURLs: []string{stocketcd.NewEtcd(t, version).PeerURL}, IsLearner: true}
		removedID := stocketcd.Call(ctx, t, survivor.MemberAdd, addLearner).Member.ID
		stocketcd.Call(ctx, t, survivor.MemberRemove, &pb.MemberRemoveRequest{ID: removedID})

		last := writeSample(ctx, t, survivor, 1)
		oldState := survivor.State(ctx, 0)

		stocketcd.Call(ctx, t, survivor.Alarm, &pb.AlarmRequest{
			Action:   pb.AlarmRequest_ACTIVATE,
			Alarm:    pb.AlarmType_NOSPACE,
			MemberID: removedID,
		})
		stocketcd.Call(ctx, t, survivor.MemberAdd, addLearner)
		survivor.Stop()

		backupdata.PutRecords(t, database, backupdata.Buckets{
			"cluster": {"downgrade": `{"target-version":"3.4.0","enabled":true}`},
		})
		g.Expect(restore.Revision(database)).To(Equal(last))

		// An earlier revision and an existing directory are refused.
		err := restore.CreateDataDir(database, filepath.Join(dataDir, "back"), founder, last-1)
		g.Expect(err).To(MatchError(ContainSubstring("cannot go back")))

		err = restore.CreateDataDir(database, filepath.Join(dataDir, "member"), founder, last)
		g.Expect(err).To(MatchError(os.ErrExist))

		// The agent accepts the new data directory.
		newVolume := volume.Volume(t.TempDir())
		identity := volume.Identity{ID: founder.ID, ClusterID: founder.Cluster}

		g.Expect(restore.CreateDataDir(database, newVolume.DataDir(), founder, last)).To(Succeed())
		g.Expect(newVolume.ReadContents()).To(HaveField("Identity", identity))

		var inspection bytes.Buffer
		g.Expect(volume.Inspect("damage", string(newVolume), &inspection)).To(Succeed())
		g.Expect(inspection.String()).To(Equal("readable\n"))

		// Of the old cluster, only the version and the keys remain.
		g.Expect(backupdata.ReadBucket(t, database, "cluster")).
			To(Equal(map[string]string{"clusterVersion": version + ".0"}))
		g.Expect(backupdata.ReadBucket(t, database, "members_removed")).To(BeEmpty())

		recovered := startOnDatabase(t, version, database, last)
		g.Expect(recovered.State(ctx, 0)).To(Equal(oldState))
		expectCompacted(t, recovered, last-1)

		alarms := stocketcd.Call(ctx, t, recovered.Alarm, &pb.AlarmRequest{}).Alarms
		g.Expect(alarms).To(BeEmpty())

		addSecondMember(t, version, recovered)
	})
}

const rootPassword = "secret"

func enableAuth(t *testing.T, etcd *stocketcd.Etcd) {
	ctx := t.Context()

	stocketcd.Call(ctx, t, etcd.UserAdd, &pb.AuthUserAddRequest{Name: "root", Password: rootPassword})
	stocketcd.Call(ctx, t, etcd.RoleAdd, &pb.AuthRoleAddRequest{Name: "root"})
	stocketcd.Call(ctx, t, etcd.UserGrantRole, &pb.AuthUserGrantRoleRequest{User: "root", Role: "root"})
	stocketcd.Call(ctx, t, etcd.AuthEnable, &pb.AuthEnableRequest{})
}

// logInAsRoot returns a context whose requests are made as the user root.
func logInAsRoot(t *testing.T, etcd *stocketcd.Etcd) context.Context {
	request := &pb.AuthenticateRequest{Name: "root", Password: rootPassword}
	response := stocketcd.Call(t.Context(), t, etcd.Authenticate, request)

	return metadata.AppendToOutgoingContext(t.Context(), "token", response.Token)
}

func TestAuthSurvivesARestore(t *testing.T) {
	const bumpedRevision = 1e9

	forEachVersion(t, func(t *testing.T, version string) {
		g := NewWithT(t)
		bucket := backupdata.NewStore(t, t.TempDir())

		source := stocketcd.NewEtcd(t, version).StartNewCluster(t.TempDir(), "--bcrypt-cost=4")
		enableAuth(t, source)

		sourceRoot := logInAsRoot(t, source)
		source.TakeFull(sourceRoot, bucket, 1, format.Gzip)
		last := writeSample(sourceRoot, t, source, 1)
		bucket.WriteDelta(source.Events(sourceRoot, 2, last), format.Gzip)

		database := bucket.Path("restored")
		g.Expect(restore.Replay(t.Context(), bucket, latest, database, nil)).To(HaveField("Deltas", 1))

		restored := startOnDatabase(t, version, database, bumpedRevision)
		restoredRoot := logInAsRoot(t, restored)
		g.Expect(restored.State(restoredRoot, 0).KVs).To(Equal(source.State(sourceRoot, 0).KVs))

		written := putKey(restoredRoot, t, restored, "more", 0)
		g.Expect(written).To(BeEquivalentTo(bumpedRevision + 1))

		// An anonymous request is refused.
		request := &pb.RangeRequest{Key: []byte("z0")}
		g.Expect(restored.Range(t.Context(), request)).Error().To(MatchError(ContainSubstring("user name is empty")))
	})
}

func TestADatabaseOnAnotherDiskIsCopied(t *testing.T) {
	f := newFixture(t)

	otherDisk, err := os.MkdirTemp("/dev/shm", "restore") //nolint:usetesting // It must be on another file system.
	if err != nil {
		t.Skip(err)
	}
	defer os.RemoveAll(otherDisk)

	f.Write("survivor", f.Database(backupdata.Buckets{"key": f.history.Records(50), "meta": nil}))
	dataDir := filepath.Join(otherDisk, "data")

	f.Expect(restore.CreateDataDir(f.Path("survivor"), dataDir, founder, 1000)).To(Succeed())

	f.Expect(os.ReadFile(filepath.Join(dataDir, "member", "snap", "db"))).To(Equal(f.Read("survivor")))
}
