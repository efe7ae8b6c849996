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

// TakeFull stores a full snapshot of a running etcd, under a revision that may be older than it is.
func (e *Etcd) TakeFull(ctx context.Context, s backupdata.Store, named int64, c format.Compression) format.File {
	e.t.Helper()
	g := NewWithT(e.t)
	stream, err := e.Snapshot(ctx, &pb.SnapshotRequest{})
	g.Expect(err).NotTo(HaveOccurred())

	var received, verified bytes.Buffer
	for {
		part, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		}

		g.Expect(err).NotTo(HaveOccurred())
		received.Write(part.Blob)
	}

	g.Expect(format.CopyFull(&verified, &received)).To(Succeed())

	return s.Pack(format.Name{Kind: format.Full, Last: named, Taken: time.Now(), Compression: c}, verified.Bytes())
}

// Events returns what a watch shows of these revisions and those between them.
func (e *Etcd) Events(ctx context.Context, first, last int64) (events []format.Event) {
	e.t.Helper()
	g := NewWithT(e.t)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	watch, err := e.Watch(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(watch.Send(&pb.WatchRequest{RequestUnion: &pb.WatchRequest_CreateRequest{
		CreateRequest: &pb.WatchCreateRequest{Key: []byte{0}, RangeEnd: []byte{0}, StartRevision: first},
	}})).To(Succeed())

	for seen := int64(0); seen < last; {
		answer, err := watch.Recv()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(answer.Canceled).To(BeFalse())

		for _, event := range answer.Events {
			seen = event.Kv.ModRevision
			if seen <= last {
				events = append(events, format.Event{
					Deleted: event.Type == mvccpb.Event_DELETE,
					KV:      event.Kv,
					Time:    time.Now(),
				})
			}
		}
	}

	return events
}
