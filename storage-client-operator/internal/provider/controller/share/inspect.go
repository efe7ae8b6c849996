package share

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const inspectionTimeout = 25 * time.Second

// observation is what Ceph has of a share. Errors are kept as text, because the poller compares its results.
type observation struct {
	ceph.Inspection
	// inspectionError is set if the inspection failed. Of the Inspection, only Users may then be known.
	inspectionError string

	// connections leaves out those of the current users. These open and close all the time, and each change of the
	// observation starts a pass.
	connections []ceph.Connection
	// hostsOutsideNetworks use the share's keys from outside the consumer's networks.
	hostsOutsideNetworks []string
	// listingError is set if the connections could not all be listed, so that there may be more.
	listingError string
}

func newInspector(cluster ceph.Cluster) *poll.Poller[desiredState, observation] {
	return poll.New(inspectionTimeout, func(ctx context.Context, desired desiredState) observation {
		return inspect(ctx, cluster, desired)
	})
}

// inspect reads the share and lists its connections at the same time, so that a call that hangs does not use up
// the time of the other.
func inspect(ctx context.Context, cluster ceph.Cluster, desired desiredState) observation {
	search := ceph.AtMonitors
	if !desired.granted {
		search = ceph.AtMonitorsAndVolumes
	}

	var (
		listing     sync.WaitGroup
		connections []ceph.Connection
		listingErr  error
	)

	listing.Go(func() {
		connections, listingErr = cluster.Connections(ctx, desired.location, search)
	})

	inspection, inspectionErr := cluster.Inspect(ctx, desired.location)
	listing.Wait()

	observed := observation{
		Inspection:           inspection,
		connections:          desired.withoutCurrentUsers(connections),
		hostsOutsideNetworks: desired.hostsOutsideNetworks(connections),
	}

	if inspectionErr != nil {
		// The users are kept, so that keys can be revoked even if the pool or the file system is gone.
		observed.Inspection = ceph.Inspection{Users: inspection.Users}
		observed.inspectionError = inspectionErr.Error()
	}

	if listingErr != nil {
		observed.listingError = listingErr.Error()
	}

	return observed
}

func (o observation) failed() bool {
	return o.inspectionError != ""
}

// outcome is done unless the inspection failed.
func (o observation) outcome() outcome.Outcome {
	if o.failed() {
		return outcome.Waiting(reasonCephFailed, "%s", o.inspectionError)
	}

	return outcome.Done()
}

// usersAreKnown reports whether Ceph has listed the share's users.
func (o observation) usersAreKnown() bool {
	return o.Users != nil
}

// hasNoUsers reports whether the share is known to have no users.
func (o observation) hasNoUsers() bool {
	return o.usersAreKnown() && len(o.Users) == 0
}
