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

// choreRunner carries out the orders Defragment and Save, which package member calls chores. They take long, so they
// run in a goroutine, one at a time. A chore continues if its order is withdrawn: etcd cannot stop a defragmentation.
type choreRunner struct {
	volume volume.Volume
	log    *slog.Logger

	// mu guards state, which the loop, the handlers and the chore's goroutine share. It is also held while the state
	// is written to the volume, because that file may have only one writer at a time.
	mu    sync.Mutex
	state member.Chores
}

func (c *choreRunner) report() member.Chores {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.state
}

// load reads the volume's record, once. A volume with no record counts as defragmented now, which gives the schedule
// a time to count from.
func (c *choreRunner) load() {
	c.mu.Lock()
	defer c.mu.Unlock()

	alreadyLoaded := c.state != member.Chores{}
	if alreadyLoaded {
		return
	}

	c.state = c.volume.Chores()
	if c.state.Defragmented.At == 0 {
		c.state.Defragmented.At = time.Now().Unix()
		c.record(c.state)
	}
}

// follow starts the chore that the order asks for, unless one is running or this round has been done. etcd is nil if
// it is not running.
func (c *choreRunner) follow(ctx context.Context, order member.Order, etcd *etcdRun) {
	c.mu.Lock()
	defer c.mu.Unlock()

	isChore := order.Verb == member.Defragment || order.Verb == member.Save
	if !isChore || etcd == nil {
		return
	}

	roundIsDone := c.state.Last(order.Verb).Round == order.Round
	if roundIsDone || c.state.Busy != "" {
		return
	}

	// The volume records a failure before the chore starts. If the chore brings the whole pod down, the next pod
	// finds this round done, and does not try it again and again.
	c.record(withResult(c.state, order, "the pod stopped in the middle of it"))

	c.state.Busy = order.Verb
	go c.runAndRecord(ctx, order, etcd.settings)
}

func (c *choreRunner) runAndRecord(ctx context.Context, order member.Order, etcd localetcd.Settings) {
	// The lock is not held during the work, so that reports and the loop go on.
	var problem string
	if err := c.run(ctx, order, etcd); err != nil {
		problem = shorten(err.Error())
	}

	c.log.Info("ended a chore", "verb", order.Verb, "round", order.Round, "problem", problem)

	c.mu.Lock()
	defer c.mu.Unlock()

	c.state = withResult(c.state, order, problem)
	c.record(c.state)
}

func (c *choreRunner) run(ctx context.Context, order member.Order, etcd localetcd.Settings) error {
	if order.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, order.Timeout)
		defer cancel()
	}

	if order.Verb == member.Defragment {
		return etcd.Defragment(ctx, c.volume.MakeRoom)
	}

	return etcd.Snapshot(ctx, c.volume.MakeRoom, c.verifyAndSave)
}

// verifyAndSave checks the snapshot's hash while it saves the snapshot. A wrong hash reaches the volume as a read
// error, so the previous snapshot stays.
func (c *choreRunner) verifyAndSave(snapshot io.Reader) error {
	reader, writer := io.Pipe()

	// Closing the reader ends the goroutine if saving fails early.
	defer reader.Close()

	go func() {
		err := format.CopyFull(writer, snapshot)
		writer.CloseWithError(err)
	}()

	return c.volume.SaveSnapshot(reader)
}

// record writes a state to the volume. The caller must hold c.mu.
func (c *choreRunner) record(state member.Chores) {
	if err := c.volume.RecordChores(state); err != nil {
		c.log.Warn("cannot record the chores", "error", err)
	}
}

// withResult returns a copy of state in which the order's chore has ended. An empty problem means success.
func withResult(state member.Chores, order member.Order, problem string) member.Chores {
	// If this node's clock is slow, a time before order.Due would make the chore due again.
	endedAt := max(time.Now().Unix(), order.Due)

	last := state.Last(order.Verb)
	*last = member.Chore{Round: order.Round, At: endedAt, Problem: problem}
	state.Busy = ""

	return state
}
