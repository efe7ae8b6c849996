package etcd

import (
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
)

func (d desiredCluster) upkeepSettings() quorum.MaintenanceSettings {
	return quorum.MaintenanceSettings{
		DefragmentThreshold: d.Spec.Etcd.DefragmentationThreshold.Value(),
		DefragmentTimeout:   d.Spec.Etcd.EtcdDefragTimeout.Duration,
		KeepHistory:         keepsAllHistory(*d.Spec.Common.AutoCompactionRetention),
	}
}

// keepsAllHistory reports whether a retention is zero, as a number or as a duration. etcd then never compacts.
func keepsAllHistory(retention string) bool {
	if count, err := strconv.Atoi(retention); err == nil {
		return count == 0
	}

	period, err := time.ParseDuration(retention)

	return err == nil && period == 0
}

func (d desiredCluster) defragmentationSchedule() (schedule.Schedule, error) {
	return schedule.Parse(string(*d.Spec.Etcd.DefragmentationSchedule))
}

// defragmentationTimes returns the first scheduled time that a member has missed, in Unix seconds or 0 for none, and
// the time since its last defragmentation. One defragmentation makes up for all the times that a member has missed.
func (d desiredCluster) defragmentationTimes(last member.Chore, now time.Time) (missed int64, since time.Duration) {
	defragmentations, err := d.defragmentationSchedule()
	if err != nil || last.At == 0 {
		return 0, 0
	}

	lastTime := time.Unix(last.At, 0)
	elapsed := max(now.Sub(lastTime), 0)

	due := defragmentations.Next(lastTime)
	if due.After(now) {
		return 0, elapsed
	}

	return due.Unix(), elapsed
}
