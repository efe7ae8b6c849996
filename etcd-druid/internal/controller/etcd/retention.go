package etcd

import (
	"cmp"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
)

const day = 24 * time.Hour

// retentionOf takes the backup section as it was written, since a setting that is given is honoured.
func retentionOf(given v1alpha1.BackupSpec) member.Retention {
	spec := v1alpha1.EtcdSpec{Backup: given}.WithDefaults().Backup

	retention := member.Retention{
		Exponential: *spec.GarbageCollectionPolicy == v1alpha1.GarbageCollectionExponential,
		Limit:       int(*spec.MaxBackupsLimitBasedGC),
		Daily:       given.GarbageCollectionPolicy == nil && given.MaxBackupsLimitBasedGC == nil,
		Deltas:      spec.DeltaSnapshotRetentionPeriod.Duration,
		Period:      cmp.Or(spec.GarbageCollectionPeriod.Duration, time.Minute),
	}

	if given.DeltaSnapshotRetentionPeriod != nil {
		return retention
	}

	gap := longestGap(string(*spec.FullSnapshotSchedule))
	switch {
	case retention.Daily && gap > day:
		// The full snapshots alone would not give a state for each day.
		retention.Deltas = 7 * day
	case !retention.Daily && !retention.Exponential:
		// The window needs no more scheduled snapshots than the limit allows, and extra ones do not shorten it.
		covered := min(retention.Limit-1, int(day/time.Second))
		retention.Deltas = min(day, time.Duration(covered)*min(gap, day))
	}

	return retention
}

// longestGap is the most time between two full snapshots, among the next few after a fixed date.
func longestGap(line string) time.Duration {
	const samples = 32

	plan, err := schedule.Parse(line)
	if err != nil {
		return day
	}

	var longest time.Duration
	last := plan.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC))
	for range samples {
		next := plan.Next(last)
		longest = max(longest, next.Sub(last))
		last = next
	}

	return longest
}

// configuredRetention is what a pod's configuration says. That of version 0.1.0 must stay as it is, or its pods
// would restart; their backup containers are told the present one in a request.
func (d design) configuredRetention() member.Retention {
	retention := retentionOf(d.GivenBackup)
	if d.Defaults.Edition > 0 {
		return retention
	}

	retention.Daily = false
	if d.GivenBackup.DeltaSnapshotRetentionPeriod == nil {
		retention.Deltas = 0
	}

	return retention
}
