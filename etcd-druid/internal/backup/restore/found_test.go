package restore_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc/metadata"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

func put(ctx context.Context, t *testing.T, e *stocketcd.Etcd, key string, lease int64) int64 {
	t.Helper()
	return stocketcd.Call(ctx, t, e.Put, &pb.PutRequest{
		Key:   []byte(key),
		Value: []byte("of " + key),
		Lease: lease,
	}).Header.Revision
}

// write ends with what a replay through a server gets wrong, and returns the head.
func write(ctx context.Context, t *testing.T, e *stocketcd.Etcd, lease int64) int64 {
	stocketcd.Call(ctx, t, e.LeaseGrant, &pb.LeaseGrantRequest{ID: lease, TTL: 7200})

	for i := range 4 {
		put(ctx, t, e, fmt.Sprint("z", i), 0)
	}

	put(ctx, t, e, fmt.Sprint("leased\xff", lease), lease)

	return stocketcd.Call(ctx, t, e.Txn, &pb.TxnRequest{Success: []*pb.RequestOp{
		{Request: &pb.RequestOp_RequestDeleteRange{RequestDeleteRange: &pb.DeleteRangeRequest{Key: []byte("z1"), RangeEnd: []byte{0}}}},
		{Request: &pb.RequestOp_RequestPut{RequestPut: &pb.PutRequest{Key: []byte("z2")}}},
	}}).Header.Revision
}

// serve founds a cluster on a database, and starts it.
func serve(t *testing.T, version, database string, head int64) *stocketcd.Etcd {
	t.Helper()
	e := stocketcd.NewEtcd(t, version)
	m := founder
	dataDir := filepath.Join(t.TempDir(), "data")
	m.PeerURLs = []string{e.PeerURL}
	NewWithT(t).Expect(restore.Found(database, dataDir, m, head)).To(Succeed())

	return e.Start(dataDir)
}

// grow adds a learner, promotes it, and writes through it.
func grow(t *testing.T, version string, first *stocketcd.Etcd) *stocketcd.Etcd {
	t.Helper()
	ctx := t.Context()
	second := stocketcd.NewEtcd(t, version)
	added := stocketcd.Call(ctx, t, first.MemberAdd, &pb.MemberAddRequest{
		PeerURLs:  []string{second.PeerURL},
		IsLearner: true,
	})

	second.Start(t.TempDir(), "--name", "second", "--initial-cluster-state", "existing", "--initial-advertise-peer-urls", second.PeerURL,
		"--initial-cluster", "default="+first.PeerURL+",second="+second.PeerURL)
	stocketcd.Call(ctx, t, first.MemberPromote, &pb.MemberPromoteRequest{ID: added.Member.ID})
	head := put(ctx, t, second, "through the learner", 0)
	agentpods.Patient(t).Eventually(func() int64 { return first.State(ctx, 0).Revision }).Should(Equal(head))
	NewWithT(t).Expect(second.State(ctx, 0)).To(Equal(first.State(ctx, 0)))

	return second
}

