package supervisor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// dataFacts are what the agent has found in the volume's data before starting etcd on it.
type dataFacts struct {
	version      string
	otherVersion bool
	movedFrom    string
}

// checkData fails if etcd must not start on the volume's data.
func (s *supervisor) checkData(ctx context.Context) error {
	summary, err := s.inspector.Summary(ctx, s.volume)
	if err != nil {
		// etcd will stumble over the same thing, and its failure leads to the full check.
		s.options.Log.Warn("cannot read the data", "error", err)
		return ctx.Err()
	}

	// A new cluster says 3.0 until its leader has heard from every member.
	minor := member.ParseVersion(summary.ClusterVersion).Minor
	converts := minor > 0 && minor != s.program.Minor && !s.volume.AllowsVersion(s.program.Minor)

	s.data = dataFacts{
		version:      summary.ClusterVersion,
		otherVersion: converts && s.settings.Config.KeepVersion,
		movedFrom:    movedFrom(summary.PeerURLs, s.identity.ID, s.options.Namespace),
	}

	if summary.Damage != "" {
		s.verdict = verdict{damage: summary.Damage, stamp: s.contents.Fingerprint}
		return errors.New(summary.Damage)
	}

	if s.data.otherVersion {
		return fmt.Errorf("the data is from etcd 3.%d, and the default image runs %s; the operator changes to the data's version, "+
			"or else set spec.etcd.image", minor, s.program.Version)
	}

	return s.program.CanOpen(summary.ClusterVersion)
}

var peerNamespace = regexp.MustCompile(`^https?://[^.]+\.[^.]+-peer\.([^.]+)\.svc[.:]`)

// movedFrom is the namespace in which a member of several is listed, if that is not its pod's.
func movedFrom(listed map[member.ID][]string, id member.ID, namespace string) string {
	if len(listed) < 2 {
		return ""
	}

	var other string
	for _, url := range listed[id] {
		match := peerNamespace.FindStringSubmatch(url)
		if match == nil || match[1] == namespace {
			return ""
		}

		other = match[1]
	}

	return other
}

// watchSpace keeps leftovers from ever costing the member its room, and measures the volume for the report.
func (s *supervisor) watchSpace() {
	const period = time.Second

	deleted, err := s.volume.EvictIfNearlyFull()
	if len(deleted) > 0 {
		s.options.Log.Warn(
			"deleted data that was set aside, since the volume is nearly full", "paths", deleted, "error", err)
	}

	if time.Since(s.measured) < period {
		return
	}

	s.measured = time.Now()

	if free, err := s.volume.FreeBytes(); err == nil {
		s.space = &member.Space{Free: member.Coarse(free), SetAside: member.Coarse(s.volume.LeftoverBytes())}
	}
}
