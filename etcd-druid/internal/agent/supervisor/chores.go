package supervisor

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// chores carries out Defragment and Save beside the loop, since they take long. One that has begun is
// seen through: etcd could not stop a defragmentation anyway.
type chores struct {
	volume volume.Volume
	log    *slog.Logger

	mu    sync.Mutex
	state member.Chores
}

func (c *chores) report() member.Chores {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.state
}

// load starts the clock of a volume that has no record.
func (c *chores) load() {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.state != (member.Chores{}) {
		return
	}

	c.state = c.volume.Chores()
	if c.state.Defragmented.At == 0 {
		c.state.Defragmented.At = time.Now().Unix()
		c.record(c.state)
	}
}

func (c *chores) follow(ctx context.Context, order member.Order, etcd *attempt) {
	c.mu.Lock()
	defer c.mu.Unlock()

	isChore := order.Verb == member.Defragment || order.Verb == member.Save
	if !isChore || etcd == nil || c.state.Busy != "" || c.state.Last(order.Verb).Round == order.Round {
		return
	}

	// A chore that takes the whole pod down with it must not be begun again and again.
	c.record(ended(c.state, order, "the pod stopped in the middle of it"))
	c.state.Busy = order.Verb
	go func() {
		var problem string
		if err := c.do(ctx, order, etcd.settings); err != nil {
			problem = shorten(err.Error())
		}

		c.log.Info("ended a chore", "verb", order.Verb, "round", order.Round, "problem", problem)
		c.mu.Lock()
		defer c.mu.Unlock()

		c.state = ended(c.state, order, problem)
		c.record(c.state)
	}()
}

func ended(state member.Chores, order member.Order, problem string) member.Chores {
	state.Busy = ""
	*state.Last(order.Verb) = member.Chore{Round: order.Round, At: max(time.Now().Unix(), order.Due), Problem: problem}

	return state
}

func (c *chores) record(state member.Chores) {
	if err := c.volume.RecordChores(state); err != nil {
		c.log.Warn("cannot record the chores", "error", err)
	}
}

func (c *chores) do(ctx context.Context, order member.Order, etcd localetcd.Settings) error {
	if order.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, order.Timeout)
		defer cancel()
	}

	if order.Verb == member.Defragment {
		return etcd.Defragment(ctx, c.volume.MakeRoom)
	}

	return etcd.Snapshot(ctx, c.volume.MakeRoom, func(stream io.Reader) error {
		verified, sink := io.Pipe()
		defer verified.Close()

		go func() { sink.CloseWithError(format.CopyFull(sink, stream)) }()

		return c.volume.SaveSnapshot(verified)
	})
}
