package copier

import (
	"maps"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
	"github.com/quartet-operators/quartet/shared/testenv"
)

func TestThereAndBackWithCutTransfers(t *testing.T) {
	objectstore.EachRemote(t, func(t *testing.T, s objectstore.Server) {
		r := newRig(t)
		there := r.copy()
		back := r.copy()
		there.Target = s.Open(t)
		back.Source = s.Open(t)
		cutOff := And(MatchError(ContainSubstring("cut off")), Not(MatchError(ErrHopeless)))

		s.Proxy.CutUploads(r.files[6].Size + r.files[7].Size/2)
		_, err := there.Run(t.Context())
		r.Expect(err).To(cutOff)
		s.Proxy.Heal()
		r.Expect(there.Run(t.Context())).To(And(HaveField("Copied", 8), HaveField("Present", 1)))

		s.Proxy.CutDownloads(100)
		_, err = back.Run(t.Context())
		r.Expect(err).To(cutOff)
		s.Proxy.Heal()
		r.Expect(back.Run(t.Context())).To(HaveField("Copied", 9))
		r.Expect(restored(t, r.target)).To(Equal(r.history.Records(40)))
	})
}

func TestUpstreamsStoresRestoreTheSameFromACopy(t *testing.T) {
	g := NewWithT(t)
	folders, err := filepath.Glob(filepath.Join(testenv.Reference(t), "compat", "backups", "*", "store", "v2"))
	g.Expect(folders, err).NotTo(BeEmpty())

	for _, folder := range folders {
		source := store.Dir(filepath.Dir(folder))
		target := store.Dir(t.TempDir())
		newest := Copy{Source: source, Target: target, Limits: Limits{MaxBackups: new(1)}, Say: func(string, ...any) {}}
		g.Expect(newest.Run(t.Context())).To(HaveField("Latest", catalogOf(t, source).Latest()), folder)
		g.Expect(maps.Equal(restored(t, target), restored(t, source))).To(BeTrue(), folder)
	}
}
