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

func TestACopyToAndFromARemoteStoreResumesAfterACutTransfer(t *testing.T) {
	objectstore.EachRemote(t, func(t *testing.T, server objectstore.Server) {
		f := newFixture(t)
		cutOff := And(MatchError(ContainSubstring("cut off")), Not(MatchError(ErrPermanent)))

		// The upload breaks late in the second file. On GCS, each file's metadata counts towards the limit too.
		upload := f.newCopy()
		upload.Target = server.Open(t)

		newest := f.backups[30]
		server.Proxy.CutUploads(newest.full.Size + newest.firstDelta.Size - 1)

		_, err := upload.Run(t.Context())
		f.Expect(err).To(cutOff)

		server.Proxy.Heal()

		result, err := upload.Run(t.Context())
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(result.Copied).To(Equal(8))
		f.Expect(result.Present).To(Equal(1))

		download := f.newCopy()
		download.Source = server.Open(t)
		server.Proxy.CutDownloads(100)

		_, err = download.Run(t.Context())
		f.Expect(err).To(cutOff)

		server.Proxy.Heal()

		f.Expect(download.Run(t.Context())).To(HaveField("Copied", 9))
		f.Expect(restoredRecords(t, f.target)).To(Equal(f.history.Records(40)))
	})
}

func TestUpstreamStoresRestoreTheSameFromACopy(t *testing.T) {
	g := NewWithT(t)

	folders, err := filepath.Glob(filepath.Join(testenv.Reference(t), "compat", "backups", "*", "store", "v2"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(folders).NotTo(BeEmpty())

	for _, folder := range folders {
		source := store.Dir(filepath.Dir(folder))
		target := store.Dir(t.TempDir())
		newestOnly := Copy{
			Source: source,
			Target: target,
			Limits: Limits{MaxBackups: new(1)},
			Logf:   func(string, ...any) {},
		}

		result, err := newestOnly.Run(t.Context())

		g.Expect(err).NotTo(HaveOccurred(), folder)
		g.Expect(result.Latest).To(Equal(catalogOf(t, source).Latest()), folder)

		// The matcher Equal would print thousands of records.
		restoresTheSame := maps.Equal(restoredRecords(t, target), restoredRecords(t, source))
		g.Expect(restoresTheSame).To(BeTrue(), folder)
	}
}
