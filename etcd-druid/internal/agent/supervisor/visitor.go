package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const visitPeriod = 500 * time.Millisecond

// visitor calls the external cluster that this member is joining, for as long as the order names its endpoints.
//
// The agent makes these calls, and the operator never does. A user chooses the endpoints, and must not be able to
// make the operator connect to an arbitrary address.
type visitor struct {
	settings localetcd.Settings

	// Only the loop's goroutine may use order and cancel.
	order  member.Order
	cancel context.CancelFunc

	// mu guards host, which the visiting goroutine writes and the handlers read.
	mu   sync.Mutex
	host *member.Host
}

// report returns the result of the last visit, or nil.
func (v *visitor) report() *member.Host {
	v.mu.Lock()
	defer v.mu.Unlock()

	return v.host
}

// follow replaces the visiting goroutine whenever the order changes.
func (v *visitor) follow(ctx context.Context, order member.Order, self member.ID) {
	if order == v.order {
		return
	}

	// The old goroutine is cancelled before the result is cleared, so that it cannot publish again afterwards.
	if v.cancel != nil {
		v.cancel()
	}

	if order.Endpoints != v.order.Endpoints {
		v.publish(ctx, nil)
	}

	v.order = order

	if order.Endpoints != "" {
		visitCtx, cancel := context.WithCancel(ctx)
		v.cancel = cancel
		go v.visitRepeatedly(visitCtx, order, self)
	}
}

func (v *visitor) visitRepeatedly(ctx context.Context, order member.Order, self member.ID) {
	for ctx.Err() == nil {
		host := v.settings.Visit(ctx, order, self)
		host.Problem = shorten(host.Problem)
		v.publish(ctx, &host)

		select {
		case <-ctx.Done():
		case <-time.After(visitPeriod):
		}
	}
}

// publish stores a result, unless its order has been withdrawn. It checks ctx while it holds the lock, so a result
// for an old order cannot replace a newer one.
func (v *visitor) publish(ctx context.Context, host *member.Host) {
	v.mu.Lock()
	defer v.mu.Unlock()

	if ctx.Err() == nil {
		v.host = host
	}
}
