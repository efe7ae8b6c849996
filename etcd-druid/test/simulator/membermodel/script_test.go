package membermodel_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// The states that a report can describe, in the words of describe.
const (
	empty    = "Empty"
	stopped  = "Data identified"
	noQuorum = "Data identified running"
	learning = "Data identified running learner"
	serving  = "Data identified running serving"
	frozen   = "Data identified frozen"
)

// These values stand in for the ordinal of a pod. They are looked up again for each attempt, because a busy machine can
// cause an election at any time.
const (
	theLeader = -1
	aFollower = -2
)

// script has the steps that contract tests are written in. Each step waits for what must happen, and never depends on
// how soon it happens.
type script struct {
	t *testing.T
	environment
}

// eventually repeats the attempt until it succeeds, and fails the test if that takes too long.
func (s script) eventually(attempt func() error) {
	s.t.Helper()

	deadline := s.now().Add(2 * time.Minute)

	for {
		err := attempt()
		if err == nil {
			return
		}

		if s.now().After(deadline) {
			s.t.Fatal(err)
		}

		s.pause()
	}
}

func (s script) expect(isTrue bool, statement string) {
	s.t.Helper()

	if !isTrue {
		s.t.Fatalf("it is not true that %s", statement)
	}
}

// describe reduces a report to the facts that must be the same in every environment.
func describe(report member.Report) string {
	facts := []struct {
		word   string
		isTrue bool
	}{
		{word: "identified", isTrue: report.ID != 0 && report.ClusterID != 0},
		{word: "running", isTrue: report.Running},
		{word: "learner", isTrue: report.Learner},
		{word: "serving", isTrue: report.Serving()},
		{word: "frozen", isTrue: report.Frozen != ""},
		{word: "problem", isTrue: report.Problem != ""},
	}

	words := []string{string(report.Volume)}

	for _, fact := range facts {
		if fact.isTrue {
			words = append(words, fact.word)
		}
	}

	return strings.Join(words, " ")
}

func (s script) report(pod int) (member.Report, error) {
	return s.Report(s.t.Context(), s.addresses(pod).agent)
}

// await waits until the pod's report has that description, and returns the report.
func (s script) await(pod int, description string) member.Report {
	s.t.Helper()

	var report member.Report

	s.eventually(func() error {
		var err error

		report, err = s.report(pod)
		if err != nil {
			return err
		}

		if describe(report) != description {
			return fmt.Errorf("pod %d is %q, not %q: %+v", pod, describe(report), description, report)
		}

		return nil
	})

	byID := func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) }

	s.expect(report.Token != "", "a report has a token")
	s.expect(slices.Equal(report.PeerURLs, s.peerURLs(pod)), "a report has the pod's own URLs")
	s.expect(slices.IsSortedFunc(report.Members, byID), "members are sorted by ID")

	return report
}

// expectIgnored gives an order that does not apply, and expects the pod's token and description to stay as they are.
func (s script) expectIgnored(pod int, order member.Order, description string) {
	s.t.Helper()

	before := s.await(pod, description)
	s.order(pod, order)

	for range 8 {
		s.pause()
	}

	after := s.await(pod, description)
	s.expect(after.Token == before.Token, "an order that does not apply has no effect")
}

// awaitMembers waits until the pod lists exactly these members. It ignores their IDs.
func (s script) awaitMembers(pod int, want ...member.Peer) {
	s.t.Helper()

	s.eventually(func() error {
		got := s.await(pod, serving).Members

		isMissing := func(wanted member.Peer) bool {
			return !slices.ContainsFunc(got, func(listed member.Peer) bool {
				listed.ID = 0

				return reflect.DeepEqual(listed, wanted)
			})
		}

		if len(got) != len(want) || slices.ContainsFunc(want, isMissing) {
			return fmt.Errorf("pod %d lists %+v, not %+v", pod, got, want)
		}

		return nil
	})
}

func (s script) peerURLs(pod int) []string {
	return []string{s.addresses(pod).peerURL}
}

// voter returns the pod's entry in the member list once it is a voter, without its ID.
func (s script) voter(pod int) member.Peer {
	return member.Peer{Name: s.addresses(pod).name, PeerURLs: s.peerURLs(pod)}
}

// listedID returns the ID under which pod 0 lists the pod's peer URL.
func (s script) listedID(pod int) member.ID {
	s.t.Helper()

	members := s.await(0, serving).Members
	index := slices.IndexFunc(members, func(peer member.Peer) bool {
		return slices.Equal(peer.PeerURLs, s.peerURLs(pod))
	})

	s.expect(index >= 0, "the member is listed")

	return members[index].ID
}

// initialCluster returns etcd's initial-cluster setting for a cluster of these pods.
func (s script) initialCluster(pods ...int) string {
	var entries []string

	for _, pod := range pods {
		addresses := s.addresses(pod)
		entries = append(entries, addresses.name+"="+addresses.peerURL)
	}

	return strings.Join(entries, ",")
}

// orderStart orders a pod with an empty volume to found or join a cluster, and returns the order.
func (s script) orderStart(pod int, verb member.Verb, initialCluster string) member.Order {
	s.t.Helper()

	token := s.await(pod, empty).Token
	order := member.Order{Verb: verb, Token: token, InitialCluster: initialCluster}
	s.order(pod, order)

	return order
}

