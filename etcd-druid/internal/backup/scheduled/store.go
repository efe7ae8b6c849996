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

// listOwnStore lists the store, and fails if it holds anything that is not the owner's.
func (r Run) listOwnStore(ctx context.Context) (listing, error) {
	listed, err := listStore(ctx, r.Bucket)
	if err != nil {
		return listing{}, err
	}

	if err := checkOwner(listed, r.Owner); err != nil {
		return listing{}, err
	}

	return listed, nil
}

// storeSnapshot uploads a snapshot that continues the store's history, and returns the name that it got. It
// succeeds only once the whole snapshot has been read back.
func (r Run) storeSnapshot(ctx context.Context, snapshot localSnapshot) (format.Name, error) {
	listed, err := r.listOwnStore(ctx)
	if err != nil {
		return format.Name{}, err
	}

	ownFingerprint, err := r.checkAgainstNewest(ctx, listed, snapshot)
	if err != nil {
		return format.Name{}, err
	}

	name := uniqueName(snapshot.name, listed.records)
	ownRecord := newRecord(name, snapshot.from.cluster, r.Owner)

	if err := r.claim(ctx, ownRecord, ownFingerprint); err != nil {
		return format.Name{}, err
	}

	if err := r.upload(ctx, snapshot.path, name); err != nil {
		return format.Name{}, err
	}

	return name, nil
}

// checkAgainstNewest fails unless a snapshot continues the store's newest one, if there is one. It returns the
// snapshot's own fingerprint.
func (r Run) checkAgainstNewest(ctx context.Context, listed listing, snapshot localSnapshot) (fingerprint, error) {
	newest, found := listed.newestRecord()
	if !found {
		own, _, err := fingerprintDatabase(snapshot.database, nil)
		return own, err
	}

	newestFingerprint, err := newest.readFingerprint(ctx, r.Bucket)
	if err != nil {
		return nil, err
	}

	own, toNewest, err := fingerprintDatabase(snapshot.database, newestFingerprint)
	if err != nil {
		return nil, err
	}

	if err := checkContinues(newest, newestFingerprint, snapshot, toNewest); err != nil {
		return nil, err
	}

	return own, nil
}

// claim writes a snapshot's record, and an era if the cluster does not have the newest one. The era keeps the
// continuous backups of other clusters out of the store.
func (r Run) claim(ctx context.Context, own record, content fingerprint) error {
	if err := own.write(ctx, r.Bucket, content); err != nil {
		return err
	}

	// The store is listed again after the write. If two owners claim it at the same time, at least one then sees
	// the other's record, and withdraws its own.
	listed, err := r.listOwnStore(ctx)
	if err != nil {
		deleteErr := r.Bucket.Delete(ctx, own.key)
		return errors.Join(err, deleteErr)
	}

	var newestEra format.Era
	if len(listed.Eras) > 0 {
		newestEra = listed.Eras[len(listed.Eras)-1]
	}

	if newestEra.Cluster == own.cluster {
		return nil
	}

	return format.WriteEra(ctx, r.Bucket, format.Era{
		Number:  newestEra.Number + 1,
		Cluster: own.cluster,
		Began:   own.snapshot.Taken.UTC(),
	})
}

// upload stores a local file under a snapshot's name, and reads it back.
func (r Run) upload(ctx context.Context, path string, name format.Name) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return err
	}

	object := store.Object{Key: name.Key(), Size: info.Size()}

	// If the response to an upload is lost, an immutable bucket refuses the retry. The check below then decides.
	err = r.Bucket.Put(ctx, object.Key, io.NewSectionReader(file, 0, object.Size))
	if err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("uploading the snapshot: %w", err)
	}

	if err := format.Check(ctx, r.Bucket, format.File{Name: name, Object: object}); err != nil {
		// If the bad snapshot stayed, it would count as one of those to keep.
		deleteErr := r.Bucket.Delete(ctx, object.Key)
		return errors.Join(fmt.Errorf("reading the snapshot back: %w", err), deleteErr)
	}

	return nil
}

// deleteExpired deletes expired snapshots and orphaned records, and returns the number of deleted snapshots. It
// skips what an immutable bucket still protects.
func (r Run) deleteExpired(ctx context.Context, verified format.Name) (int, error) {
	listed, err := r.listOwnStore(ctx)
	if err != nil {
		return 0, err
	}

	now := time.Now()
	deleted := 0

	for _, expired := range expiredSnapshots(listed, verified, r.Keep, now) {
		// The snapshot is deleted before its record, because one without a record would look like another writer's.
		err := r.Bucket.Delete(ctx, expired.snapshot.Key())
		if errors.Is(err, store.ErrLocked) {
			continue
		}
		if err != nil {
			return 0, err
		}

		deleted++

		if err := r.deleteRecord(ctx, expired); err != nil {
			return 0, err
		}
	}

	for _, orphaned := range orphanedRecords(listed, now) {
		if err := r.deleteRecord(ctx, orphaned); err != nil {
			return 0, err
		}
	}

	return deleted, nil
}

// deleteRecord leaves a record that is locked. A later run deletes it as an orphan.
func (r Run) deleteRecord(ctx context.Context, record record) error {
	err := r.Bucket.Delete(ctx, record.key)
	if errors.Is(err, store.ErrLocked) {
		return nil
	}

	return err
}
