package share

import (
	"context"
	"sync"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// sight is what Ceph has of a share.
type sight struct {
	ceph.Inspection
	problem string

	// connections leave out those of the current keys, which come and go all the time.
	connections []ceph.Connection
	// outsiders are the hosts outside the consumer's networks that use the current keys.
	outsiders []string
	// listingProblem means that there may be further connections.
	listingProblem string
}

func newInspector(cluster ceph.Cluster) *poll.Poller[wish, sight] {
	return poll.New(pollDeadline, func(ctx context.Context, w wish) sight { return inspect(ctx, cluster, w) })
}

// inspect asks its two questions side by side, so that one that hangs does not use up the other's time.
func inspect(ctx context.Context, cluster ceph.Cluster, w wish) sight {
	var connections []ceph.Connection
	var listingErr error
	var listing sync.WaitGroup
	listing.Go(func() { connections, listingErr = cluster.Connections(ctx, w.place, !w.granted) })

	found, err := cluster.Inspect(ctx, w.place)
	listing.Wait()

	seen := sight{Inspection: found, connections: w.notCurrent(connections), outsiders: w.outsiders(connections)}
	if err != nil {
		seen.Inspection = ceph.Inspection{Users: found.Users}
		seen.problem = err.Error()
	}

	if listingErr != nil {
		seen.listingProblem = listingErr.Error()
	}

	return seen
}

func (s sight) outcome() outcome.Outcome {
	if s.problem != "" {
		return outcome.Waiting("CephFailed", "%s", s.problem)
	}

	return outcome.Done()
}

// isKeyless is false if Ceph has not listed its users.
func (s sight) isKeyless() bool { return s.Users != nil && len(s.Users) == 0 }
