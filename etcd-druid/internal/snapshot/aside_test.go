package snapshot_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestAnEraIsVoidOnceTheWriterThatItReplacedGoesOn(t *testing.T) {
	g := NewWithT(t)
	s := backupdata.NewStore(t, t.TempDir())
	list := func() snapshot.Catalog {
		catalog, err := snapshot.List(t.Context(), s)
		g.Expect(err).NotTo(HaveOccurred())

		return catalog
	}

	began := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	s.Write(snapshot.Name{Kind: snapshot.Full, Last: 10, Taken: began.Add(-time.Hour)}.Key(), nil)
	s.Era(snapshot.Era{Number: 1, Cluster: 7, Kept: 10, First: 1000, Began: began})
	s.Write(snapshot.Name{Kind: snapshot.Full, Last: 1005, Taken: began}.AsideKey(), nil)
	g.Expect(list().Latest()).To(BeEquivalentTo(1005))

	s.Write(snapshot.Name{Kind: snapshot.Delta, First: 11, Last: 12, Taken: began.Add(time.Hour)}.Key(), nil)
	g.Expect(list().Latest()).To(BeEquivalentTo(12))
	g.Expect(list().Eras).To(BeEmpty())
	g.Expect(list().NextEra()).To(Equal(2))

	s.Era(snapshot.Era{Number: 2, Cluster: 8, Kept: 12, First: 2000, Began: began.Add(2 * time.Hour)})
	s.Write(snapshot.Name{Kind: snapshot.Full, Last: 2000, Taken: began.Add(2 * time.Hour)}.Key(), nil)
	g.Expect(list().Eras).To(ConsistOf(HaveField("Number", 2)))
	g.Expect(list().Latest()).To(BeEquivalentTo(2000))
}

func TestNotesAreReadFromTheirNames(t *testing.T) {
	s := backupdata.NewStore(t, t.TempDir())
	at := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	heartbeat := snapshot.Heartbeat{
		At:          at.Add(time.Millisecond),
		Cluster:     0xab,
		Stored:      5,
		Reached:     7,
		Term:        3,
		Parting:     true,
		Hibernating: true,
	}

	pin := snapshot.Pin{
		Purpose:  snapshot.BeforeUpgrade,
		Snapshot: snapshot.Name{Kind: snapshot.Full, Last: 5, Taken: at},
	}

	for _, note := range []snapshot.Note{heartbeat, pin, snapshot.Copy{Highest: 5}} {
		NewWithT(t).Expect(snapshot.WriteNote(t.Context(), s, note)).To(Succeed())
	}

	s.Write("quartet/notes/from-a-later-release", nil)

	NewWithT(t).Expect(snapshot.List(t.Context(), s)).To(HaveField("Notes", snapshot.Notes{
		Heartbeats: []snapshot.Heartbeat{heartbeat},
		Pins:       []snapshot.Pin{pin},
		Copied:     5,
	}))
}
