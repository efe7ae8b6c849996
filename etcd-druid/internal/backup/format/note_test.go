package format_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestNotesAreReadFromTheirNames(t *testing.T) {
	g := NewWithT(t)
	bucket := backupdata.NewStore(t, t.TempDir())
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	heartbeat := format.Heartbeat{
		At:          noon.Add(time.Millisecond),
		Cluster:     0xab,
		Stored:      5,
		Reached:     7,
		Term:        3,
		Parting:     true,
		Hibernating: true,
	}
	pin := format.Pin{
		Purpose:  format.BeforeUpgrade,
		Snapshot: format.Name{Kind: format.Full, Last: 5, Taken: noon},
	}

	for _, note := range []format.Note{heartbeat, pin, format.Copy{Highest: 5}} {
		g.Expect(format.WriteNote(t.Context(), bucket, note)).To(Succeed())
	}

	bucket.Write("quartet/notes/from-a-later-release", nil)

	catalog := listCatalog(t, bucket)
	g.Expect(catalog.Notes).To(Equal(format.Notes{
		Heartbeats: []format.Heartbeat{heartbeat},
		Pins:       []format.Pin{pin},
		Copied:     5,
	}))
}
