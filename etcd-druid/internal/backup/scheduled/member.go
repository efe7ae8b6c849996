package scheduled

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// candidate is a member that has answered. One connection serves all calls, so that behind a Service
// they reach the same member.
type candidate struct {
	*grpc.ClientConn
	endpoint source.Endpoint
	cluster  member.ID
	revision int64
	// current is true if a quorum has confirmed that the member has every acknowledged write.
	current bool
}

func (r Run) probe(ctx context.Context, endpoint source.Endpoint, connection *grpc.ClientConn) (candidate, error) {
	asking, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()

	status, err := pb.NewMaintenanceClient(connection).Status(asking, &pb.StatusRequest{})
	if err != nil {
		return candidate{}, r.diagnose(ctx, endpoint, err)
	}
	if slices.ContainsFunc(status.GetErrors(), func(alarm string) bool { return strings.Contains(alarm, pb.AlarmType_CORRUPT.String()) }) {
		return candidate{}, errors.New(
			"its cluster has raised the alarm CORRUPT; replace the member that differs, and disarm the alarm")
	}

	found := candidate{
		ClientConn: connection,
		endpoint:   endpoint,
		cluster:    member.ID(status.GetHeader().GetClusterId()),
		revision:   status.GetHeader().GetRevision(),
	}

	if status.GetLeader() != 0 {
		read, err := pb.NewKVClient(connection).Range(asking, &pb.RangeRequest{Key: []byte{0}, CountOnly: true})
		found.current = err == nil
		found.revision = max(found.revision, read.GetHeader().GetRevision())
	}

	return found, nil
}

// taken is a snapshot on the local disk, and the database that has been restored from it.
type taken struct {
	candidate
	path, database string
	name           format.Name
}

// take makes the directory a store with one snapshot, and restores from that.
func (r Run) take(ctx context.Context, from candidate, dir string) (taken, error) {
	result := taken{
		candidate: from,
		name: format.Name{
			Kind:        format.Full,
			Last:        from.revision,
			Taken:       time.Now().Truncate(time.Second),
			Compression: format.Gzip,
		},
	}

	result.path = filepath.Join(dir, filepath.FromSlash(result.name.Key()))
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(result.path), 0o700)); err != nil {
		return result, err
	}

	if err := r.download(ctx, from, result.path); isDenial(err) {
		return result, r.diagnose(ctx, from.endpoint, err)
	} else if err != nil {
		return result, fmt.Errorf("taking the snapshot: %w", err)
	}

	result.database = filepath.Join(dir, "db")
	restored, err := restore.Replay(ctx, store.Dir(dir), member.Target{}, result.database, nil)
	if err != nil {
		return result, fmt.Errorf("its snapshot does not restore: %w", err)
	}

	// Writes have gone on since the probe. The time is the first by which the cluster surely had them.
	result.name.Last = restored.Revision
	result.name.Taken = time.Now().Truncate(time.Second)

	return result, nil
}

func (r Run) download(ctx context.Context, from candidate, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()

	// A member that hangs must leave time for the next.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	silence := 6 * r.Patience
	watchdog := time.AfterFunc(silence, func() { cancel(fmt.Errorf("etcd has sent nothing for %s", silence)) })
	defer watchdog.Stop()

	stream, err := pb.NewMaintenanceClient(from).Snapshot(ctx, &pb.SnapshotRequest{})
	if err != nil {
		return err
	}

	packer := format.Compress(file, format.Gzip)
	if err := format.CopyFull(packer, &blobs{
		stream:   stream,
		progress: func() { watchdog.Reset(silence) },
	}); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}

	return errors.Join(packer.Close(), file.Close())
}

type blobs struct {
	stream   pb.Maintenance_SnapshotClient
	progress func()
	rest     []byte
}

func (b *blobs) Read(into []byte) (int, error) {
	for len(b.rest) == 0 {
		response, err := b.stream.Recv()
		if err != nil {
			return 0, err
		}

		b.rest = response.GetBlob()
		b.progress()
	}

	n := copy(into, b.rest)
	b.rest = b.rest[n:]

	return n, nil
}
