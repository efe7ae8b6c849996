package restore_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// oldestRunnableVersion is the oldest etcd that the tests can run. It also opens the data of etcd 3.4.
const oldestRunnableVersion = "3.5"

// sourceInfo describes the etcd from which a reference store was taken. It is read from source.json.
type sourceInfo struct {
	// Etcd is the version, such as 3.5.21.
	Etcd       string
	HashKV     uint32
	LiveLeases []struct {
		ID         int64
		GrantedTTL int64 `json:"granted_ttl"`
	} `json:"live_leases"`
}

func readJSON[T any](t *testing.T, path string) T {
	t.Helper()
	g := NewWithT(t)

	text, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())

	var value T
	g.Expect(json.Unmarshal(text, &value)).To(Succeed())

	return value
}

// Each reference store was written by gardener/etcd-backup-restore. Beside it, expected.json has the latest state,
// and each expected-at-*.json has the state at an earlier revision.
func TestUpstreamStoresRestore(t *testing.T) {
	g := NewWithT(t)

	paths, err := filepath.Glob(filepath.Join(testenv.Reference(t), "compat", "backups", "*", "expected*.json"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(paths).NotTo(BeEmpty())

	for _, path := range paths {
		dir, name := filepath.Split(path)

		t.Run(filepath.Base(dir)+"/"+name, func(t *testing.T) {
			t.Parallel()
			restoreReferenceStore(t, dir, name)
		})
	}
}

func restoreReferenceStore(t *testing.T, dir, expectedFile string) {
	g := NewWithT(t)
	ctx := t.Context()
	bucket := store.Dir(filepath.Join(dir, "store"))
	expected := readJSON[stocketcd.State](t, filepath.Join(dir, expectedFile))
	source := readJSON[sourceInfo](t, filepath.Join(dir, "source.json"))

	sourceVersion := source.Etcd[:len("3.x")]
	version := max(sourceVersion, oldestRunnableVersion)

	target := latest
	if strings.HasPrefix(expectedFile, "expected-at-") {
		target = atRevision(expected.Revision)
	}

	database := filepath.Join(t.TempDir(), "db")
	g.Expect(restore.Replay(ctx, bucket, target, database, nil)).To(HaveField("Revision", expected.Revision))

	// The state is read at the restored revision, because a short lease may have expired since etcd started.
	etcd := startOnDatabase(t, version, database, 0)
	state := etcd.State(ctx, expected.Revision)
	g.Expect(state.Lines()).To(Equal(expected.Lines()))

	// source.json describes only the latest state.
	if target != latest {
		return
	}

	hash := stocketcd.Call(ctx, t, etcd.HashKV, &pb.HashKVRequest{Revision: expected.Revision}).Hash
	g.Expect(hash).To(Equal(source.HashKV))

	expectLeasesRestored(t, etcd, source, state)

	catalog, err := format.List(ctx, bucket)
	g.Expect(err).NotTo(HaveOccurred())

	for _, file := range catalog.Files {
		g.Expect(restore.Verify(ctx, bucket, file)).To(Succeed())
	}

	// A cluster that has the data of an older etcd must also be able to grow.
	if sourceVersion < oldestRunnableVersion {
		addSecondMember(t, version, etcd)
	}
}

// expectLeasesRestored checks the source's leases that have keys, and are too long to expire during the test.
func expectLeasesRestored(t *testing.T, etcd *stocketcd.Etcd, source sourceInfo, state stocketcd.State) {
	const (
		shortTTL         = 600
		defaultTTL int64 = 3600
	)

	g := NewWithT(t)

	for _, lease := range source.LiveLeases {
		hasKeys := slices.ContainsFunc(state.KVs, func(kv stocketcd.KV) bool {
			return kv.Lease == lease.ID
		})
		if !hasKeys || lease.GrantedTTL <= shortTTL {
			continue
		}

		request := &pb.LeaseTimeToLiveRequest{ID: lease.ID, Keys: true}
		restored := stocketcd.Call(t.Context(), t, etcd.LeaseTimeToLive, request)

		g.Expect(restored.GrantedTTL).To(BeElementOf(lease.GrantedTTL, defaultTTL))
		g.Expect(restored.Keys).NotTo(BeEmpty())
	}
}
