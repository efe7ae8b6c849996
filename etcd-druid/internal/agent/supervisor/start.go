package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// generatedConfigFile, in the run directory, is the configuration that etcd is started with.
const generatedConfigFile = "etcd.generated.json"

// dataFacts are what the agent found in the volume's data before it started etcd on it.
type dataFacts struct {
	// version is the cluster version in the data.
	version string
	// otherVersion is true if etcd must not start, because it would convert the data to another version.
	otherVersion bool
	// movedFrom is the namespace that the volume was moved from, if it was.
	movedFrom string
}

func (s *supervisor) startEtcd(ctx context.Context) error {
	if err := s.prepareVolume(ctx); err != nil {
		return err
	}

	settings := s.settings
	if settings.Config.Peer.TLS {
		settings.PlainPeer = s.isListedWithoutTLS(ctx)
	}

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
	s.etcd = &etcdRun{Process: process, startOrder: s.order, settings: settings}
	s.chores.load()

	return nil
}

// prepareVolume returns an error if etcd must not start on the volume.
func (s *supervisor) prepareVolume(ctx context.Context) error {
	if s.contents.Namespace == "" {
		// This is only a warning, because a full disk must not keep a member with data from starting.
		if err := s.volume.RecordNamespace(s.options.Namespace); err != nil {
			s.options.Log.Warn("cannot record the volume's namespace", "error", err)
		}
	}

	if s.holds != member.VolumeEmpty {
		return s.checkData(ctx)
	}

	if err := s.volume.SetAsideFailedStart(); err != nil {
		return fmt.Errorf("cannot set aside the files of a failed start: %w", err)
	}

	// The hosts are recorded before etcd joins them, so that the member always knows that it must leave when it stops.
	return s.volume.RecordHosts(s.order.Hosts)
}

// checkData updates s.data, and returns an error if etcd must not start on the volume's data.
func (s *supervisor) checkData(ctx context.Context) error {
	summary, err := s.inspector.Summary(ctx, s.volume)
	if err != nil {
		// etcd may start. It will fail for the same reason, and that failure leads to the full check of the files.
		s.options.Log.Warn("cannot read the data", "error", err)
		return ctx.Err()
	}

	dataMinor := member.ParseVersion(summary.ClusterVersion).Minor

	s.data = dataFacts{
		version:      summary.ClusterVersion,
		otherVersion: s.forbidsConversionFrom(dataMinor),
		movedFrom:    movedFrom(summary.PeerURLs, s.identity.ID, s.options.Namespace),
	}

	if summary.Damage != "" {
		s.recordDamage(summary.Damage)
		return errors.New(summary.Damage)
	}

	if s.data.otherVersion {
		return fmt.Errorf("the data is from etcd 3.%d, and the default image runs %s; "+
			"wait for the operator to change to the data's version, or set spec.etcd.image",
			dataMinor, s.program.Version)
	}

	return s.program.CanOpen(summary.ClusterVersion)
}

// forbidsConversionFrom reports whether etcd would convert data of this minor version without permission. A
// conversion cannot be undone.
func (s *supervisor) forbidsConversionFrom(dataMinor int) bool {
	// A new cluster has version 3.0 until its leader has heard from every member.
	if dataMinor == 0 || dataMinor == s.program.Minor {
		return false
	}

	return s.settings.Config.KeepVersion && !s.volume.AllowsVersion(s.program.Minor)
}

// isListedWithoutTLS reports whether the other members still call this one over plain HTTP.
//
// The peer port follows the member list, not the configuration. When TLS is turned on, the list changes one member at
// a time, so a member that restarts at any moment listens with the scheme that its peers use.
func (s *supervisor) isListedWithoutTLS(ctx context.Context) bool {
	if s.holds == member.VolumeEmpty {
		return joinsWithoutTLS(s.order, s.settings.Config.Name(s.options.PodName))
	}

	summary, err := s.inspector.Summary(ctx, s.volume)
	if err != nil {
		s.options.Log.Warn("cannot read the data's member list", "error", err)
		return false
	}

	return peersCallWithoutTLS(summary.PeerURLs, s.identity.ID)
}
