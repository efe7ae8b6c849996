package etcd

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// retentionOf returns the rules for deleting old backups. Pass the backup section without its defaults, because the
// rules depend on which settings the user gave.
func retentionOf(written v1alpha1.BackupSpec) member.Retention {
	spec := v1alpha1.EtcdSpec{Backup: written}.WithDefaults().Backup

	retention := member.Retention{
		Exponential: *spec.GarbageCollectionPolicy == v1alpha1.GarbageCollectionExponential,
		Limit:       int(*spec.MaxBackupsLimitBasedGC),
		Daily:       written.GarbageCollectionPolicy == nil && written.MaxBackupsLimitBasedGC == nil,
		Deltas:      spec.DeltaSnapshotRetentionPeriod.Duration,
		Period:      durationOr(spec.GarbageCollectionPeriod, time.Minute),
	}

	if written.DeltaSnapshotRetentionPeriod != nil {
		return retention
	}

	gap := longestSnapshotGap(string(*spec.FullSnapshotSchedule))
	isLimitBased := !retention.Daily && !retention.Exponential

	switch {
	case retention.Daily && gap > day:
		// The full snapshots alone would not give a state for each day of the last week.
		retention.Deltas = week
	case isLimitBased:
		retention.Deltas = timeCoveredBy(retention.Limit, gap)
	}

	return retention
}

// timeCoveredBy returns how far back the given number of scheduled snapshots reaches, up to a day. Keeping deltas for
// longer would need more full snapshots than the limit allows. Snapshots outside the schedule do not shorten that time.
func timeCoveredBy(snapshots int, gap time.Duration) time.Duration {
	// No gap is shorter than a second, so this cap changes no result. It keeps the product from overflowing.
	const secondsInDay = int(day / time.Second)

	gaps := min(snapshots-1, secondsInDay)
	covered := time.Duration(gaps) * min(gap, day)

	return min(covered, day)
}

// longestSnapshotGap returns the longest time between two full snapshots. It samples the schedule from a fixed
// date, so that the pod's configuration does not depend on the clock.
func longestSnapshotGap(cronLine string) time.Duration {
	const samples = 32

	snapshots, err := schedule.Parse(cronLine)
	if err != nil {
		return day
	}

	var longest time.Duration

	last := snapshots.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC))

	for range samples {
		next := snapshots.Next(last)
		longest = max(longest, next.Sub(last))
		last = next
	}

	return longest
}

// configuredRetention returns the retention for a pod's configuration file.
//
// The file of a legacy cluster must stay as it is, or its pods would restart. Their backup containers get the
// current retention in a request instead.
func (d desiredCluster) configuredRetention() member.Retention {
	retention := retentionOf(d.BackupAsWritten)
	if !d.Defaults.isLegacy() {
		return retention
	}

	retention.Daily = false

	if d.BackupAsWritten.DeltaSnapshotRetentionPeriod == nil {
		retention.Deltas = 0
	}

	return retention
}
