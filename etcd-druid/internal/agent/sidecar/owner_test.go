package sidecar

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestWhenAStoresOwnerCountsAsGone(t *testing.T) {
	const silence = 5 * time.Minute

	fullOfAge := func(age time.Duration) []format.File {
		return []format.File{fullFile(5, age)}
	}
	heartbeatOfAge := func(age time.Duration) format.Notes {
		return format.Notes{Heartbeats: []format.Heartbeat{{At: testNow.Add(-age), Cluster: 1}}}
	}

	finalFull := fullOfAge(0)
	finalFull[0].Final = true

	eraOfEtcd := []format.Era{{Number: 1, Cluster: 1, Etcd: "shop/main", Began: testNow.Add(-week)}}
	eraWithoutEtcd := []format.Era{{Number: 1, Cluster: 1, Began: testNow.Add(-week)}}

	tests := map[string]struct {
		catalog  format.Catalog
		watched  time.Duration
		wantGone bool
	}{
		"a fresh heartbeat": {
			catalog: format.Catalog{Eras: eraOfEtcd, Notes: heartbeatOfAge(0)},
		},
		"a final snapshot of our own": {
			catalog: format.Catalog{Files: finalFull, Eras: eraOfEtcd, Notes: heartbeatOfAge(0)},
		},
		"a heartbeat that has stopped": {
			catalog:  format.Catalog{Eras: eraOfEtcd, Notes: heartbeatOfAge(0)},
			watched:  silence,
			wantGone: true,
		},
		"an old heartbeat": {
			catalog:  format.Catalog{Eras: eraOfEtcd, Notes: heartbeatOfAge(day)},
			wantGone: true,
		},
		"an idle owner of 0.1.0": {
			catalog: format.Catalog{Files: fullOfAge(silence), Eras: eraOfEtcd},
			watched: silence,
		},
		"a silent owner of 0.1.0": {
			catalog:  format.Catalog{Files: fullOfAge(time.Hour), Eras: eraOfEtcd},
			wantGone: true,
		},
		"a daily EtcdBackup": {
			catalog: format.Catalog{Files: fullOfAge(23 * time.Hour), Eras: eraWithoutEtcd},
			watched: silence,
		},
		"a copy": {
			catalog:  format.Catalog{Files: fullOfAge(0), Eras: eraWithoutEtcd, Notes: format.Notes{Copied: 5}},
			wantGone: true,
		},
		"Gardener's sidecar": {
			catalog: format.Catalog{Files: fullOfAge(0)},
		},
		"Gardener's final snapshot": {
			catalog:  format.Catalog{Files: finalFull},
			wantGone: true,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			claim := member.Claim{Supersedes: 1, LastWritten: test.catalog.LastWritten().UnixMilli()}
			err := checkOwnerIsGone(test.catalog, claim, test.watched, silence, testNow)
			g.Expect(err == nil).To(Equal(test.wantGone), "the error is: %v", err)

			// No silence helps if the owner has stored new data since the restore.
			test.catalog.Files = fullOfAge(day)
			err = checkOwnerIsGone(test.catalog, member.Claim{Kept: 4}, week, silence, testNow)
			g.Expect(err).To(MatchError(ContainSubstring("has written")))
		})
	}
}

func TestAnOwnerThatOutlivedTheRestoreWithNoNewDataCountsAsGoneAfterAnHour(t *testing.T) {
	g := NewWithT(t)

	claim := member.Claim{Supersedes: 1, Kept: 5, LastWritten: testNow.Add(-time.Minute).UnixMilli()}
	catalog := format.Catalog{
		Files: []format.File{fullFile(5, day)},
		Notes: format.Notes{Heartbeats: []format.Heartbeat{{At: testNow, Cluster: 1}}},
	}

	beforeAnHour := checkOwnerIsGone(catalog, claim, week, time.Minute, testNow.Add(59*time.Minute))
	g.Expect(beforeAnHour).To(MatchError(errOwnerMayBeRunning))

	afterAnHour := checkOwnerIsGone(catalog, claim, 0, time.Minute, testNow.Add(time.Hour))
	g.Expect(afterAnHour).To(Succeed())
}

func TestSnapshotsStayAsideUntilUpstreamsSidecarIsKnownToBeGone(t *testing.T) {
	g := NewWithT(t)

	theirs := fullFile(5, 52*week)
	ours := fullFile(1000, 0)
	ours.Object.Key = ours.AsideKey()
	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: 7, Kept: 5, First: 1000, Began: testNow}},
		Files: []format.File{theirs, ours},
	}

	g.Expect(writesAside(catalog)).To(BeTrue(), "its cluster may be hibernated")

	catalog.Files[0].Final = true
	g.Expect(writesAside(catalog)).To(BeFalse(), "its last snapshot is final")

	catalog.Files = []format.File{ours}
	g.Expect(writesAside(catalog)).To(BeFalse(), "its files have been deleted")
}

func TestAClusterYieldsToASidecarThatStillWrites(t *testing.T) {
	g := NewWithT(t)

	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: 7, Kept: 9, First: 1000, Began: testNow.Add(-time.Hour)}},
		Files: []format.File{deltaFile(10, 11, time.Hour-time.Second), fullFile(1000, 0)},
	}
	g.Expect(checkSoleWriter(catalog, 7)).To(Succeed(), "one late upload is allowed for")

	catalog.Files = append(catalog.Files, deltaFile(12, 13, time.Minute))
	g.Expect(checkSoleWriter(catalog, 7)).To(MatchError(errRefused))
}

func TestWritesThatNeverReachedTheStoreStaySetAsideForAWeek(t *testing.T) {
	const (
		owner        = 7
		otherCluster = 8

		storedRevision   = 5
		unstoredRevision = 6
	)

	g := NewWithT(t)
	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: owner, Kept: 3, First: 1000}},
		Files: []format.File{fullFile(storedRevision, 0), fullFile(1000, 0)},
	}
	g.Expect(backupCovers(catalog, owner, storedRevision, 0)).To(BeFalse(), "nothing has been read back")

	catalog.Heartbeats = []format.Heartbeat{{Cluster: owner, Stored: 1000}}
	g.Expect(backupCovers(catalog, owner, storedRevision, 0)).To(BeTrue())
	g.Expect(backupCovers(catalog, otherCluster, storedRevision, 0)).To(BeFalse(), "the store is another cluster's")
	g.Expect(backupCovers(catalog, owner, unstoredRevision, day)).To(BeFalse())
	g.Expect(backupCovers(catalog, owner, unstoredRevision, 8*day)).To(BeTrue())
}
