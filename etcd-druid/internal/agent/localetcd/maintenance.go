package localetcd

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
)

// Hash returns a hash of every revision that the local etcd has, and says which revisions those are.
func (s Settings) Hash(ctx context.Context) (string, error) {
	var hash string

	err := s.withMaintenance(ctx, func(etcd etcdserverpb.MaintenanceClient, _ *etcdserverpb.StatusResponse) error {
		response, err := etcd.HashKV(ctx, &etcdserverpb.HashKVRequest{})
		if err != nil {
			return err
		}

		hash = fmt.Sprintf("%08x of revisions %d to %d",
			response.GetHash(), response.GetCompactRevision(), response.GetHeader().GetRevision())

		return nil
	})

	return hash, err
}

// Defragment rewrites the database. etcd writes a copy of it, so makeRoom is first called with that copy's size.
func (s Settings) Defragment(ctx context.Context, makeRoom func(size int64) error) error {
	err := s.withMaintenance(ctx, func(etcd etcdserverpb.MaintenanceClient, status *etcdserverpb.StatusResponse) error {
		if err := makeRoom(status.GetDbSizeInUse()); err != nil {
			return err
		}

		_, err := etcd.Defragment(ctx, &etcdserverpb.DefragmentRequest{})

		return err
	})
	if err != nil && ctx.Err() != nil {
		return errors.New("it has not ended in time; raise spec.etcd.etcdDefragTimeout")
	}

	return err
}

// Snapshot calls makeRoom with the database's size, and then save with the database followed by its hash.
func (s Settings) Snapshot(ctx context.Context, makeRoom func(size int64) error, save func(io.Reader) error) error {
	return s.withMaintenance(ctx, func(etcd etcdserverpb.MaintenanceClient, status *etcdserverpb.StatusResponse) error {
		if err := makeRoom(status.GetDbSize()); err != nil {
			return err
		}

		snapshot, err := ReadSnapshot(ctx, etcd)
		if err != nil {
			return err
		}

		return save(snapshot)
	})
}

// withMaintenance connects to the local etcd, reads its status and calls work.
func (s Settings) withMaintenance(
	ctx context.Context, work func(etcdserverpb.MaintenanceClient, *etcdserverpb.StatusResponse) error,
) error {
	connection, err := s.Dial()
	if err != nil {
		return err
	}
	defer connection.Close()

	etcd := etcdserverpb.NewMaintenanceClient(connection)
	status, err := etcd.Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return explainLoginError(err)
	}

	err = work(etcd, status)

	return explainLoginError(err)
}

// explainLoginError replaces a refusal by etcd's authentication with its remedy, and returns anything else unchanged.
func explainLoginError(err error) error {
	if !NeedsLogin(err) {
		return err
	}

	return errors.New(
		"etcd's authentication refuses the agent; give the root role to the common name of its certificate")
}

// ReadSnapshot returns a reader for etcd's database, followed by its hash.
func ReadSnapshot(ctx context.Context, etcd etcdserverpb.MaintenanceClient) (io.Reader, error) {
	stream, err := etcd.Snapshot(ctx, &etcdserverpb.SnapshotRequest{})
	if err != nil {
		return nil, err
	}

	return &snapshotReader{stream: stream}, nil
}

// snapshotReader turns the messages of etcd's snapshot stream into an io.Reader.
type snapshotReader struct {
	stream etcdserverpb.Maintenance_SnapshotClient
	// unread is the rest of the last message.
	unread []byte
}

func (r *snapshotReader) Read(buffer []byte) (int, error) {
	for len(r.unread) == 0 {
		response, err := r.stream.Recv()
		if err != nil {
			return 0, err
		}

		r.unread = response.GetBlob()
	}

	n := copy(buffer, r.unread)
	r.unread = r.unread[n:]

	return n, nil
}
