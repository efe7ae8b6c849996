package supervisor

import (
	"context"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// shutdownGrace is long, because the kubelet enforces the pod's own grace period.
	shutdownGrace = time.Hour
	// orderedStopGrace is short, because a member that is ordered to stop has no further part in its cluster.
	orderedStopGrace = 3 * time.Second
)

// act carries out the next step, and passes the order on to the work that runs beside the loop.
func (s *supervisor) act(ctx context.Context) {
	next := decide(s.situation())

	// The delay after a failure never holds up a stop.
	if next == stepStop || s.failures.mayRetry(time.Now()) {
		if err := s.runStep(ctx, next); err != nil {
			s.recordFailure(err.Error())
		}
	}

	s.publish()
	s.chores.follow(ctx, s.order, s.etcd)
	s.visitor.follow(ctx, s.order, s.identity.ID)
}

func (s *supervisor) situation() situation {
	current := situation{holds: s.holds, frozenFor: s.contents.Frozen, order: s.order}
	if s.etcd != nil {
		current.etcdRunning = true
		current.startOrder = s.etcd.startOrder
	}

	return current
}

func (s *supervisor) runStep(ctx context.Context, next step) error {
	switch next {
	case stepStart:
		return s.startEtcd(ctx)
	case stepStop:
		s.stopEtcd(orderedStopGrace)
		return nil
	case stepDiscard:
		return s.discard()
	case stepFreeze:
		return s.freeze()
	case stepExamineFrozen:
		return s.examineFrozen(ctx)
	case stepThaw:
		return s.thaw()
	case stepRestore:
		return s.restore()
	default:
		return nil
	}
}

// stopEtcd returns when etcd has ended. It does nothing if etcd is not running.
func (s *supervisor) stopEtcd(grace time.Duration) {
	if s.etcd == nil {
		return
	}

	s.options.Log.Info("stopping etcd")
	s.etcd.Stop(grace)
	s.forgetEtcd()
}

// forgetEtcd drops an etcd that has ended. If that etcd worked, the failures before it are over.
func (s *supervisor) forgetEtcd() {
	if s.etcd.hasWorked.Load() {
		s.failures = failures{}
	}

	s.etcd = nil
}

func (s *supervisor) discard() error {
	// etcd must have ended before its directory moves, or it could create files in the old place again.
	s.stopEtcd(orderedStopGrace)

	if err := s.volume.Discard(s.contents.Frozen); err != nil {
		return fmt.Errorf("cannot set the data aside: %w", err)
	}

	s.options.Log.Info("set the data aside", "member", s.identity.ID)
	s.forgetData()
	s.observe()

	return nil
}

// forgetData drops what the loop has learned about data that the volume no longer holds.
func (s *supervisor) forgetData() {
	s.failures = failures{}
	s.damage = knownDamage{}
	s.data = dataFacts{}
}

// handleExit deals with an etcd that ended by itself, and finds out whether its files are the cause. The operator
// may replace a member whose volume is damaged, so only clear evidence marks it as damaged.
func (s *supervisor) handleExit(ctx context.Context) {
	exit := s.etcd.Wait()
	s.forgetEtcd()
	s.recordFailure(exit.Message)

	// This publishes the exit before the slow check, and takes the fingerprint of the files as etcd left them.
	s.observe()

	if s.holds != member.VolumeData {
		return
	}

	switch {
	case exit.Evidence == localetcd.DataLost:
		s.recordDamage(exit.Message)
	case exit.Evidence == localetcd.Suspicious && !s.failures.filesAreIntact:
		s.checkFiles(ctx)
	}
}

// checkFiles reads the whole log and database. A check that fails is no evidence, and runs again after the next exit.
func (s *supervisor) checkFiles(ctx context.Context) {
	damage, err := s.inspector.FindDamage(ctx, s.volume)
	if err != nil {
		s.options.Log.Warn("cannot check the data", "error", err)
	}

	s.recordDamage(damage)
	s.failures.filesAreIntact = err == nil && damage == ""
}

// recordDamage records what is corrupt in the files as they were last observed. An empty description means nothing.
func (s *supervisor) recordDamage(description string) {
	s.damage = knownDamage{description: description, fingerprint: s.contents.Fingerprint}
}

func (s *supervisor) recordFailure(problem string) {
	s.failures.record(problem, time.Now())
	s.options.Log.Error(problem, "retryIn", s.failures.delay.String())
}
