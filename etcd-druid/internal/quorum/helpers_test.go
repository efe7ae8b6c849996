package quorum_test

import (
	"strings"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// settledCluster returns a cluster that has been founded, and has nothing left to do. Its last member is the leader.
// The options change the spec before the cluster is founded.
func settledCluster(t testingT, replicas int, options ...func(*simulation)) *simulation {
	t.Helper()

	sim := newSimulation(t, replicas)
	for _, option := range options {
		option(sim)
	}

	sim.run()
	sim.expectSettled()

	return sim
}

// withVersion is an option for settledCluster.
func withVersion(version string) func(*simulation) {
	return func(sim *simulation) { sim.version = version }
}

// backedUpCluster returns a settled cluster whose volumes and store are at revision 4.
func backedUpCluster(t testingT, replicas int) *simulation {
	t.Helper()

	sim := newSimulation(t, replicas)
	sim.backup = &member.BackupConfig{
		Store: store.Location{Provider: store.S3, Container: "backups"},
		Owner: "ours/etcd",
	}

	sim.run()
	sim.write(3)
	sim.run()

	return sim
}

// recoverTask returns a task that recovers the quorum.
func recoverTask() quorum.Task {
	return quorum.Task{Recover: &quorum.Recover{}}
}

// restoreTask returns a task that restores the backup up to a revision. Zero is the latest revision.
func restoreTask(revision int64) quorum.Task {
	return quorum.Task{Restore: &member.Target{Revision: revision}}
}

// stepsWithVerb returns the logged steps that have the verb, which is a quorum.Verb or a member.Verb.
func stepsWithVerb[Verb ~string](steps []string, verb Verb) []string {
	var matching []string

	for _, step := range steps {
		if strings.HasPrefix(step, string(verb)+" ") {
			matching = append(matching, step)
		}
	}

	return matching
}

// beBlockedWith matches a blocked outcome whose message contains the text.
func beBlockedWith(text string) OmegaMatcher {
	return And(HaveField("State", outcome.IsBlocked), HaveField("Message", ContainSubstring(text)))
}

// beBlockedBy matches a blocked outcome with that reason.
func beBlockedBy(reason string) OmegaMatcher {
	return And(HaveField("State", outcome.IsBlocked), HaveField("Reason", reason))
}

// beBlocked matches a blocked outcome with that reason, whose message contains the text.
func beBlocked(reason, text string) OmegaMatcher {
	return And(beBlockedBy(reason), beBlockedWith(text))
}

// haveEnded matches a task's result with that verdict, whose message contains the text.
func haveEnded(verdict quorum.Verdict, text string) OmegaMatcher {
	return And(HaveField("Verdict", verdict), HaveField("Message", ContainSubstring(text)))
}

// beStep matches a step with that verb, about that slot.
func beStep(verb quorum.Verb, ordinal int) OmegaMatcher {
	return And(HaveField("Verb", verb), HaveField("Ordinal", ordinal))
}
