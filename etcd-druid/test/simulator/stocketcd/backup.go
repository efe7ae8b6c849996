package stocketcd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// TakeFull stores a full snapshot of the running etcd. The file's name gets the revision named, which may be
// older than the one that the snapshot holds.
func (e *Etcd) TakeFull(
	ctx context.Context, bucket backupdata.Store, named int64, compression format.Compression,
) format.File {
	e.t.Helper()
	g := NewWithT(e.t)

	stream, err := e.Snapshot(ctx, &pb.SnapshotRequest{})
	g.Expect(err).NotTo(HaveOccurred())

	var received bytes.Buffer

	for {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}

		g.Expect(err).NotTo(HaveOccurred())
		received.Write(response.Blob)
	}

	var verified bytes.Buffer
	g.Expect(format.CopyFull(&verified, &received)).To(Succeed())

	name := format.Name{Kind: format.Full, Last: named, Taken: time.Now(), Compression: compression}

	return bucket.WriteSnapshot(name, verified.Bytes())
}

// Events returns the events that a watch reports for the revisions from first to last.
func (e *Etcd) Events(ctx context.Context, first, last int64) []format.Event {
	e.t.Helper()
	g := NewWithT(e.t)

	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	watch, err := e.Watch(ctx)
	g.Expect(err).NotTo(HaveOccurred())

	create := &pb.WatchCreateRequest{Key: firstKey, RangeEnd: noRangeEnd, StartRevision: first}
	request := &pb.WatchRequest{RequestUnion: &pb.WatchRequest_CreateRequest{CreateRequest: create}}
	g.Expect(watch.Send(request)).To(Succeed())

	var (
		events []format.Event
		seen   int64
	)

	for seen < last {
		response, err := watch.Recv()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(response.Canceled).To(BeFalse())

		for _, event := range response.Events {
			seen = event.Kv.ModRevision
			if seen > last {
				break
			}

			events = append(events, format.Event{
				Deleted: event.Type == mvccpb.Event_DELETE,
				KV:      event.Kv,
				Time:    time.Now(),
			})
		}
	}

	return events
}
