package supervisor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const pollInterval = 100 * time.Millisecond

type supervisor struct {
	options   Options
	settings  localetcd.Settings
	volume    volume.Volume
	inspector volume.Inspector
	chores    *chores
	visitor   *visitor

	published atomic.Pointer[state]
	// lookRequests carries channels to close once a new look has been published.
	lookRequests chan chan struct{}

	// The rest belongs to the loop.
	state
	contents volume.Contents
	order    member.Order
	verdict  verdict
	failures failures
	measured time.Time
}

// state is what the loop knows, as the handlers see it.
type state struct {
	program localetcd.Program
	holds   member.Volume
	token   string
	// finding is why the volume is damaged or unknown, and failure why etcd does not stay up.
	finding  string
	failure  string
	identity volume.Identity
	etcd     *attempt
	survivor survivor
	data     dataFacts
	space    *member.Space
}

// attempt is one run of etcd.
type attempt struct {
	*localetcd.Process
	startedOn member.Order
	settings  localetcd.Settings
	// agreed is the cluster's version, once that has reached this etcd's own and can rise no further.
	agreed atomic.Pointer[string]
	hasher hasher
	// worked is set once a probe finds it serving or learning.
	worked atomic.Bool
}

func newSupervisor(options Options, settings localetcd.Settings) *supervisor {
	s := &supervisor{
		options:      options,
		settings:     settings,
		volume:       volume.Volume(options.VolumeDir),
		inspector:    volume.Inspector(options.Agent),
		chores:       &chores{volume: volume.Volume(options.VolumeDir), log: options.Log},
		visitor:      &visitor{settings: settings},
		lookRequests: make(chan chan struct{}),
	}

	s.publish()

	return s
}

func (s *supervisor) run(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()

	for s.findProgram(ctx); ctx.Err() == nil; {
		if s.etcd != nil && !s.etcd.Running() {
			s.examineExit(ctx)
		}

		s.watchSpace()
		s.look()
		s.act(ctx)

		var exited <-chan struct{}
		if s.etcd != nil {
			exited = s.etcd.Done()
		}

		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-exited:
		case looked := <-s.lookRequests:
			s.look()
			close(looked)
		}
	}

	s.leaveHosts(ctx)
	s.stop(shutdownGrace)
}

// findProgram keeps trying, since a node that is short of memory can fail to run a sound program.
func (s *supervisor) findProgram(ctx context.Context) {
	for ctx.Err() == nil {
		program, err := localetcd.FindProgram(ctx, s.options.Etcd)
		if err == nil {
			s.program = program
			return
		}

		s.settle(member.VolumeUnknown, "", err.Error())

		select {
		case <-ctx.Done():
		case <-time.After(longestRetry):
		}
	}
}

// look brings the published state and the order up to date.
func (s *supervisor) look() {
	holds, finding, err := s.lookAtVolume()
	if err != nil {
		holds = member.VolumeUnknown
		finding = fmt.Sprintf("cannot use the volume: %v", err)
	}

	// A damaged log may no longer say whose it was.
	identity := s.contents.Identity
	if holds != member.VolumeEmpty {
		identity = cmp.Or(identity, s.identity)
	}

	token := s.token
	switch {
	case holds == member.VolumeUnknown:
		token = ""
	case holds == member.VolumeEmpty:
		token = s.contents.Ticket
	case holds != s.holds || identity != s.identity:
		token = rand.Text()
	}

	s.identity = identity
	if s.survivor.frozen != s.contents.Frozen || s.survivor.stamp != s.contents.Fingerprint {
		s.survivor = survivor{}
	}

	s.settle(holds, token, finding)

	// An order that cannot be read is no order.
	text, _ := os.ReadFile(filepath.Join(s.options.OrderDir, member.OrderFile))
	order := validOrder(text, holds, token)
	if order != s.order && order.Verb != "" {
		s.options.Log.Info("received an order", "verb", order.Verb, "initialCluster", order.InitialCluster)
		s.failures.hurry()
	}

	s.order = order
}

// lookAtVolume also keeps the ticket in step: an empty volume has one, and one with a log has none.
func (s *supervisor) lookAtVolume() (holds member.Volume, finding string, err error) {
	if err := s.volume.FinishRestore(); err != nil {
		return member.VolumeUnknown, "", err
	}

	s.contents, err = s.volume.Look()
	if err != nil {
		return member.VolumeUnknown, "", err
	}

	holds, finding = classify(s.contents, s.options.Namespace, s.etcd != nil, s.verdict)
	switch {
	case holds == member.VolumeEmpty && s.contents.Ticket == "":
		s.contents.Ticket, err = s.volume.IssueTicket()
	case s.contents.HasLog && s.contents.Ticket != "":
		err = s.volume.ConsumeTicket()
	}

	return holds, finding, err
}

func (s *supervisor) settle(holds member.Volume, token, finding string) {
	finding = shorten(finding)
	if holds != s.holds || finding != s.finding {
		s.options.Log.Info("looked at the volume", "holds", cmp.Or(holds, "Unknown"), "member", s.identity.ID, "problem", finding)
	}

	s.holds = holds
	s.token = token
	s.finding = finding
	s.publish()
}

func (s *supervisor) publish() {
	s.failure = s.failures.problem
	if s.order.Verb == member.Halt {
		s.failure = "etcd is halted on the operator's order"
	}

	s.published.Store(new(s.state))
}
