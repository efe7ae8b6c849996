package share

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/poll"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const (
	measurementTimeout = 5 * time.Minute

	mebibyte = 1 << 20
)

// measurementTarget is what the meter measures.
type measurementTarget struct {
	location ceph.Location
	// granted is part of the target so that a share is measured again as soon as it gains or loses its keys. The
	// figures before a purge then include the last writes.
	granted bool
}

// measurement is a share's usage, or the reason why that is unknown.
type measurement struct {
	ceph.Usage
	errorText string
}

type usageSample = poll.Sample[measurementTarget, measurement]

// newMeter returns the poller that measures shares. It is separate from the inspector, so that a slow measurement
// delays no change.
func newMeter(cluster ceph.Cluster) *poll.Poller[measurementTarget, measurement] {
	return poll.New(measurementTimeout, func(ctx context.Context, target measurementTarget) measurement {
		usage, err := cluster.Measure(ctx, target.location)
		if err != nil {
			return measurement{errorText: err.Error()}
		}

		usage.Used = roundUpToMebibytes(usage.Used)

		return measurement{Usage: usage}
	})
}

func roundUpToMebibytes(size int64) int64 {
	return (size + mebibyte - 1) / mebibyte * mebibyte
}
