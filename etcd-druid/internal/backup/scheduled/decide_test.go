package scheduled

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func TestRetentionKeepsWhatItMust(t *testing.T) {
	// Each constant is a snapshot's revision, and also its index.
	const (
		ofAnotherCluster = iota
		expired
		locked
		excluded
		secondNewest
		verified
		newerThanVerified
		withoutSnapshot
	)

	g := NewWithT(t)
	now := time.Unix(2e9, 0).UTC()

	var listed listing

	for revision := range int64(withoutSnapshot + 1) {
		name := format.Name{Kind: format.Full, Last: revision, Taken: now.Add(-48 * time.Hour)}
		listed.records = append(listed.records, newRecord(name, 1, ""))

		if revision != withoutSnapshot {
			listed.Files = append(listed.Files, format.File{Name: name, Object: store.Object{Key: name.Key()}})
		}
	}

	listed.records[ofAnotherCluster].cluster = 2
	listed.Files[locked].LockedUntil = now.Add(time.Hour)
	listed.Files[excluded].Excluded = true

	const keep = 2

	deletable := expiredSnapshots(listed, listed.Files[verified].Name, keep, now)

	g.Expect(deletable).To(Equal([]record{listed.records[expired]}))
	g.Expect(orphanedRecords(listed, now)).To(Equal([]record{listed.records[withoutSnapshot]}))
}
