package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// visitor calls the cluster that the member is moving into, for as long as an order names one. The
// operator never does: it would lend its own reach to an address of a user's choosing.
type visitor struct {
	settings localetcd.Settings
	// order and stop belong to the loop.
	order member.Order
	stop  context.CancelFunc

	mu   sync.Mutex
	host *member.Host
}

func (v *visitor) report() *member.Host {
	v.mu.Lock()
	defer v.mu.Unlock()

	return v.host
}

func (v *visitor) follow(ctx context.Context, order member.Order, self member.ID) {
	if order == v.order {
		return
	}

	if v.stop != nil {
		v.stop()
	}

	if order.Endpoints != v.order.Endpoints {
		v.publish(ctx, nil)
	}

	v.order = order
	if order.Endpoints != "" {
		ctx, v.stop = context.WithCancel(ctx)
		go v.visit(ctx, order, self)
	}
}

func (v *visitor) visit(ctx context.Context, order member.Order, self member.ID) {
	const period = 500 * time.Millisecond
	for ctx.Err() == nil {
		host := v.settings.Visit(ctx, order, self)
		host.Problem = shorten(host.Problem)
		v.publish(ctx, &host)

		select {
		case <-ctx.Done():
		case <-time.After(period):
		}
	}
}

// publish drops what was found under an order that has since been withdrawn.
func (v *visitor) publish(ctx context.Context, host *member.Host) {
	v.mu.Lock()
	defer v.mu.Unlock()

	if ctx.Err() == nil {
		v.host = host
	}
}
