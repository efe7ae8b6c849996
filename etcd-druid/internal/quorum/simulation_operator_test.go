package quorum_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// maxRounds is enough for any change to finish.
	maxRounds = 200
	// quietRounds without a change end a run. The model's longest wait, for etcd to trust its connections, is shorter.
	quietRounds = 10
)

// run plays rounds until nothing changes any more, and returns the steps that were taken.
func (sim *simulation) run() []string {
	sim.t.Helper()

	sim.steps = nil
	quiet := 0

	for round := 0; round < maxRounds && quiet < quietRounds; round++ {
		before := sim.fingerprint()
		sim.round()

		if sim.fingerprint() == before {
			quiet++
		} else {
			quiet = 0
		}
	}

	return sim.steps
}

// fingerprint changes whenever Kubernetes or the operator does something.
func (sim *simulation) fingerprint() string {
	return fmt.Sprint(sim.slots, sim.intent, sim.steps)
}

// round gives one turn to Kubernetes, to the members, and to each decision in the controller's order.
func (sim *simulation) round() {
	sim.t.Helper()

	pods := sim.observe().Pods()
	for ordinal := range sim.slots {
		sim.runKubernetesWith(ordinal, pods)
	}

	sim.model.Tick()

	sim.operate(quorum.Membership)
	sim.operate(quorum.Backups)
	sim.operate(quorum.Rollout)
	sim.operate(quorum.Upkeep)

	sim.checkInvariants()
}

// runTask returns the task's result, or nil if the task does not end.
func (sim *simulation) runTask(task quorum.Task) *quorum.Result {
	sim.startTask(task)
	sim.run()

	return sim.result
}

// scale changes the replicas, expects the cluster to settle, and returns the steps that were taken.
func (sim *simulation) scale(replicas int) []string {
	sim.t.Helper()

	sim.replicas = replicas
	steps := sim.run()
	sim.expectSettled()

	return steps
}

// endFailuresAndSettle replaces a bad image and starts all nodes. Then it expects the cluster to settle.
func (sim *simulation) endFailuresAndSettle() {
	sim.t.Helper()

	if sim.revision == sim.brokenRevision {
		sim.editTemplate()
	}

	sim.startNodes()
	sim.run()
	sim.expectSettled()
}

// operate takes the step that a decision asks for, and checks that the step did not harm the quorum.
func (sim *simulation) operate(decide func(quorum.Cluster) quorum.Decision) {
	sim.t.Helper()

	step := decide(sim.observe()).Step
	if step == nil {
		return
	}

	before := sim.countVoters()

	err := sim.takeStep(*step)
	if errors.Is(err, quorum.ErrNotYet) {
		return
	}

	if err != nil {
		sim.t.Fatalf("%s %d: %v", step.Verb, step.Ordinal, err)
	}

	sim.logStep(*step)
	sim.checkQuorumKept(*step, before)
}

func (sim *simulation) takeStep(step quorum.Step) error {
	switch step.Verb {
	case quorum.Record:
		sim.intent = step.Intent

		if step.Result != nil {
			sim.task = nil
			sim.result = step.Result
		}

	case quorum.SendBackupRequests:
		for ordinal, request := range step.Requests {
			sim.slots[ordinal].request = request
		}

	case quorum.GiveOrders:
		for ordinal, order := range step.Orders {
			sim.slots[ordinal].order = order
		}

	case quorum.RestartPod:
		sim.deletePod(step.Ordinal)

	case quorum.DeleteClaim:
		sim.slots[step.Ordinal].claimDeleted = true

	default:
		server := quorum.Server{Address: sim.slots[step.Via].address()}

		return sim.model.Change(context.Background(), server, step)
	}

	return nil
}

func (sim *simulation) logStep(step quorum.Step) {
	switch step.Verb {
	case quorum.Record, quorum.SendBackupRequests:
		// There are many of these, and no test depends on their order.

	case quorum.GiveOrders:
		for ordinal, order := range step.Orders {
			if order.Round != "" {
				sim.steps = append(sim.steps, fmt.Sprintf("%s %d", order.Verb, ordinal))
			}
		}

	default:
		sim.steps = append(sim.steps, fmt.Sprintf("%s %d", step.Verb, step.Ordinal))
	}
}

// voterCount says how many voters the cluster has, and how many of them are up.
type voterCount struct {
	total int
	up    int
}

