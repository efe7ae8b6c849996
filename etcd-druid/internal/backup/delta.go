package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// errOvertaken ends a session whose idea of the store is out of date. The next starts from the new one.
var errOvertaken = errors.New("the store has changed")

const mostLeases = 4096

// delta is the changes that the store lacks.
type delta struct {
	*session
	// stored is the store's last revision, and seen etcd's. The last revision is torn if its events have only begun.
	stored, seen int64
	torn         bool
	content      *spool
	writer       *snapshot.DeltaWriter
	ttls         map[int64]int64

	// term is the Raft term in which this member was last known to be the only writer, if alone is true.
	term    uint64
	alone   bool
	contact time.Time
}

func (d *delta) size() int64 {
	if d.writer == nil {
		return 0
	}
	return d.writer.Size()
}

func (d *delta) add(ctx context.Context, response *etcdserverpb.WatchResponse) (err error) {
	now := time.Now()
	for _, event := range response.GetEvents() {
		revision := event.GetKv().GetModRevision()
		if revision > d.seen+1 {
			// Some versions of etcd drop a deletion that is compacted, and do not say so.
			return errCompacted
		}
		d.torn = true
		if d.content == nil {
			if d.content, err = d.newSpool(d.RunDir); err != nil {
				return err
			}
			d.writer = snapshot.NewDeltaWriter(d.content)
		}
		err = d.writer.Add(snapshot.Event{
			Deleted: event.GetType() == mvccpb.Event_DELETE, KV: event.GetKv(), Time: d.clock.when(revision, now), LeaseTTL: d.ttl(ctx, event.GetKv().GetLease()),
		})
		if err != nil {
			return err
		}
		d.seen = revision
	}
	d.torn = response.GetFragment()
	if limit := d.config.FullAfterEvents; d.events.Add(int64(len(response.GetEvents()))) >= limit && limit > 0 {
		nudge(d.fullDue)
	}
	return nil
}

func (d *delta) ttl(ctx context.Context, lease int64) int64 {
	ttl, known := d.ttls[lease]
	if lease == 0 || known {
		return ttl
	}
	if d.ttls == nil || len(d.ttls) == mostLeases {
		d.ttls = map[int64]int64{}
	}
	ctx, cancel := context.WithTimeout(ctx, d.config.LeaderTimeout)
	defer cancel()
	d.ttls[lease] = d.local.grantedTTL(ctx, lease)
	return d.ttls[lease]
}

// store uploads the changes, if there are any.
func (d *delta) store(ctx context.Context) error {
	if d.content == nil {
		return d.idle(ctx)
	} else if err := d.avoidOverlap(ctx); err != nil {
		return err
	} else if err := d.writer.Close(); err != nil {
		return err
	}
	name := snapshot.Name{Kind: snapshot.Delta, First: d.stored + 1, Last: d.seen, Taken: time.Now(), Compression: snapshot.Compression(d.config.Compression)}
	if err := d.upload(ctx, d.content, name); err != nil {
		return err
	}
	d.reset()
	d.stored, d.contact = d.seen, time.Now()
	d.board.settle(following, nil)
	return nil
}

func (d *delta) idle(ctx context.Context) error {
	if time.Since(d.contact) > idleCheck {
		if err := d.stillOwner(ctx); err != nil {
			return err
		}
		d.contact = time.Now()
	}
	// What has failed before is over only if nothing waits to be stored.
	if d.board.read().failures[following] != nil {
		if now, _ := d.lookAtRole(ctx); now.revision == d.stored {
			d.board.settle(following, nil)
		}
	}
	return nil
}

// avoidOverlap looks for another member's deltas around a change of leader. Our restore would cope with
// an overlap, but that of Gardener's sidecar does not.
func (d *delta) avoidOverlap(ctx context.Context) error {
	now, _ := d.lookAtRole(ctx)
	if d.alone && now.leading && now.term == d.term {
		return nil
	}
	catalog, err := snapshot.List(ctx, d.bucket)
	if err != nil {
		return err
	}
	for _, file := range catalog.Files {
		if file.Kind == snapshot.Delta && !file.Excluded && file.Last > d.stored {
			return fmt.Errorf("%w: another member has written %s", errOvertaken, file.Name)
		}
	}
	d.alone, d.term = true, now.term
	return nil
}

// drain waits a moment for the events that are still on their way.
func (d *delta) drain(ctx context.Context, responses <-chan *etcdserverpb.WatchResponse) {
	now, _ := d.lookAtRole(ctx)
	for deadline := time.After(2 * time.Second); d.seen < now.revision || d.torn; {
		select {
		case response := <-responses:
			if d.add(ctx, response) != nil {
				return
			}
		case <-deadline:
			return
		}
	}
}

// part uploads a session's last changes, if they are whole and have something to continue.
func (d *delta) part(ctx context.Context) error {
	if d.content == nil || d.torn || !d.isRooted() {
		return nil
	}
	return d.store(ctx)
}

func (d *delta) reset() {
	if d.content != nil {
		d.content.discard()
	}
	d.content, d.writer = nil, nil
}
