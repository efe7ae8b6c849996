package scheduled

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func (r Run) ownShelf(ctx context.Context) (shelf, error) {
	s, err := readShelf(ctx, r.Bucket)
	if err != nil {
		return s, err
	}

	return s, checkOwner(s, r.Owner)
}

// deposit returns nil only for a snapshot that has been read back whole.
func (r Run) deposit(ctx context.Context, next *taken) error {
	s, err := r.ownShelf(ctx)
	if err != nil {
		return err
	}

	var earlier witnesses
	last, begun := s.newest()
	if begun {
		earlier, err = last.read(ctx, r.Bucket)
		if err != nil {
			return err
		}
	}

	own, verdict, err := examine(next.database, earlier)
	if err == nil && begun {
		err = checkHistory(last, len(earlier) > 0, *next, verdict)
	}

	if err != nil {
		return err
	}

	// At one revision, names differ and sort by their time alone.
	for _, record := range s.records {
		if record.Snapshot.Last == next.name.Last && !record.Snapshot.Taken.Before(next.name.Taken) {
			next.name.Taken = record.Snapshot.Taken.Add(time.Second)
		}
	}

	if err := r.claim(ctx, newRecord(next.name, next.cluster, r.Owner), own); err != nil {
		return err
	}

	return r.upload(ctx, *next)
}

// claim looks again after writing, so that of two claimants at least one sees the other, and withdraws.
// The era is what keeps the continuous backup of other clusters out.
func (r Run) claim(ctx context.Context, own record, content witnesses) error {
	if err := own.write(ctx, r.Bucket, content); err != nil {
		return err
	}

	s, err := r.ownShelf(ctx)
	if err != nil {
		return errors.Join(err, r.Bucket.Delete(ctx, own.Key))
	}

	var era format.Era
	if len(s.Eras) > 0 {
		era = s.Eras[len(s.Eras)-1]
	}

	if era.Cluster == own.Cluster {
		return nil
	}

	return format.WriteEra(ctx, r.Bucket, format.Era{
		Number:  era.Number + 1,
		Cluster: own.Cluster,
		Began:   own.Snapshot.Taken.UTC(),
	})
}

func (r Run) upload(ctx context.Context, next taken) error {
	file, err := os.Open(next.path)
	if err != nil {
		return err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return err
	}

	key := next.name.Key()

	// An immutable bucket refuses the second try of an upload whose reply was lost.
	if err := r.Bucket.Put(ctx, key, io.NewSectionReader(file, 0, info.Size())); err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("uploading the snapshot: %w", err)
	}

	err = format.Check(ctx, r.Bucket, format.File{
		Name:   next.name,
		Object: store.Object{Key: key, Size: info.Size()},
	})
	if err != nil {
		// Left there, it would count as one of those to keep.
		return errors.Join(fmt.Errorf("reading the snapshot back: %w", err), r.Bucket.Delete(ctx, key))
	}

	return nil
}

func (r Run) collect(ctx context.Context, verified format.Name) (deleted int, err error) {
	s, err := r.ownShelf(ctx)
	if err != nil {
		return 0, err
	}

	snapshots, records := expired(s, verified, r.Keep, time.Now())
	for i, record := range records {
		// A snapshot that had lost its record would pass for somebody else's.
		if i < len(snapshots) {
			err := r.Bucket.Delete(ctx, snapshots[i].Key)
			if errors.Is(err, store.ErrLocked) {
				continue
			}

			if err != nil {
				return deleted, err
			}

			deleted++
		}

		if err := r.Bucket.Delete(ctx, record.Key); err != nil && !errors.Is(err, store.ErrLocked) {
			return deleted, err
		}
	}

	return deleted, nil
}
