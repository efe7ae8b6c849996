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

// origin is what the etcd that a reference store was taken from said of itself.
type origin struct {
	Etcd       string
	HashKV     uint32
	LiveLeases []struct {
		ID         int64
		GrantedTTL int64 `json:"granted_ttl"`
	} `json:"live_leases"`
}

func readJSON[T any](t *testing.T, path string) (value T) {
	t.Helper()
	text, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(json.Unmarshal(text, &value)).To(Succeed())

	return value
}

func TestUpstreamsStoresRestore(t *testing.T) {
	expectations, err := filepath.Glob(filepath.Join(testenv.Reference(t), "compat", "backups", "*", "expected*.json"))
	NewWithT(t).Expect(expectations, err).NotTo(BeEmpty())

	for _, expectation := range expectations {
		dir, name := filepath.Split(expectation)
		t.Run(filepath.Base(dir)+"/"+name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			ctx := t.Context()
			bucket := store.Dir(filepath.Join(dir, "store"))
			expected := readJSON[stocketcd.State](t, expectation)
			source := readJSON[origin](t, filepath.Join(dir, "source.json"))
			target := latest
			version := max("3.5", source.Etcd[:len("3.x")])

			if strings.HasPrefix(name, "expected-at-") {
				target = revision(expected.Revision)
			}

			database := filepath.Join(t.TempDir(), "db")
			g.Expect(restore.Replay(ctx, bucket, target, database, nil)).To(HaveField("Revision", expected.Revision))
			e := serve(t, version, database, 0)

			// A short lease may have expired since etcd started.
			state := e.State(ctx, expected.Revision)
			g.Expect(state.Lines()).To(Equal(expected.Lines()))

			if target != latest {
				return
			}

			g.Expect(stocketcd.Call(ctx, t, e.HashKV, &pb.HashKVRequest{Revision: expected.Revision}).Hash).To(Equal(source.HashKV))

			for _, lease := range source.LiveLeases {
				if lease.GrantedTTL > 600 && slices.ContainsFunc(state.KVs, func(kv stocketcd.KV) bool { return kv.Lease == lease.ID }) {
					restored := stocketcd.Call(ctx, t, e.LeaseTimeToLive, &pb.LeaseTimeToLiveRequest{ID: lease.ID, Keys: true})
					g.Expect(restored).To(And(HaveField("GrantedTTL", BeElementOf(lease.GrantedTTL, int64(3600))), HaveField("Keys", Not(BeEmpty()))))
				}
			}

			catalog, err := format.List(ctx, bucket)
			g.Expect(err).NotTo(HaveOccurred())

			for _, file := range catalog.Files {
				g.Expect(restore.Verify(ctx, bucket, file)).To(Succeed())
			}

			if source.Etcd < "3.5" {
				grow(t, version, e)
			}
		})
	}
}
