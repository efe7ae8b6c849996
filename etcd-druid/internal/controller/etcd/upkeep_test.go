package etcd

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestMissedDefragmentationsAreMadeUpForOnce(t *testing.T) {
	g := NewWithT(t)
	etcd := etcdWith("{etcd: {defragmentationSchedule: '0 3 * * *'}}")
	desired := newDesiredCluster(etcd, acceptedSpec{Spec: etcd.Spec})

	last := time.Date(2030, time.January, 1, 3, 0, 0, 0, time.UTC)
	nextDay := last.Add(day).Unix()

	cases := []struct {
		elapsed time.Duration
		missed  int64
	}{
		{elapsed: 23 * time.Hour, missed: 0},
		{elapsed: 24 * time.Hour, missed: nextDay},
		{elapsed: 100 * time.Hour, missed: nextDay},
	}

	for _, c := range cases {
		missed, since := desired.defragmentationTimes(member.Chore{At: last.Unix()}, last.Add(c.elapsed))

		g.Expect(missed).To(Equal(c.missed))
		g.Expect(since).To(Equal(c.elapsed))
	}
}
