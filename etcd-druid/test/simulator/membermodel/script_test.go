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

// What a report can say, in the words of describe.
const (
	idle     = "Empty"
	stopped  = "Data identified"
	noQuorum = "Data identified running"
	learning = "Data identified running learner"
	serving  = "Data identified running serving"
)

// Stand-ins for an ordinal, looked up on each attempt, since a busy machine can bring on an election.
const (
	theLeader = -1 - iota
	aFollower
)

// script waits for what must come, and never relies on how soon it does.
type script struct {
	t *testing.T
	world
}

func (s script) eventually(attempt func() error) {
	s.t.Helper()

	deadline := s.now().Add(2 * time.Minute)
	for err := attempt(); err != nil; err = attempt() {
		if s.now().After(deadline) {
			s.t.Fatal(err)
		}

		s.pause()
	}
}

func (s script) must(holds bool, claim string) {
	s.t.Helper()

	if !holds {
		s.t.Fatalf("it is not true that %s", claim)
	}
}

func describe(r member.Report) string {
	words := []string{string(r.Volume)}
	add := func(word string, holds bool) {
		if holds {
			words = append(words, word)
		}
	}

	add("identified", r.ID != 0 && r.ClusterID != 0)
	add("running", r.Running)
	add("learner", r.Learner)
	add("serving", r.Serving())
	add("frozen", r.Frozen != "")
	add("problem", r.Problem != "")

	return strings.Join(words, " ")
}

func (s script) report(i int) (member.Report, error) {
	return s.Report(s.t.Context(), s.place(i).agent)
}

// await returns the pod's first report that is so described.
func (s script) await(i int, description string) (report member.Report) {
	s.t.Helper()

	s.eventually(func() (err error) {
		report, err = s.report(i)
		if err == nil && describe(report) != description {
			err = fmt.Errorf("pod %d is %q, not %q: %+v", i, describe(report), description, report)
		}

		return err
	})

	s.must(report.Token != "" && slices.Equal(report.PeerURLs, s.urls(i)),
		"a report has a token and the pod's own URLs")
	s.must(slices.IsSortedFunc(report.Members, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) }), "members are sorted by ID")

	return report
}

// ignores gives a void order, and expects the token and the description to outlast it.
func (s script) ignores(i int, order member.Order, description string) {
	s.t.Helper()
	before := s.await(i, description)
	s.order(i, order)

	for range 8 {
		s.pause()
	}

	s.must(s.await(i, description).Token == before.Token, "a void order has no effect")
}

// lists waits until the pod lists just these members. One that has not started goes by no name.
func (s script) lists(i int, want ...member.Peer) {
	s.t.Helper()

	s.eventually(func() error {
		got := s.await(i, serving).Members
		missing := func(w member.Peer) bool {
			return !slices.ContainsFunc(got, func(p member.Peer) bool {
				p.ID = 0
				return reflect.DeepEqual(p, w)
			})
		}

		if len(got) != len(want) || slices.ContainsFunc(want, missing) {
			return fmt.Errorf("pod %d lists %+v, not %+v", i, got, want)
		}

		return nil
	})
}

func (s script) urls(i int) []string { return []string{s.place(i).peerURL} }

func (s script) voter(i int) member.Peer {
	return member.Peer{Name: s.place(i).name, PeerURLs: s.urls(i)}
}

// idAt is the ID under which the first pod lists another's address.
func (s script) idAt(i int) member.ID {
	s.t.Helper()
	list := s.await(0, serving).Members
	at := slices.IndexFunc(list, func(p member.Peer) bool { return slices.Equal(p.PeerURLs, s.urls(i)) })
	s.must(at >= 0, "the member is listed")

	return list[at].ID
}

// begin orders an empty pod to found or join a cluster of the given pods.
func (s script) begin(verb member.Verb, i int, cluster ...int) member.Order {
	s.t.Helper()

	var entries []string
	for _, j := range cluster {
		entries = append(entries, s.place(j).name+"="+s.place(j).peerURL)
	}

	order := member.Order{Verb: verb, Token: s.await(i, idle).Token, InitialCluster: strings.Join(entries, ",")}
	s.order(i, order)

	return order
}

// serverFor resolves a stand-in, and returns the member list that the pod reports.
func (s script) serverFor(via int) (server quorum.Server, list []member.Peer) {
	s.t.Helper()

	s.eventually(func() error {
		for i := range slots {
			if via >= 0 && via != i {
				continue
			}

			if r, err := s.report(i); err == nil && r.Serving() && (via == i || r.Leader == (via == theLeader)) {
				server = quorum.Server{Address: s.place(i).server}
				list = r.Members

				return nil
			}
		}

		return fmt.Errorf("no pod serves as %d", via)
	})

	return server, list
}

// accepts repeats a step as the operator would, until it is taken. A reply can be lost after it was.
func (s script) accepts(via int, step quorum.Step) {
	s.t.Helper()
	_, before := s.serverFor(via)
	unanswered := false
	s.eventually(func() error {
		var server quorum.Server
		server, step.Expect = s.serverFor(via)
		if unanswered && !reflect.DeepEqual(step.Expect, before) {
			return nil
		}

		err := s.Change(s.t.Context(), server, step)
		unanswered = unanswered || err != nil && !errors.Is(err, quorum.ErrNotYet)

		return err
	})
}

// refuses waits out other errors, and fails at once if the step is taken.
func (s script) refuses(via int, step quorum.Step, cause error, notYet bool) {
	s.t.Helper()

	s.eventually(func() error {
		server, list := s.serverFor(via)
		attempt := step
		if attempt.Expect == nil {
			attempt.Expect = list
		}

		err := s.Change(s.t.Context(), server, attempt)
		s.must(err != nil, fmt.Sprintf("%s is refused with %q", step.Verb, cause))

		if !strings.Contains(err.Error(), cause.Error()) || errors.Is(err, quorum.ErrNotYet) != notYet {
			return fmt.Errorf("expected %q (not yet: %t), and got: %w", cause.Error(), notYet, err)
		}

		return nil
	})
}

// takesNoCalls expects a plain failure from a pod that cannot list the members.
func (s script) takesNoCalls(i int, step quorum.Step) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Second)
	defer cancel()

	err := s.Change(ctx, quorum.Server{Address: s.place(i).server}, step)
	s.must(err != nil && !errors.Is(err, quorum.ErrNotYet), fmt.Sprintf("the call fails outright: %v", err))
}