func TestARestoreServesItsSourceAndGrows(t *testing.T) {
	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			ctx := t.Context()
			s := backupdata.NewStore(t, t.TempDir())
			source := stocketcd.NewEtcd(t, version).Found(t.TempDir())
			named := write(ctx, t, source, 1<<62+1)
			middle := write(ctx, t, source, 2)
			source.TakeFull(ctx, s, named, format.Zlib)
			last := write(ctx, t, source, 1<<62+3)
			s.Delta(source.Events(ctx, named+1, middle+2), format.LZW)
			s.Delta(source.Events(ctx, middle, last), format.None)
			state := source.State(ctx, 0)
			hash := stocketcd.Call(ctx, t, source.HashKV, &pb.HashKVRequest{}).Hash
			source.Kill()

			database := s.Path("restored")
			g.Expect(restore.Replay(ctx, s, latest, database, nil)).To(HaveField("Revision", last))
			same := serve(t, version, database, 0)
			g.Expect(same.State(ctx, 0)).To(Equal(state))
			g.Expect(stocketcd.Call(ctx, t, same.HashKV, &pb.HashKVRequest{}).Hash).To(Equal(hash))
			g.Expect(restore.Revision(database)).Error().To(MatchError(ContainSubstring("is in use")))
			same.Kill()

			// The first attempt stands for one that crashed before its directory was renamed.
			const head = 5e9
			g.Expect(restore.Replay(ctx, s, latest, database, nil)).To(HaveField("Revision", last))

			g.Expect(restore.Found(database, s.Path("lost"), restore.Member{
				Name:     "other",
				PeerURLs: founder.PeerURLs,
				ID:       1,
				Cluster:  2,
			}, head)).To(Succeed())

			bumped := serve(t, version, database, head)
			g.Expect(bumped.State(ctx, 0)).To(Equal(stocketcd.State{Revision: head, KVs: state.KVs}))
			g.Expect(bumped.Range(ctx, &pb.RangeRequest{Key: []byte("z0"), Revision: head - 1})).Error().To(MatchError(ContainSubstring("compacted")))
			members := stocketcd.Call(ctx, t, bumped.MemberList, &pb.MemberListRequest{})
			g.Expect(members.Header.ClusterId).To(BeEquivalentTo(founder.Cluster))
			g.Expect(members.Members).To(ConsistOf(HaveField("ID", BeEquivalentTo(founder.ID))))

			// A bumped cluster is backed up and restored in turn.
			next := backupdata.NewStore(t, t.TempDir())
			bumped.TakeFull(ctx, next, head, format.Gzip)

			second := grow(t, version, bumped)
			for id, ttl := range map[int64]int64{1<<62 + 1: 7200, 2: 7200, 1<<62 + 3: 3600} {
				lease := stocketcd.Call(ctx, t, second.LeaseTimeToLive, &pb.LeaseTimeToLiveRequest{ID: id, Keys: true})
				g.Expect(lease).To(And(HaveField("GrantedTTL", ttl), HaveField("Keys", HaveLen(1))))
			}

			next.Delta(second.Events(ctx, head+1, head+1), format.Gzip)
			g.Expect(restore.Replay(ctx, next, latest, next.Path("restored"), nil)).To(HaveField("Revision", BeEquivalentTo(head+1)))
			again := serve(t, version, next.Path("restored"), 2*head)
			g.Expect(again.State(ctx, 0)).To(Equal(stocketcd.State{Revision: 2 * head, KVs: second.State(ctx, 0).KVs}))
		})
	}
}

func TestASurvivorForgetsItsCluster(t *testing.T) {
	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			ctx := t.Context()
			dir := t.TempDir()
			survivor := stocketcd.NewEtcd(t, version).Found(dir)
			absent := &pb.MemberAddRequest{PeerURLs: []string{stocketcd.NewEtcd(t, version).PeerURL}, IsLearner: true}
			removed := stocketcd.Call(ctx, t, survivor.MemberAdd, absent).Member.ID
			stocketcd.Call(ctx, t, survivor.MemberRemove, &pb.MemberRemoveRequest{ID: removed})
			last := write(ctx, t, survivor, 1)
			state := survivor.State(ctx, 0)

			stocketcd.Call(ctx, t, survivor.Alarm, &pb.AlarmRequest{
				Action:   pb.AlarmRequest_ACTIVATE,
				Alarm:    pb.AlarmType_NOSPACE,
				MemberID: removed,
			})

			stocketcd.Call(ctx, t, survivor.MemberAdd, absent)
			survivor.Stop()

			database := filepath.Join(dir, "member", "snap", "db")
			backupdata.Edit(t, database, map[string]map[string]string{"cluster": {"downgrade": `{"target-version":"3.4.0","enabled":true}`}})
			g.Expect(restore.Revision(database)).To(Equal(last))
			g.Expect(restore.Found(database, filepath.Join(dir, "back"), founder, last-1)).To(MatchError(ContainSubstring("cannot go back")))
			g.Expect(restore.Found(database, filepath.Join(dir, "member"), founder, last)).To(MatchError(os.ErrExist))

			v := volume.Volume(t.TempDir())
			g.Expect(restore.Found(database, v.DataDir(), founder, last)).To(Succeed())
			g.Expect(v.Look()).To(HaveField("Identity", volume.Identity{ID: founder.ID, ClusterID: founder.Cluster}))
			var damage bytes.Buffer
			g.Expect(volume.Inspect("damage", string(v), &damage)).To(Succeed())
			g.Expect(damage.String()).To(Equal("readable\n"))
			g.Expect(backupdata.Dump(t, database, "cluster")).To(Equal(map[string]string{"clusterVersion": version + ".0"}))
			g.Expect(backupdata.Dump(t, database, "members_removed")).To(BeEmpty())

			reborn := serve(t, version, database, last)
			g.Expect(reborn.State(ctx, 0)).To(Equal(state))
			g.Expect(reborn.Range(ctx, &pb.RangeRequest{Key: []byte("z0"), Revision: last - 1})).Error().To(MatchError(ContainSubstring("compacted")))
			g.Expect(stocketcd.Call(ctx, t, reborn.Alarm, &pb.AlarmRequest{}).Alarms).To(BeEmpty())
			grow(t, version, reborn)
		})
	}
}

