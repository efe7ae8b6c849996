package sidecar

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const uploadAttempts = 3

// upload stores a snapshot, and then a heartbeat. It returns nil only after it has read the snapshot back intact.
func (s *session) upload(ctx context.Context, content *spool, name format.Name) error {
	if err := content.finish(); err != nil {
		return err
	}

	file := format.File{Name: name, Object: store.Object{Key: s.keyOf(name), Size: content.file.size}}
	if err := s.putWithRetries(ctx, content, file); err != nil {
		return err
	}

	s.metrics.recordStored(name)
	s.Log.Debug("stored a snapshot", "name", name.String(), "bytes", file.Size)
	s.uploadedSizes.Store(file.Key(), file.Size)
	s.advanceStoredRevision(name.Last)

	// The heartbeat comes last, so that it never names a revision that the store does not have.
	return s.sendHeartbeat(ctx)
}

// keyOf returns the key for a new snapshot.
func (s *session) keyOf(name format.Name) string {
	if s.aside {
		return name.AsideKey()
	}

	return name.Key()
}

func (s *session) putWithRetries(ctx context.Context, content *spool, file format.File) error {
	for attempt := 1; ; attempt++ {
		err := s.putAndReadBack(ctx, content, file)
		if err == nil {
			return nil
		}

		s.metrics.recordFailure(file.Kind)

		if attempt == uploadAttempts || endsSession(err) {
			return err
		}

		if !sleep(ctx, time.Duration(attempt)*minRetryDelay) {
			return err
		}
	}
}

// endsSession reports whether an error means that this session must not write to the store again.
func endsSession(err error) bool {
	return errors.Is(err, errRefused) || errors.Is(err, errStoreChanged)
}

func (s *session) putAndReadBack(ctx context.Context, content *spool, file format.File) error {
	if err := s.checkStillOwner(ctx); err != nil {
		return err
	}

	// If the reply to an earlier attempt was lost, an immutable bucket refuses this one. Reading back shows whether
	// the earlier attempt succeeded.
	err := s.bucket.Put(ctx, file.Key(), content.reader())
	if err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("uploading a snapshot: %w", err)
	}

	err = s.readBack(ctx, content, file)
	if errors.Is(err, format.ErrDamaged) {
		// A damaged file must not stay, because a later session would take it for a part of the chain.
		deleteErr := s.bucket.Delete(ctx, file.Key())
		err = errors.Join(err, deleteErr)
	}

	if err != nil {
		return fmt.Errorf("reading a snapshot back: %w", err)
	}

	return nil
}

// readBack unpacks a full snapshot and checks its hash. It only compares a delta with the bytes that were sent,
// because unpacking every delta would nearly double what each of etcd's writes costs.
func (s *session) readBack(ctx context.Context, content *spool, file format.File) error {
	if file.Kind == format.Full {
		return format.Unpack(ctx, s.bucket, file, progressSink{progress: content.progress})
	}

	stored, err := s.bucket.Open(ctx, file.Key())
	if err != nil {
		return err
	}
	defer stored.Close()

	checksum := crc32.NewIEEE()
	size, err := io.Copy(checksum, stored)
	if err != nil {
		return err
	}

	if size != content.file.size || checksum.Sum32() != content.file.checksum {
		return format.Damaged(file.Key(), errors.New("it is not what was uploaded"))
	}

	return nil
}

// advanceStoredRevision raises storedRevision, and never lowers it. Full snapshots and deltas are uploaded by different
// goroutines, so a full snapshot can finish after deltas with higher revisions.
func (s *session) advanceStoredRevision(revision int64) {
	for {
		stored := s.storedRevision.Load()
		if revision <= stored {
			return
		}

		s.storedRevision.CompareAndSwap(stored, revision)
	}
}
