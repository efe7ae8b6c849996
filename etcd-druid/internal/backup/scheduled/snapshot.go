package scheduled

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// stallTimeoutFactor is how much longer a member may pause within a snapshot than it may take to answer.
const stallTimeoutFactor = 6

// localSnapshot is a snapshot on the local disk that has been restored successfully.
type localSnapshot struct {
	from candidate
	// name is the name for the store. It may differ from that of the local file.
	name format.Name
	// path is the compressed snapshot, and database is what was restored from it.
	path     string
	database string
}

// takeSnapshot downloads a member's snapshot into dir, and verifies it with a restore. For that, it lays dir out
// as a store with one snapshot. It first removes anything that dir holds.
func (r Run) takeSnapshot(ctx context.Context, from candidate, dir string) (localSnapshot, error) {
	name := format.Name{
		Kind:        format.Full,
		Last:        from.revision,
		Taken:       time.Now().Truncate(time.Second),
		Compression: format.Gzip,
	}
	path := filepath.Join(dir, filepath.FromSlash(name.Key()))

	if err := os.RemoveAll(dir); err != nil {
		return localSnapshot{}, err
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return localSnapshot{}, err
	}

	err := r.download(ctx, from, path)
	if isAuthError(err) {
		return localSnapshot{}, r.diagnose(ctx, from.endpoint, err)
	}
	if err != nil {
		return localSnapshot{}, fmt.Errorf("taking the snapshot: %w", err)
	}

	database := filepath.Join(dir, "db")

	restored, err := restore.Replay(ctx, store.Dir(dir), member.Target{}, database, nil)
	if err != nil {
		return localSnapshot{}, fmt.Errorf("its snapshot does not restore: %w", err)
	}

	// The snapshot may have writes from after the probe. The name gets its true revision, and a time by which
	// the cluster is certain to have had that revision.
	name.Last = restored.Revision
	name.Taken = time.Now().Truncate(time.Second)

	return localSnapshot{from: from, name: name, path: path, database: database}, nil
}

// download writes a member's snapshot to a file, compressed with gzip.
func (r Run) download(ctx context.Context, from candidate, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	// A member that hangs must leave time to try the next one.
	stallTimeout := stallTimeoutFactor * r.RequestTimeout
	watchdog := time.AfterFunc(stallTimeout, func() {
		cancel(fmt.Errorf("etcd has sent nothing for %s", stallTimeout))
	})
	defer watchdog.Stop()

	stream, err := pb.NewMaintenanceClient(from.connection).Snapshot(ctx, &pb.SnapshotRequest{})
	if err != nil {
		return err
	}

	reader := &snapshotReader{
		stream:     stream,
		onProgress: func() { watchdog.Reset(stallTimeout) },
	}
	compressor := format.Compress(file, format.Gzip)

	err = format.CopyFull(compressor, reader)
	if ctx.Err() != nil {
		// gRPC reports only that the call was cancelled, and not why.
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}

	if err := compressor.Close(); err != nil {
		return err
	}

	return file.Close()
}

// snapshotReader reads etcd's snapshot stream as an io.Reader.
type snapshotReader struct {
	stream pb.Maintenance_SnapshotClient
	// onProgress is called for each message.
	onProgress func()
	// unread is the rest of the last message.
	unread []byte
}

func (r *snapshotReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		response, err := r.stream.Recv()
		if err != nil {
			return 0, err
		}

		r.unread = response.GetBlob()
		r.onProgress()
	}

	n := copy(p, r.unread)
	r.unread = r.unread[n:]

	return n, nil
}