func TestAuthSurvivesARestore(t *testing.T) {
	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			ctx := t.Context()
			s := backupdata.NewStore(t, t.TempDir())

			asRoot := func(e *stocketcd.Etcd) context.Context {
				token := stocketcd.Call(ctx, t, e.Authenticate, &pb.AuthenticateRequest{Name: "root", Password: "secret"}).Token
				return metadata.AppendToOutgoingContext(ctx, "token", token)
			}

			source := stocketcd.NewEtcd(t, version).Found(t.TempDir(), "--bcrypt-cost=4")
			stocketcd.Call(ctx, t, source.UserAdd, &pb.AuthUserAddRequest{Name: "root", Password: "secret"})
			stocketcd.Call(ctx, t, source.RoleAdd, &pb.AuthRoleAddRequest{Name: "root"})
			stocketcd.Call(ctx, t, source.UserGrantRole, &pb.AuthUserGrantRoleRequest{User: "root", Role: "root"})
			stocketcd.Call(ctx, t, source.AuthEnable, &pb.AuthEnableRequest{})
			root := asRoot(source)
			source.TakeFull(root, s, 1, format.Gzip)
			s.Delta(source.Events(root, 2, write(root, t, source, 1)), format.Gzip)

			g.Expect(restore.Replay(ctx, s, latest, s.Path("restored"), nil)).To(HaveField("Deltas", 1))
			restored := serve(t, version, s.Path("restored"), 1e9)
			g.Expect(restored.State(asRoot(restored), 0).KVs).To(Equal(source.State(root, 0).KVs))
			g.Expect(put(asRoot(restored), t, restored, "more", 0)).To(BeEquivalentTo(1e9 + 1))
			g.Expect(restored.Range(ctx, &pb.RangeRequest{Key: []byte("z0")})).Error().To(MatchError(ContainSubstring("user name is empty")))
		})
	}
}

func TestADatabaseOnAnotherDiskIsCopied(t *testing.T) {
	f := newFixture(t)

	elsewhere, err := os.MkdirTemp("/dev/shm", "restore") //nolint:usetesting // It must be on another file system.
	if err != nil {
		t.Skip(err)
	}
	defer os.RemoveAll(elsewhere)

	f.Write("survivor", f.Database(map[string]map[string]string{"key": f.h.Records(50), "meta": nil}))
	f.Expect(restore.Found(f.Path("survivor"), filepath.Join(elsewhere, "data"), founder, 1000)).To(Succeed())
	f.Expect(os.ReadFile(filepath.Join(elsewhere, "data", "member", "snap", "db"))).To(Equal(f.Read("survivor")))
}
