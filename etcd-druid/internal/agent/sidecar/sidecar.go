package sidecar

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
)

// Options say where the pod's files are, and how to reach the store.
type Options struct {
	// In a pod, VolumeDir, RunDir and OrderDir are member.DataMount, member.RunMount and member.OrderMount.
	VolumeDir string
	RunDir    string
	OrderDir  string
	// ListenAddress is the IP address of the pod's ports. If it is empty, they use all addresses.
	ListenAddress string
	// Connect opens the store.
	Connect func(ctx context.Context, location store.Location, credentialsDir string) (store.Bucket, error)
	// Log is the logger. The default is slog's.
	Log *slog.Logger
}

// sidecar holds what lasts for the life of the container. Several goroutines share it.
type sidecar struct {
	// These fields never change. The status and the metrics have their own locks.
	Options
	config       member.BackupConfig
	fullSchedule schedule.Schedule
	etcdSettings localetcd.Settings
	volume       volume.Volume
	bucket       store.Bucket
	status       *statusTracker
	metrics      *metrics

	clock  revisionClock
	clones cloneDetector

	// activeSession is nil unless the member is the leader, and a session has found that the store is this cluster's.
	activeSession atomic.Pointer[session]
	// storeClaimed ends the wait between two sessions, when a claim has made the store this cluster's.
	storeClaimed chan struct{}
	// surveyLock allows one survey at a time, so that an older result cannot replace a newer one.
	surveyLock sync.Mutex

	// verifiedFullKey holds the key, as a string, of the last full snapshot that was read back without damage.
	verifiedFullKey atomic.Value
	// backedUpAuthRevision is etcd's auth revision in the last full snapshot that this member has taken.
	backedUpAuthRevision atomic.Uint64
	// fullRetryDelay is the back-off after a failed full snapshot. It outlasts a session, so that a failing store
	// does not make etcd send its whole database again and again. It needs no lock: only takeFulls uses it, and
	// sessions never overlap.
	fullRetryDelay time.Duration
}

// Run works until ctx ends, and then uploads the changes that it has collected. It returns an error only if it cannot
// use its configuration. Other failures go into the report, because a container that exits makes its pod unready.
func Run(ctx context.Context, options Options) error {
	sc, err := newSidecar(ctx, options)
	if err != nil {
		return err
	}

	// A container that was killed while it was catching up has left this file behind.
	_ = os.Remove(sc.volume.CatchUpFile())

	var group sync.WaitGroup
	group.Go(func() { sc.status.publish(ctx) })
	group.Go(func() { sc.runSessions(ctx) })
	group.Go(func() { sc.runSurveys(ctx) })
	group.Go(func() { sc.answerRequests(ctx) })
	group.Go(func() { sc.expireSetAside(ctx) })
	group.Go(func() { sc.serveHTTP(ctx) })
	group.Wait()

	return nil
}

func newSidecar(ctx context.Context, options Options) (*sidecar, error) {
	if options.Log == nil {
		options.Log = slog.Default()
	}

	configPath := filepath.Join(options.RunDir, member.AgentConfigFile)
	config, err := readConfig(configPath)
	if err != nil {
		return nil, err
	}

	fullSchedule, err := schedule.Parse(config.Backup.FullSchedule)
	if err != nil {
		return nil, fmt.Errorf("%s: backup.fullSchedule: %w", configPath, err)
	}

	bucket, err := options.Connect(ctx, config.Backup.Store, config.Backup.CredentialsDir)
	if err != nil {
		return nil, err
	}

	reportPath := filepath.Join(options.RunDir, member.BackupReportFile)

	return &sidecar{
		Options:      options,
		config:       *config.Backup,
		fullSchedule: fullSchedule,
		etcdSettings: localetcd.Settings{Config: config, ListenAddress: options.ListenAddress},
		volume:       volume.Volume(options.VolumeDir),
		bucket:       bucket,
		status:       newStatusTracker(config.Backup.Store, reportPath, options.Log),
		metrics:      newMetrics(),
		storeClaimed: make(chan struct{}, 1),
	}, nil
}

// readConfig returns the agent's configuration, which must have a backup section.
func readConfig(path string) (member.Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return member.Config{}, fmt.Errorf("%w; `etcd-agent install` must run first", err)
	}

	var config member.Config
	if err := yaml.Unmarshal(text, &config); err != nil {
		return member.Config{}, fmt.Errorf("%s: %w", path, err)
	}

	if config.Backup == nil {
		return member.Config{}, fmt.Errorf("%s has no backup section", path)
	}

	return config, nil
}

// takesDeltas is false if the user has turned delta snapshots off.
func (sc *sidecar) takesDeltas() bool {
	return sc.config.DeltaPeriod > 0
}
