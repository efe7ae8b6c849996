package copier

import (
	"io"
	"os"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestWhatIsRefusedChangesNothing(t *testing.T) {
	copied := func(r *rig) { r.Expect(r.run()).Error().NotTo(HaveOccurred()) }
	for name, c := range map[string]struct {
		arrange   func(*rig)
		complaint string
	}{
		"an empty source":   {func(r *rig) { r.Expect(os.RemoveAll(r.source.Path("v2"))).To(Succeed()) }, "the source holds no full snapshot"},
		"another's backups": {func(r *rig) { r.target.Full(backupdata.NewHistory().Until(5), 5, 5, format.None) }, "another history"},
		"another's era":     {func(r *rig) { r.target.Era(format.Era{Number: 1, Cluster: 7}) }, "another history"},
		"a copy that a cluster has gone on from": {func(r *rig) {
			copied(r)
			r.target.Delta(r.history.Until(42).Between(41, 42), format.None)
			r.source.Delta(r.history.Until(45).Between(41, 45), format.None)
		}, "another history"},
		"a truncated copy": {func(r *rig) {
			copied(r)
			r.target.Truncate(r.files[7])
		}, "nothing is overwritten"},
		"an altered copy": {func(r *rig) {
			copied(r)
			r.target.Alter(r.files[7])
		}, "in the target, v2/Incr-00000031-.* is damaged"},
		"a damaged source": {func(r *rig) { r.source.Alter(r.files[6]) }, "in the source, v2/Full-00000000-00000030-.* is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c.arrange(r)
			before := catalogOf(t, r.target)
			_, err := r.run()
			r.Expect(err).To(And(MatchError(ErrHopeless), MatchError(MatchRegexp(c.complaint))))
			r.Expect(catalogOf(t, r.target)).To(Equal(before))
		})
	}
}

func TestOldDamageLeavesTheNewestBackupsCopied(t *testing.T) {
	r := newRig(t)
	r.source.Truncate(r.files[1])
	_, err := r.run()
	r.Expect(err).To(And(MatchError(ErrHopeless), MatchError(ContainSubstring(r.files[1].Key())), MatchError(ContainSubstring("a limit of 2"))))
	r.Expect(restored(t, r.target)).To(Equal(r.history.Records(40)))
}

func TestATargetThatLosesBytesIsFoundOut(t *testing.T) {
	r := newRig(t)
	lossy := r.copy()
	lossy.Target = hooked{r.target, func(_ string, content *io.SectionReader) (*io.SectionReader, error) {
		return io.NewSectionReader(content, 0, content.Size()-1), nil
	}}
	_, err := lossy.Run(t.Context())
	r.Expect(err).To(MatchError(ContainSubstring("the target has changed")))
	r.Expect(catalogOf(t, r.target).Files).To(BeEmpty())
}

func TestWaitingForTheFinalSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		markFinal := func(file format.File) {
			file.Final = true
			r.Expect(os.Rename(r.source.Path(file.Key()), r.source.Path(file.Name.Key()))).To(Succeed())
		}

		// An earlier migration's does not count.
		markFinal(r.files[3])
		waiting := r.copy()
		began := time.Now()
		waiting.WaitForFinal = true
		waiting.FinalTimeout = time.Minute
		r.Expect(waiting.Run(t.Context())).To(And(HaveField("NoFinal", true), HaveField("Copied", 9)))
		r.Expect(time.Since(began)).To(Equal(time.Minute))

		time.AfterFunc(time.Hour+time.Second, func() { markFinal(r.source.Full(r.history.Until(41), 41, 41, format.Gzip)) })
		waiting.FinalTimeout = 0
		r.Expect(waiting.Run(t.Context())).To(And(HaveField("NoFinal", false), HaveField("Copied", 1), HaveField("Latest", int64(41))))
		r.Expect(catalogOf(t, r.target).Files).To(HaveEach(HaveField("Final", false)))

		r.Expect(os.RemoveAll(r.source.Dir)).To(Succeed())
		_, err := waiting.Run(t.Context())
		r.Expect(err).To(MatchError(MatchRegexp("the source: .*does not exist")))
	})
}
