package supervisor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// shutdownGrace is long because the kubelet enforces the pod's own.
	shutdownGrace = time.Hour
	// orderGrace is short because a member that is ordered to stop has no part in the cluster.
	orderGrace = 3 * time.Second

	generatedConfigFile = "etcd.generated.json"
)

func (s *supervisor) act(ctx context.Context) {
	var startedOn member.Order
	if s.etcd != nil {
		startedOn = s.etcd.startedOn
	}

	next, frozen := decideFrozen(s.contents.Frozen, s.order)
	if !frozen {
		next = decide(s.holds, s.order, s.etcd != nil, startedOn)
	}

	var err error
	switch {
	case next == stopEtcd:
		s.stop(orderGrace)
	case time.Now().Before(s.failures.retryAt):
	case next == startEtcd:
		err = s.start(ctx)
	case next == discardData:
		err = s.discard()
	case next == freeze:
		err = s.freeze()
	case next == thaw:
		err = s.thaw()
	case next == rebuild:
		err = s.rebuild()
	case frozen:
		err = s.examineFrozen(ctx)
	}

	if err != nil {
		s.fail(err.Error())
	}

	s.publish()
	s.chores.follow(ctx, s.order, s.etcd)
	s.visitor.follow(ctx, s.order, s.identity.ID)
}

func (s *supervisor) start(ctx context.Context) error {
	if err := s.prepareVolume(ctx); err != nil {
		return err
	}

	settings := s.settings
	settings.PlainPeer = settings.Config.Peer.TLS && s.isListedPlain(ctx)
	config, err := settings.ConfigFile(s.program, s.order)
	if err != nil {
		return err
	}

	path := filepath.Join(s.options.RunDir, generatedConfigFile)
	if err := os.WriteFile(path, config, 0o644); err != nil {
		return fmt.Errorf("cannot write etcd's configuration: %w", err)
	}

	process, err := s.program.Start(path, s.options.Output)
	if err != nil {
		return fmt.Errorf("cannot run etcd: %w", err)
	}

	s.options.Log.Info("started etcd", "version", s.program.Version)
	s.etcd = &attempt{Process: process, startedOn: s.order, settings: settings}
	s.chores.load()

	return nil
}

// isListedPlain lets TLS be turned on for peers with no moment at which they call the wrong scheme,
// whichever of them restart: the member list changes first, one member at a time.
func (s *supervisor) isListedPlain(ctx context.Context) bool {
	if s.holds == member.VolumeEmpty {
		return joinsPlain(s.order, s.settings.Config.Name(s.options.PodName))
	}

	summary, err := s.inspector.Summary(ctx, s.volume)
	if err != nil {
		s.options.Log.Warn("cannot read the data's member list", "error", err)
	}

	return err == nil && staysPlain(summary.PeerURLs, s.identity.ID)
}

func (s *supervisor) prepareVolume(ctx context.Context) error {
	if s.contents.Namespace == "" {
		// A full disk must not keep a member with data from starting.
		if err := s.volume.RecordNamespace(s.options.Namespace); err != nil {
			s.options.Log.Warn("cannot record the volume's namespace", "error", err)
		}
	}

	if s.holds == member.VolumeEmpty {
		if err := s.volume.SetAsideFailedStart(); err != nil {
			return fmt.Errorf("cannot clear away a failed start: %w", err)
		}

		return s.volume.RecordHosts(s.order.Hosts)
	}

	return s.checkData(ctx)
}

func (s *supervisor) stop(grace time.Duration) {
	if s.etcd == nil {
		return
	}

	s.options.Log.Info("stopping etcd")
	s.etcd.Stop(grace)
	s.release()
}

// release forgets an etcd that has ended, and the failures that it put an end to.
func (s *supervisor) release() {
	if s.etcd.worked.Load() {
		s.failures = failures{}
	}

	s.etcd = nil
}

func (s *supervisor) discard() error {
	s.stop(orderGrace)

	if err := s.volume.Discard(s.contents.Frozen); err != nil {
		return fmt.Errorf("cannot set the data aside: %w", err)
	}

	s.options.Log.Info("set the data aside", "member", s.identity.ID)
	s.failures = failures{}
	s.verdict = verdict{}
	s.data = dataFacts{}
	s.look()

	return nil
}

// examineExit finds out whether the files are to blame for an etcd that ended by itself.
func (s *supervisor) examineExit(ctx context.Context) {
	exit := s.etcd.Wait()
	s.release()
	s.fail(exit.Message)
	s.look()

	if s.holds != member.VolumeData {
		return
	}

	switch {
	case exit.Evidence == localetcd.DataLost:
		s.verdict = verdict{damage: exit.Message, stamp: s.contents.Fingerprint}
	case exit.Evidence == localetcd.Suspicious && !s.failures.checked:
		damage, err := s.inspector.FindDamage(ctx, s.volume)
		if err != nil {
			s.options.Log.Warn("cannot check the data", "error", err)
		}

		s.verdict = verdict{damage: damage, stamp: s.contents.Fingerprint}
		s.failures.checked = err == nil && damage == ""
	}
}

func (s *supervisor) fail(problem string) {
	s.failures.record(problem, time.Now())
	s.options.Log.Error(problem, "retryIn", s.failures.delay.String())
}
