package sidecar

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

// bridge writes the deltas that the store lacks from a copy of etcd's database. Unlike a watch that is far
// behind, that holds up no write; unlike a full snapshot, it leaves no hole in the history.
func (s *session) bridge(ctx context.Context) error {
	ctx, progress, stop := watchProgress(ctx, s.config.FullTimeout)
	defer stop()

	s.copying.Store(true)

	path := volume.Volume(s.VolumeDir).CatchUpFile()
	defer os.Remove(path)

	if err := s.saveDatabase(ctx, path, progress); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}

	var open *delta
	defer func() { open.discard() }()

	store := func() error {
		if err := open.close(); err != nil {
			return err
		}

		if err := s.storeDelta(ctx, open); err != nil {
			return err
		}

		open.discard()
		open = nil

		return nil
	}

	now := time.Now()
	err := restore.ReadRevisions(path, s.gapAfter, s.first, func(event format.Event) (err error) {
		progress()

		revision := event.KV.ModRevision
		if open.size() >= s.config.DeltaLimit && revision > open.name.Last {
			if err := store(); err != nil {
				return err
			}
		}

		if open == nil {
			open, err = s.newDelta(revision - 1)
			if err != nil {
				return err
			}

			open.content.progress = progress
		}

		return cmp.Or(ctx.Err(), s.add(open, event, now))
	})
	if err != nil || open == nil {
		return err
	}

	return store()
}

func (s *session) saveDatabase(ctx context.Context, path string, progress func()) error {
	maintenance := etcdserverpb.NewMaintenanceClient(s.local)

	status, err := maintenance.Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return err
	}

	if err := volume.Volume(s.VolumeDir).CheckFits(status.GetDbSize()); err != nil {
		return err
	}

	database, err := localetcd.ReadSnapshot(ctx, maintenance)
	if err != nil {
		return err
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}

	return errors.Join(format.CopyFull(file, progressReader{database, progress}), file.Close())
}
