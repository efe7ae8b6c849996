package membermodel_test

import (
	"fmt"
	"testing"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The cluster ID and the first revision that the tests give a restored cluster.
const (
	restoredClusterID = 7
	restoredRevision  = 1000
)

// awaitBackup waits until the statement is true of pod 0's backup report, and returns that report.
func (s script) awaitBackup(statement string, isTrue func(member.BackupReport) bool) member.BackupReport {
	s.t.Helper()

	var backup member.BackupReport

	s.eventually(func() error {
		report, err := s.report(0)
		if err != nil {
			return err
		}

		if report.Backup == nil || !isTrue(*report.Backup) {
			return fmt.Errorf("it is not true that %s: %+v", statement, report.Backup)
		}

		backup = *report.Backup

		return nil
	})

	return backup
}

func (s script) awaitBackupState(state member.BackupState) member.BackupReport {
	s.t.Helper()

	return s.awaitBackup("backups are "+string(state), func(report member.BackupReport) bool {
		return report.State == state
	})
}

func (s script) awaitSurvey(want member.Survey) {
	s.t.Helper()

	s.awaitBackup(fmt.Sprintf("the store holds %+v", want), func(report member.BackupReport) bool {
		if report.Survey == nil {
			return false
		}

		// The model has no clock.
		got := *report.Survey
		got.LastWritten = 0

		return got == want
	})
}

// freeze freezes a serving member for a recovery, and returns its report.
func (s script) freeze(pod int, recoveryID string) member.Report {
	s.t.Helper()

	token := s.await(pod, serving).Token
	s.order(pod, member.Order{Verb: member.Freeze, Token: token, Recovery: recoveryID})

	return s.await(pod, frozen)
}

// restoreOrder returns an order to restore a volume from its own database.
func restoreOrder(token, recoveryID string) member.Order {
	return member.Order{
		Verb:      member.Restore,
		Token:     token,
		Recovery:  recoveryID,
		ClusterID: restoredClusterID,
		Revision:  restoredRevision,
	}
}

func TestContractOfRecoveringFromAVolume(t *testing.T) {
	inEveryEnvironment(t, func(s script) {
		s.start(0)
		s.start(1)

		// A frozen volume founds no cluster.
		token := s.await(1, empty).Token
		s.order(1, member.Order{Verb: member.Freeze, Token: token, Recovery: "first"})

		token = s.await(1, empty+" frozen").Token
		foundOrder := member.Order{Verb: member.Found, Token: token, InitialCluster: s.initialCluster(1)}
		s.expectIgnored(1, foundOrder, empty+" frozen")
		s.order(1, member.Order{Verb: member.Thaw, Token: token})

		// A volume that is not frozen is not restored.
		s.orderStart(0, member.Found, s.initialCluster(0))
		old := s.await(0, serving)
		s.write(0)
		s.expectIgnored(0, restoreOrder(old.Token, "first"), serving)

		// A volume stays frozen across a restart, until it is thawed.
		stoppedMember := s.freeze(0, "first")
		s.expect(stoppedMember.Revision == 2, "a frozen volume tells its revision")
		s.crash(0)
		s.start(0)

		token = s.await(0, frozen).Token
		s.order(0, member.Order{Verb: member.Thaw, Token: token})
		s.await(0, serving)
		s.write(0)

		// A volume without its log can still be restored from.
		s.freeze(0, "second")
		s.corrupt(0)
		survivor := s.await(0, "Damaged identified frozen problem")
		s.expect(survivor.Revision == 3, "a database outlasts its log")

		s.order(0, restoreOrder(survivor.Token, "second"))
		restored := s.await(0, serving)
		s.expect(restored.ClusterID == restoredClusterID, "the new cluster has the ID that was ordered")
		s.expect(restored.ID != old.ID, "the new cluster has a new member")
		s.awaitMembers(0, s.voter(0))

		// The new cluster grows like any other.
		s.expectAccepted(theLeader, addLearner(s.peerURLs(1)))
		s.orderStart(1, member.Join, s.initialCluster(0, 1))
		s.await(1, learning)
		s.expectAccepted(theLeader, promote(s.listedID(1)))
		s.write(1)

		joined := s.freeze(1, "third")
		s.expect(joined.Revision == restoredRevision+1, "the new cluster goes on from the revision that was ordered")
	})
}

func TestContractOfRecoveringFromTheStore(t *testing.T) {
	inEveryEnvironment(t, func(s script) {
		s.enableBackups()
		s.start(0)
		s.awaitSurvey(member.Survey{})

		s.orderStart(0, member.Found, s.initialCluster(0))
		oldClusterID := s.await(0, serving).ClusterID
		current := s.awaitBackupState(member.BackupCurrent)
		s.expect(current.Survey == nil, "a member that serves reports no survey")

		// A snapshot on request.
		s.write(0)
		s.write(0)
		s.requestBackup(0, member.BackupRequest{Snapshot: member.Snapshot{ID: "a"}})
		s.awaitBackup("the snapshot has every write", func(report member.BackupReport) bool {
			return report.Snapshot.ID == "a" && report.Snapshot.Revision == 3
		})

		// A fetch that fails, and one that succeeds.
		s.requestBackup(0, member.BackupRequest{Fetch: member.Fetch{ID: "b", Target: member.Target{Revision: 9}}})
		s.awaitBackup("a later revision cannot be fetched", func(report member.BackupReport) bool {
			return report.Fetch.ID == "b" && report.Fetch.Hopeless
		})

		s.write(0)
		s.requestBackup(0, member.BackupRequest{Fetch: member.Fetch{ID: "c", Target: member.Target{Revision: 2}}})
		s.awaitBackup("an earlier revision can be fetched", func(report member.BackupReport) bool {
			return report.Fetch.ID == "c" && report.Fetch.Revision == 2
		})
		s.awaitSurvey(member.Survey{Latest: 4, Highest: 4, Owner: oldClusterID})

		// The member is restored from the fetched database.
		token := s.freeze(0, "first").Token
		restore := restoreOrder(token, "first")
		restore.Fetched = "c"
		s.order(0, restore)
		s.await(0, serving)

		// The new cluster may not write to the store until it has claimed it.
		s.requestBackup(0, member.BackupRequest{})
		s.awaitBackupState(member.BackupRefused)

		claim := member.Claim{Cluster: restoredClusterID, Supersedes: oldClusterID, Kept: 2, First: restoredRevision}
		s.requestBackup(0, member.BackupRequest{Claim: claim})
		s.awaitBackupState(member.BackupCurrent)
		s.awaitSurvey(member.Survey{Latest: restoredRevision, Highest: restoredRevision, Owner: restoredClusterID})

		// A frozen member can claim the store for a cluster that has yet to start.
		s.freeze(0, "second")

		claim = member.Claim{Cluster: 8, Supersedes: restoredClusterID, Kept: 2, First: 2000}
		s.requestBackup(0, member.BackupRequest{Claim: claim})
		s.awaitSurvey(member.Survey{Latest: 2, Highest: 2000, Owner: 8})
	})
}
