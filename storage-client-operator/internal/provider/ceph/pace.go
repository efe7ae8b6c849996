package ceph

import (
	"context"
	"sync"
	"time"
)

// Throttle leaves Ceph a rest between two measurements of one Place. A poller asks again at once after
// each change, and the usage of a busy share changes all the time.
func Throttle(cluster Cluster, rest time.Duration) Cluster {
	return &paced{Cluster: cluster, rest: rest}
}

type paced struct {
	Cluster
	rest time.Duration
	// resting has the time at which each Place's rest ends.
	resting sync.Map
}

func (p *paced) Measure(ctx context.Context, place Location) (Usage, error) {
	if end, isResting := p.resting.Load(place); isResting {
		select {
		case <-time.After(time.Until(end.(time.Time))):
		case <-ctx.Done():
			return Usage{}, ctx.Err()
		}
	}

	usage, err := p.Cluster.Measure(ctx, place)

	end := time.Now().Add(p.rest)
	p.resting.Store(place, end)
	time.AfterFunc(p.rest, func() { p.resting.CompareAndDelete(place, end) })

	return usage, err
}
