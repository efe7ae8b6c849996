package membermodel_test

import (
	"fmt"
	"testing"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

const frozen = stopped + " frozen"

// awaitBackup returns the first pod's first backup report that meets the claim.
func (s script) awaitBackup(claim string, holds func(member.BackupReport) bool) member.BackupReport {
	s.t.Helper()
	var report member.Report
	s.eventually(func() (err error) {
		report, err = s.report(0)
		if err == nil && (report.Backup == nil || !holds(*report.Backup)) {
			err = fmt.Errorf("it is not true that %s: %+v", claim, report.Backup)
		}

		return err
	})

	return *report.Backup
}

func (s script) awaitState(state member.BackupState) member.BackupReport {
	s.t.Helper()
	return s.awaitBackup("backups are "+string(state), func(r member.BackupReport) bool { return r.State == state })
}

func (s script) awaitSurvey(survey member.Survey) {
	s.t.Helper()

	s.awaitBackup(fmt.Sprintf("the store holds %+v", survey), func(r member.BackupReport) bool {
		if r.Survey == nil {
			return false
		}

		// The model has no clock.
		found := *r.Survey
		found.LastWritten = 0

		return found == survey
	})
}

func (s script) freeze(i int, from, recovery, to string) member.Report {
	s.t.Helper()
	s.order(i, member.Order{Verb: member.Freeze, Token: s.await(i, from).Token, Recovery: recovery})

	return s.await(i, to)
}

func TestContractOfRecoveringFromAVolume(t *testing.T) {
	inEveryWorld(t, func(s script) {
		s.start(0)
		s.start(1)
		s.freeze(1, idle, "first", idle+" frozen")

		s.ignores(1, member.Order{
			Verb:           member.Found,
			Token:          s.await(1, idle+" frozen").Token,
			InitialCluster: s.place(1).name + "=" + s.place(1).peerURL,
		}, idle+" frozen")

		s.order(1, member.Order{Verb: member.Thaw, Token: s.await(1, idle+" frozen").Token})

		s.begin(member.Found, 0, 0)
		old := s.await(0, serving)
		s.write(0)

		s.ignores(0, member.Order{
			Verb:      member.Restore,
			Token:     old.Token,
			Recovery:  "first",
			ClusterID: 7,
			Revision:  1000,
		}, serving)

		s.must(s.freeze(0, serving, "first", frozen).Revision == 2, "a frozen volume tells its revision")
		s.crash(0)
		s.start(0)
		s.order(0, member.Order{Verb: member.Thaw, Token: s.await(0, frozen).Token})
		s.await(0, serving)
		s.write(0)

		s.freeze(0, serving, "second", frozen)
		s.corrupt(0)
		survivor := s.await(0, "Damaged identified frozen problem")
		s.must(survivor.Revision == 3, "a database outlasts its log")

		s.order(0, member.Order{
			Verb:      member.Restore,
			Token:     survivor.Token,
			Recovery:  "second",
			ClusterID: 7,
			Revision:  1000,
		})

		fresh := s.await(0, serving)
		s.must(fresh.ClusterID == 7 && fresh.ID != old.ID,
			"the new cluster has the ID that was ordered, and a new member")
		s.lists(0, s.voter(0))

		s.accepts(theLeader, add(s.urls(1)))
		s.begin(member.Join, 1, 0, 1)
		s.await(1, learning)
		s.accepts(theLeader, about(quorum.Promote, s.idAt(1)))
		s.write(1)
		s.must(s.freeze(1, serving, "third", frozen).Revision == 1001,
			"the new cluster goes on from the revision that was ordered")
	})
}

func TestContractOfRecoveringFromTheStore(t *testing.T) {
	inEveryWorld(t, func(s script) {
		s.backUp()
		s.start(0)
		s.awaitSurvey(member.Survey{})
		s.begin(member.Found, 0, 0)
		old := s.await(0, serving).ClusterID
		s.must(s.awaitState(member.BackupCurrent).Survey == nil, "a member that serves reports no survey")
		s.write(0)
		s.write(0)
		s.ask(0, member.BackupRequest{Snapshot: member.Snapshot{ID: "a"}})
		s.awaitBackup("the snapshot has every write", func(r member.BackupReport) bool { return r.Snapshot.ID == "a" && r.Snapshot.Revision == 3 })

		s.ask(0, member.BackupRequest{Fetch: member.Fetch{ID: "b", Target: member.Target{Revision: 9}}})
		s.awaitBackup("a later revision cannot be had", func(r member.BackupReport) bool { return r.Fetch.ID == "b" && r.Fetch.Hopeless })
		s.write(0)
		fetch := member.Fetch{ID: "c", Target: member.Target{Revision: 2}}
		s.ask(0, member.BackupRequest{Fetch: fetch})
		s.awaitBackup("an earlier one can", func(r member.BackupReport) bool { return r.Fetch.ID == "c" && r.Fetch.Revision == 2 })
		s.awaitSurvey(member.Survey{Latest: 4, Highest: 4, Owner: old})

		token := s.freeze(0, serving, "first", frozen).Token
		s.order(0, member.Order{
			Verb:      member.Restore,
			Token:     token,
			Recovery:  "first",
			Fetched:   "c",
			ClusterID: 7,
			Revision:  1000,
		})

		s.await(0, serving)
		s.ask(0, member.BackupRequest{})
		s.awaitState(member.BackupRefused)
		s.ask(0, member.BackupRequest{Claim: member.Claim{Cluster: 7, Supersedes: old, Kept: 2, First: 1000}})
		s.awaitState(member.BackupCurrent)
		s.awaitSurvey(member.Survey{Latest: 1000, Highest: 1000, Owner: 7})

		s.freeze(0, serving, "second", frozen)
		s.ask(0, member.BackupRequest{Claim: member.Claim{Cluster: 8, Supersedes: 7, Kept: 2, First: 2000}})
		s.awaitSurvey(member.Survey{Latest: 2, Highest: 2000, Owner: 8})
	})
}
