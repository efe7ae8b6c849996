// Package sidecar is the container beside each member that talks to the store. While its member leads it
// takes snapshots and collects old ones; for a recovery it fetches a database.
//
// It keeps nothing between two sessions of leading: each starts from what the store holds, and etcd's own
// history is the only buffer. So an outage costs no memory, and a crash needs no handling of its own.
package sidecar

import (
	"cmp"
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

// Options say where the member's pod has its things.
type Options struct {
	// VolumeDir, RunDir and OrderDir are member.DataMount, member.RunMount and member.OrderMount in a pod.
	VolumeDir string
	RunDir    string
	OrderDir  string
	// ListenAddress is the IP address of the pod's ports; every address if empty.
	ListenAddress string
	// Connect opens the store.
	Connect func(ctx context.Context, location store.Location, credentialsDir string) (store.Bucket, error)
	Log     *slog.Logger
}

type keeper struct {
	Options
	config   member.BackupConfig
	schedule schedule.Schedule
	etcd     localetcd.Settings
	bucket   store.Bucket
	board    *board
	metrics  *metrics
	clock    revisionClock
	twins    twinWatch

	// session is nil unless the member leads, and its store has been found to be its own.
	session atomic.Pointer[session]
	// claimed cuts short the pause after a refusal.
	claimed   chan struct{}
	surveying sync.Mutex
	// verified is the key of the last full snapshot that has been read back whole.
	verified atomic.Value
	// authRevision is that of the last full snapshot that this member has taken.
	authRevision atomic.Uint64
	// fullRetry outlasts a session, so that a failing store does not have etcd read out again and again.
	fullRetry time.Duration
}

// Run works until ctx ends, and then uploads what it has collected. It fails only on a configuration
// that it cannot read, because a container that ends takes its pod out of service.
func Run(ctx context.Context, options Options) error {
	path := filepath.Join(options.RunDir, member.AgentConfigFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w; `etcd-agent install` must run first", err)
	}

	options.Log = cmp.Or(options.Log, slog.Default())
	k := &keeper{
		Options: options,
		etcd:    localetcd.Settings{ListenAddress: options.ListenAddress},
		metrics: newMetrics(),
		claimed: make(chan struct{}, 1),
	}
	if err := yaml.Unmarshal(text, &k.etcd.Config); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	if k.etcd.Config.Backup == nil {
		return fmt.Errorf("%s has no backup section", path)
	}

	k.config = *k.etcd.Config.Backup
	k.schedule, err = schedule.Parse(k.config.FullSchedule)
	if err != nil {
		return fmt.Errorf("%s: backup.fullSchedule: %w", path, err)
	}

	k.bucket, err = options.Connect(ctx, k.config.Store, k.config.CredentialsDir)
	if err != nil {
		return err
	}

	k.board = newBoard(k.config.Store, filepath.Join(options.RunDir, member.BackupReportFile), options.Log)

	// A container that was killed while it caught up has left this behind.
	_ = os.Remove(volume.Volume(options.VolumeDir).CatchUpFile())

	var group sync.WaitGroup
	for _, work := range []func(context.Context){k.board.publish, k.lead, k.survey, k.answerRequests, k.expireSetAside, k.serve} {
		group.Go(func() { work(ctx) })
	}

	group.Wait()

	return nil
}

// pause reports whether the time has passed, or wake has come, before ctx ended.
func pause(ctx context.Context, length time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(length):
	}

	return ctx.Err() == nil
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
