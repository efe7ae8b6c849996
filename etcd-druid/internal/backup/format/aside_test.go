package format_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestAnEraIsVoidOnceTheWriterThatItReplacedGoesOn(t *testing.T) {
	g := NewWithT(t)
	s := backupdata.NewStore(t, t.TempDir())
	list := func() format.Catalog {
		catalog, err := format.List(t.Context(), s)
		g.Expect(err).NotTo(HaveOccurred())

		return catalog
	}

	began := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	s.Write(format.Name{Kind: format.Full, Last: 10, Taken: began.Add(-time.Hour)}.Key(), nil)
	s.Era(format.Era{Number: 1, Cluster: 7, Kept: 10, First: 1000, Began: began})
	s.Write(format.Name{Kind: format.Full, Last: 1005, Taken: began}.AsideKey(), nil)
	g.Expect(list().Latest()).To(BeEquivalentTo(1005))

	s.Write(format.Name{Kind: format.Delta, First: 11, Last: 12, Taken: began.Add(time.Hour)}.Key(), nil)
	g.Expect(list().Latest()).To(BeEquivalentTo(12))
	g.Expect(list().Eras).To(BeEmpty())
	g.Expect(list().NextEra()).To(Equal(2))

	s.Era(format.Era{Number: 2, Cluster: 8, Kept: 12, First: 2000, Began: began.Add(2 * time.Hour)})
	s.Write(format.Name{Kind: format.Full, Last: 2000, Taken: began.Add(2 * time.Hour)}.Key(), nil)
	g.Expect(list().Eras).To(ConsistOf(HaveField("Number", 2)))
	g.Expect(list().Latest()).To(BeEquivalentTo(2000))
}

func TestNotesAreReadFromTheirNames(t *testing.T) {
	s := backupdata.NewStore(t, t.TempDir())
	at := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	heartbeat := format.Heartbeat{
		At:          at.Add(time.Millisecond),
		Cluster:     0xab,
		Stored:      5,
		Reached:     7,
		Term:        3,
		Parting:     true,
		Hibernating: true,
	}

	pin := format.Pin{
		Purpose:  format.BeforeUpgrade,
		Snapshot: format.Name{Kind: format.Full, Last: 5, Taken: at},
	}

	for _, note := range []format.Note{heartbeat, pin, format.Copy{Highest: 5}} {
		NewWithT(t).Expect(format.WriteNote(t.Context(), s, note)).To(Succeed())
	}

	s.Write("quartet/notes/from-a-later-release", nil)

	NewWithT(t).Expect(format.List(t.Context(), s)).To(HaveField("Notes", format.Notes{
		Heartbeats: []format.Heartbeat{heartbeat},
		Pins:       []format.Pin{pin},
		Copied:     5,
	}))
}