// awaitServer waits until a pod serves, and returns its etcd and the member list that it reports. The pod is given by
// its ordinal, or as theLeader or aFollower.
func (s script) awaitServer(via int) (quorum.Server, []member.Peer) {
	s.t.Helper()

	var (
		server  quorum.Server
		members []member.Peer
	)

	s.eventually(func() error {
		for _, pod := range candidatesFor(via) {
			report, err := s.report(pod)
			if err != nil || !servesAs(report, via) {
				continue
			}

			server = quorum.Server{Address: s.addresses(pod).server}
			members = report.Members

			return nil
		}

		return fmt.Errorf("no pod serves as %d", via)
	})

	return server, members
}

// candidatesFor returns the ordinals of the pods that via may stand for.
func candidatesFor(via int) []int {
	if via != theLeader && via != aFollower {
		return []int{via}
	}

	var pods []int
	for pod := range maxPods {
		pods = append(pods, pod)
	}

	return pods
}

// servesAs reports whether a member serves, in the role that via asks for.
func servesAs(report member.Report, via int) bool {
	switch via {
	case theLeader:
		return report.Serving() && report.Leader
	case aFollower:
		return report.Serving() && !report.Leader
	default:
		return report.Serving()
	}
}

// expectAccepted repeats a step as the operator would, until etcd has taken it.
func (s script) expectAccepted(via int, step quorum.Step) {
	s.t.Helper()

	_, membersBefore := s.awaitServer(via)
	replyWasLost := false

	s.eventually(func() error {
		server, members := s.awaitServer(via)

		// etcd may have taken the step although its reply was lost.
		if replyWasLost && !reflect.DeepEqual(members, membersBefore) {
			return nil
		}

		step.Expect = members

		err := s.Change(s.t.Context(), server, step)
		if err != nil && !errors.Is(err, quorum.ErrNotYet) {
			replyWasLost = true
		}

		return err
	})
}

// refusal is an expected answer of etcd.
type refusal struct {
	cause error
	// isTemporary is true if the error must also be quorum.ErrNotYet, and false if it must not be.
	isTemporary bool
}

func temporary(cause error) refusal {
	return refusal{cause: cause, isTemporary: true}
}

func permanent(cause error) refusal {
	return refusal{cause: cause}
}

// expectRefused repeats a step until etcd gives the expected refusal. It fails the test at once if the step is taken.
// A step without a member list gets the current one.
func (s script) expectRefused(via int, step quorum.Step, want refusal) {
	s.t.Helper()

	s.eventually(func() error {
		server, members := s.awaitServer(via)

		attempt := step
		if attempt.Expect == nil {
			attempt.Expect = members
		}

		err := s.Change(s.t.Context(), server, attempt)
		s.expect(err != nil, fmt.Sprintf("%s is refused with %q", step.Verb, want.cause))

		hasCause := strings.Contains(err.Error(), want.cause.Error())
		isTemporary := errors.Is(err, quorum.ErrNotYet)

		if !hasCause || isTemporary != want.isTemporary {
			return fmt.Errorf("expected %q (not yet: %t), and got: %w", want.cause.Error(), want.isTemporary, err)
		}

		return nil
	})
}

// expectCallFails expects an ordinary error, and not a refusal, from a pod that cannot list the members.
func (s script) expectCallFails(pod int, step quorum.Step) {
	s.t.Helper()

	ctx, cancel := context.WithTimeout(s.t.Context(), time.Second)
	defer cancel()

	err := s.Change(ctx, quorum.Server{Address: s.addresses(pod).server}, step)

	s.expect(err != nil, "the call fails")
	s.expect(!errors.Is(err, quorum.ErrNotYet), fmt.Sprintf("the call fails outright: %v", err))
}

// makeLeader moves the leadership to a pod.
func (s script) makeLeader(pod int) {
	s.t.Helper()

	id := s.await(pod, serving).ID

	s.eventually(func() error {
		s.expectAccepted(theLeader, moveLeader(id))

		if !s.await(pod, serving).Leader {
			return fmt.Errorf("pod %d does not lead", pod)
		}

		return nil
	})
}

func addLearner(urls []string) quorum.Step {
	return quorum.Step{Verb: quorum.AddLearner, PeerURLs: urls}
}

func promote(id member.ID) quorum.Step {
	return quorum.Step{Verb: quorum.Promote, ID: id}
}

func remove(id member.ID) quorum.Step {
	return quorum.Step{Verb: quorum.Remove, ID: id}
}

func moveLeader(id member.ID) quorum.Step {
	return quorum.Step{Verb: quorum.MoveLeader, ID: id}
}

func updatePeerURLs(id member.ID, urls []string) quorum.Step {
	return quorum.Step{Verb: quorum.UpdatePeerURLs, ID: id, PeerURLs: urls}
}

// basedOn returns the step as if it had been decided on that member list.
func basedOn(members []member.Peer, step quorum.Step) quorum.Step {
	step.Expect = members

	return step
}
