package sidecar

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// maxNameWait bounds the wait for a new second, in case the last snapshot's time comes from a clock that is ahead.
const maxNameWait = 2 * time.Second

type fullOptions struct {
	// evenIfUnchanged takes a snapshot even if etcd is still at the revision of the last one.
	evenIfUnchanged bool
	// final marks the snapshot as the cluster's last.
	final bool
	// beforeUpgrade keeps the snapshot whatever the retention says.
	beforeUpgrade bool
}

// takeFull stores a full snapshot and returns its name. If none is needed, it returns the name of the last one.
func (s *session) takeFull(ctx context.Context, options fullOptions) (format.Name, error) {
	s.fullLock.Lock()
	defer s.fullLock.Unlock()

	revision, err := s.etcd.revision(ctx)
	if err != nil {
		return format.Name{}, err
	}

	unchanged := s.hasBase() && revision == s.lastFull.Last
	if unchanged && !options.evenIfUnchanged {
		return s.lastFull, nil
	}

	// A name has only whole seconds, and must differ from the last one.
	nextSecond := s.lastFull.Taken.Add(time.Second)
	sleep(ctx, min(time.Until(nextSecond), maxNameWait))

	// This snapshot satisfies the needs so far. The signal, the count and the auth revision are all taken before the
	// database is copied, so that whatever happens during the copy leads to another snapshot.
	select {
	case <-s.fullNeeded:
	default:
	}

	eventsCovered := s.eventsSinceFull.Load()
	authRevision, _ := s.etcd.authRevision(ctx)

	var pins []format.Purpose
	if options.beforeUpgrade {
		pins = append(pins, format.BeforeUpgrade)
	}

	if authRevision != s.backedUpAuthRevision.Load() {
		pins = append(pins, format.UsersChanged)
	}

	name, err := s.storeFull(ctx, options, pins)
	if err != nil {
		return format.Name{}, fmt.Errorf("taking a full snapshot: %w", err)
	}

	s.Log.Info("stored a full snapshot", "name", name.String())
	s.lastFull = name
	s.newestFullTaken.Store(&name.Taken)
	s.verifiedFullKey.Store(s.keyOf(name))
	s.eventsSinceFull.Add(-eventsCovered)
	s.backedUpAuthRevision.Store(authRevision)

	// fullLock keeps two goroutines from both finding no base here.
	if !s.hasBase() {
		s.markBaseStored()
	}

	s.status.clearFailure(activityFulls)

	return name, nil
}

// storeFull is copyAndUpload with a timeout for making no progress.
func (s *session) storeFull(ctx context.Context, options fullOptions, pins []format.Purpose) (format.Name, error) {
	ctx, progress, stop := withProgressTimeout(ctx, s.config.FullTimeout)
	defer stop()

	name, err := s.copyAndUpload(ctx, options, pins, progress)
	if err != nil {
		return format.Name{}, preferCause(ctx, err)
	}

	return name, nil
}

// copyAndUpload copies etcd's database to the volume, and uploads it. The snapshot is uploaded last, so that it never
// appears in the store without the deltas, pins and heartbeat that belong to it.
func (s *session) copyAndUpload(
	ctx context.Context, options fullOptions, pins []format.Purpose, progress func(),
) (format.Name, error) {
	content, err := newSpool(s.VolumeDir, format.Compression(s.config.Compression))
	if err != nil {
		return format.Name{}, err
	}
	defer content.discard()

	content.progress = progress

	database, err := s.openDatabase(ctx)
	if err != nil {
		return format.Name{}, err
	}

	name := database.name
	name.Final = options.final

	if err := format.CopyFull(content, progressReader{reader: database.content, progress: progress}); err != nil {
		return format.Name{}, err
	}

	// With these deltas in the store, an older full snapshot can replace this one if it is ever damaged.
	if s.hasBase() {
		if _, err := s.awaitDeltaStored(ctx, database.highestRevision); err != nil {
			return format.Name{}, err
		}
	}

	// A sweep could delete the snapshot if it found it without its pins.
	for _, purpose := range pins {
		if err := format.WriteNote(ctx, s.bucket, format.Pin{Purpose: purpose, Snapshot: name}); err != nil {
			return format.Name{}, err
		}
	}

	// If no heartbeat reaches a full snapshot's revision, a restore takes the snapshot for another cluster's.
	if err := s.sendHeartbeatWithRevision(ctx); err != nil {
		return format.Name{}, err
	}

	if err := s.upload(ctx, content, name); err != nil {
		return format.Name{}, err
	}

	return name, nil
}

// databaseStream is etcd's database as it is being sent. etcd does not say which revision it is at. That revision is
// at least name.Last and at most highestRevision.
type databaseStream struct {
	name            format.Name
	highestRevision int64
	content         io.Reader
}

// openDatabase starts reading etcd's database.
//
// It makes sure that no delta ends between the revision in the snapshot's name and the highest revision that the
// snapshot may hold. Gardener's restore would apply such a delta to a database that already contains it.
func (s *session) openDatabase(ctx context.Context) (databaseStream, error) {
	revision, err := s.etcd.revision(ctx)
	if err != nil {
		return databaseStream{}, err
	}

	database, err := s.holdCutsAndOpenDatabase(ctx, revision)

	// The hold must be released after an error too. The revision is then zero, which sets no limit.
	s.releaseHold(database.highestRevision)

	return database, err
}

func (s *session) holdCutsAndOpenDatabase(ctx context.Context, revision int64) (databaseStream, error) {
	lastDelta, err := s.cutAndHold(ctx, revision)
	if err != nil {
		return databaseStream{}, err
	}

	s.copyStarted.Store(true)
	taken := time.Now().Truncate(time.Second)

	snapshot, err := localetcd.ReadSnapshot(ctx, etcdserverpb.NewMaintenanceClient(s.etcd))
	if err != nil {
		return databaseStream{}, err
	}

	// The snapshot's content is fixed once its first byte has arrived, so a revision read after that is an upper bound.
	content := bufio.NewReader(snapshot)
	if _, err := content.Peek(1); err != nil {
		return databaseStream{}, err
	}

	highestRevision, err := s.etcd.revision(ctx)
	if err != nil {
		return databaseStream{}, err
	}

	// Gardener's restore sorts the files that end at the same revision by their time, and the delta must come first.
	if highestRevision > lastDelta.revision && !taken.After(lastDelta.taken) {
		taken = lastDelta.taken.Add(time.Second)
	}

	name := format.Name{
		Kind:        format.Full,
		Last:        lastDelta.revision,
		Taken:       taken,
		Compression: format.Compression(s.config.Compression),
	}

	return databaseStream{name: name, highestRevision: highestRevision, content: content}, nil
}
