package etcd

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestRetentionKeepsADayUnlessTheManifestSaysOtherwise(t *testing.T) {
	retentionByBackup := map[string]member.Retention{
		"{}":                                     {Daily: true, Limit: 7, Deltas: day},
		"{fullSnapshotSchedule: '@weekly'}":      {Daily: true, Limit: 7, Deltas: week},
		"{deltaSnapshotRetentionPeriod: 168h}":   {Daily: true, Limit: 7, Deltas: week},
		"{deltaSnapshotRetentionPeriod: 0s}":     {Daily: true, Limit: 7},
		"{garbageCollectionPolicy: Exponential}": {Exponential: true, Limit: 7, Deltas: day},
		"{maxBackupsLimitBasedGC: 3}":            {Limit: 3, Deltas: 2 * time.Hour},
	}

	for backup, expected := range retentionByBackup {
		expected.Period = time.Minute
		spec := etcdWith("{backup: " + backup + "}").Spec

		NewWithT(t).Expect(retentionOf(spec.Backup)).To(Equal(expected), backup)
	}
}
