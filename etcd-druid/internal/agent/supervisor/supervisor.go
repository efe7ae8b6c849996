package supervisor

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const pollInterval = 100 * time.Millisecond

type supervisor struct {
	// These fields never change, so any goroutine may read them. chores and visitor have their own locks.
	options   Options
	settings  localetcd.Settings
	volume    volume.Volume
	inspector volume.Inspector
	chores    *choreRunner
	visitor   *visitor

	// published is the loop's latest copy of state. The handlers read it without a lock, so they can answer while
	// the loop is busy stopping etcd or checking its files.
	published atomic.Pointer[state]
	// refreshRequests lets a handler ask the loop to observe the volume. The loop closes the channel that it
	// receives when it has published the result.
	refreshRequests chan chan struct{}

	// Only the loop's goroutine may use the remaining fields.
	state
	contents volume.Contents
	// order is the present order if it is valid, and otherwise zero.
	order           member.Order
	damage          knownDamage
	failures        failures
	spaceMeasuredAt time.Time
}

// state is the part of the loop's knowledge that the handlers need. It is published as a shallow copy, so the loop
// must replace what the pointers in it refer to, and never change it in place.
type state struct {
	program localetcd.Program
	// holds is what the volume holds, and token names that content. An order is valid only if it quotes the token.
	holds    member.Volume
	token    string
	identity volume.Identity
	// volumeProblem says why the volume is damaged or unknown.
	volumeProblem string
	// etcdProblem says why etcd does not stay up.
	etcdProblem string
	// etcd is nil unless the loop has started etcd and has not yet handled its end.
	etcd   *etcdRun
	frozen frozenData
	data   dataFacts
	space  *member.Space
}

// etcdRun is one run of etcd. The loop and the handlers share it, so the fields that change are atomic or locked.
type etcdRun struct {
	*localetcd.Process
	// startOrder is the order under which this etcd was started, if any.
	startOrder member.Order
	settings   localetcd.Settings

	// finalClusterVersion caches the cluster's version once it has reached this etcd's own, and so cannot rise.
	finalClusterVersion atomic.Pointer[string]
	// hasWorked is set once a probe has found this etcd serving, or running as a learner.
	hasWorked atomic.Bool
	hasher    hasher
}

func newSupervisor(options Options, settings localetcd.Settings) *supervisor {
	memberVolume := volume.Volume(options.VolumeDir)

	s := &supervisor{
		options:         options,
		settings:        settings,
		volume:          memberVolume,
		inspector:       volume.Inspector(options.Agent),
		chores:          &choreRunner{volume: memberVolume, log: options.Log},
		visitor:         &visitor{settings: settings},
		refreshRequests: make(chan chan struct{}),
	}

	// A request may arrive before the loop's first pass.
	s.publish()

	return s
}

// run is the loop. It returns when ctx has ended and etcd has stopped.
func (s *supervisor) run(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()

	s.awaitProgram(ctx)

	for ctx.Err() == nil {
		if s.etcd != nil && !s.etcd.Running() {
			s.handleExit(ctx)
		}

		s.evictLeftovers()
		s.measureSpace()
		s.observe()
		s.act(ctx)

		s.awaitNextPass(ctx, ticker.C)
	}

	// The member can leave a cluster only while its etcd still runs.
	s.leaveExternalCluster(ctx)
	s.stopEtcd(shutdownGrace)
}

// awaitNextPass returns at the next tick, or earlier if etcd ends or a handler asks for fresh state.
func (s *supervisor) awaitNextPass(ctx context.Context, tick <-chan time.Time) {
	// A nil channel never becomes ready.
	var etcdEnded <-chan struct{}
	if s.etcd != nil {
		etcdEnded = s.etcd.Done()
	}

	select {
	case <-ctx.Done():
	case <-tick:
	case <-etcdEnded:
	case refreshed := <-s.refreshRequests:
		s.observe()
		close(refreshed)
	}
}

// awaitProgram finds the etcd program. It keeps trying, because a node that is short of memory can fail to run a
// good program. Until then the volume is reported as unknown, so the operator draws no conclusion about it.
func (s *supervisor) awaitProgram(ctx context.Context) {
	for ctx.Err() == nil {
		program, err := localetcd.FindProgram(ctx, s.options.Etcd)
		if err == nil {
			s.program = program
			return
		}

		s.setVolumeState(member.VolumeUnknown, "", err.Error())

		select {
		case <-ctx.Done():
		case <-time.After(maxRetryDelay):
		}
	}
}

// publish gives the handlers a copy of the loop's state.
func (s *supervisor) publish() {
	s.etcdProblem = s.failures.problem
	if s.order.Verb == member.Halt {
		s.etcdProblem = "etcd is halted on the operator's order"
	}

	snapshot := s.state
	s.published.Store(&snapshot)
}
