package copier

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// markFinal renames a snapshot of the source, so that it is marked as final.
func (f *fixture) markFinal(file format.File) {
	final := file.Name
	final.Final = true

	f.Expect(os.Rename(f.source.Path(file.Key()), f.source.Path(final.Key()))).To(Succeed())
}

func TestWaitingForTheFinalSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		waiting := f.newCopy()
		waiting.WaitForFinal = true

		// The final snapshot of an earlier migration does not count, so the wait times out.
		f.markFinal(f.backups[20].full)
		waiting.FinalTimeout = time.Minute
		began := time.Now()

		result, err := waiting.Run(t.Context())
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(result.NoFinal).To(BeTrue())
		f.Expect(result.Copied).To(Equal(9))
		f.Expect(time.Since(began)).To(Equal(time.Minute))

		// Without a timeout, the copy waits for as long as it takes.
		waiting.FinalTimeout = 0

		time.AfterFunc(time.Hour+time.Second, func() {
			f.history.WriteUntil(41)
			f.markFinal(f.source.WriteFull(f.history, 41, 41, format.Gzip))
		})

		result, err = waiting.Run(t.Context())
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(result.NoFinal).To(BeFalse())
		f.Expect(result.Copied).To(Equal(1))
		f.Expect(result.Latest).To(BeEquivalentTo(41))
		f.Expect(catalogOf(t, f.target).Files).To(HaveEach(HaveField("Final", false)))

		// A source that cannot be listed ends the wait.
		f.Expect(os.RemoveAll(f.source.Dir)).To(Succeed())

		_, err = waiting.Run(t.Context())
		f.Expect(err).To(MatchError(MatchRegexp("the source: .*does not exist")))
	})
}
