package ceph_test

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/cephmodel"
)

func TestOnlyARepeatedMeasurementWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		cluster := ceph.Throttle(cephmodel.New().Cluster(writeDirectly), time.Minute)

		timeToMeasure := func(name string) time.Duration {
			start := time.Now()
			g.Expect(cluster.Measure(t.Context(), ceph.Location{Name: name})).To(BeZero())

			return time.Since(start)
		}

		g.Expect(timeToMeasure("one")).To(BeZero())
		g.Expect(timeToMeasure("two")).To(BeZero())
		g.Expect(timeToMeasure("one")).To(Equal(time.Minute))
	})
}
