package sidecar

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestEventsSeenLateGetTheTimeWhenTheyWereKnownToExist(t *testing.T) {
	g := NewWithT(t)

	start := testNow
	receivedAt := start.Add(time.Minute)

	var clock revisionClock
	clock.record(10, start)
	clock.record(10, start.Add(time.Second))
	clock.record(20, start.Add(2*time.Second))

	wantByRevision := map[int64]time.Time{
		5:  start,
		10: start,
		11: start.Add(2 * time.Second),
		20: start.Add(2 * time.Second),
		21: receivedAt,
	}

	for revision, want := range wantByRevision {
		_, notAfter := clock.between(revision, receivedAt)
		g.Expect(notAfter).To(Equal(want), "revision %d", revision)
	}

	notBefore, _ := clock.between(11, receivedAt)
	g.Expect(notBefore).To(Equal(start.Add(time.Second)))
}