func (c voterCount) hasQuorum() bool {
	return c.up >= quorum.Quorum(c.total)
}

func (sim *simulation) countVoters() voterCount {
	total, up := sim.model.Voters()

	return voterCount{total: total, up: up}
}

// checkQuorumKept fails if a step has cost the quorum, or has stopped a healthy member while another was down.
func (sim *simulation) checkQuorumKept(step quorum.Step, before voterCount) {
	sim.t.Helper()

	if !before.hasQuorum() {
		return
	}

	after := sim.countVoters()
	isRestart := step.Verb == quorum.RestartPod
	allWereUp := before.up == before.total

	// A cluster of one or two voters cannot restart a member without a pause.
	unavoidable := isRestart && allWereUp && before.total < 3
	if !after.hasQuorum() && !unavoidable {
		sim.t.Fatalf("%s %d cost the quorum: %d of %d voters are up", step.Verb, step.Ordinal, after.up, after.total)
	}

	stoppedHealthyMember := isRestart && after.up < before.up
	if stoppedHealthyMember && before.up < before.total {
		sim.t.Fatalf("healthy member %d was restarted while another was down", step.Ordinal)
	}
}

// checkInvariants checks what must be true at every moment.
func (sim *simulation) checkInvariants() {
	sim.t.Helper()

	if err := sim.model.Violations(); err != nil {
		sim.t.Fatalf("%v", err)
	}

	// In these cases, a listed member may have no pod.
	if sim.intentIsOldCopy || sim.intent.Recovery != nil || sim.replicas == 0 {
		return
	}

	pods := sim.observe().Pods()

	for _, peer := range sim.model.Members() {
		url := member.WithoutTLS(peer.PeerURLs)[0]

		for ordinal := pods; ordinal < maxSlots; ordinal++ {
			if url == plainPeerURL(ordinal) {
				sim.t.Fatalf("member %d is listed, and only %d pods are to run", ordinal, pods)
			}
		}
	}
}

// expectSettled fails unless exactly the spec's members vote, and no decision has anything left to do.
func (sim *simulation) expectSettled() {
	sim.t.Helper()

	cluster := sim.observe()
	decisions := []quorum.Decision{
		quorum.Membership(cluster),
		quorum.Backups(cluster),
		quorum.Rollout(cluster),
		quorum.Upkeep(cluster),
	}

	for _, decision := range decisions {
		if !decision.Done() {
			sim.t.Fatalf("not settled: %s: %s\n%s", decision.Reason, decision.Message, sim.model.State())
		}
	}

	voters := sim.countVoters()
	if voters.up != sim.replicas {
		sim.t.Fatalf("expected %d voters to be up:\n%s", sim.replicas, sim.model.State())
	}

	// The members of a hibernated cluster stay listed.
	if sim.replicas == 0 {
		return
	}

	if voters.total != sim.replicas || len(sim.model.Members()) != sim.replicas {
		sim.t.Fatalf("expected %d members:\n%s", sim.replicas, sim.model.State())
	}
}

func (sim *simulation) expectBackups(state member.BackupState) {
	sim.t.Helper()

	report, _ := sim.observe().BackupReport()
	if report == nil || report.State != state {
		sim.t.Fatalf("backups are not %s: %+v", state, report)
	}
}

// expectRecovered fails unless the cluster has settled, was restored from that revision, and is backed up again.
func (sim *simulation) expectRecovered(revision int64) {
	sim.t.Helper()

	sim.expectSettled()

	if _, kept := sim.model.Revisions(); kept != revision {
		sim.t.Fatalf("revision %d was kept, not %d", kept, revision)
	}

	sim.expectBackups(member.BackupCurrent)
}

// membership, rollout and upkeep return the outcomes of those decisions, without taking a step.

func (sim *simulation) membership() outcome.Outcome {
	return quorum.Membership(sim.observe()).Outcome
}

func (sim *simulation) rollout() outcome.Outcome {
	return quorum.Rollout(sim.observe()).Outcome
}

func (sim *simulation) upkeep() outcome.Outcome {
	return quorum.Upkeep(sim.observe()).Outcome
}

// status returns the worse of the outcomes of Membership and Rollout.
func (sim *simulation) status() outcome.Outcome {
	return outcome.Worst(sim.membership(), sim.rollout())
}
