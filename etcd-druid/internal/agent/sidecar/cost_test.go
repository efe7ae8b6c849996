package sidecar_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

const writesPerTurn = 6000

// TestBackupCost writes to two clusters as fast as they allow, and only one of them is backed up. They take short
// turns, so that a machine whose speed drifts slows both equally. Clients, members and backup share its processors.
func TestBackupCost(t *testing.T) {
	const (
		turns       = 40
		totalWrites = turns * writesPerTurn
	)

	skipUnlessBenchmarking(t)
	withoutBackup := newLoadedCluster(t)
	withBackup := newLoadedCluster(t)

	for _, pod := range withoutBackup.pods {
		pod.StopBackup()
	}

	for turn := range turns {
		// Each cluster goes first in half of the turns.
		if turn%2 == 0 {
			withoutBackup.takeTurn()
			withBackup.takeTurn()
		} else {
			withBackup.takeTurn()
			withoutBackup.takeTurn()
		}
	}

	// Uploading the last delta is part of the cost.
	began := time.Now()
	withBackup.leader.StopBackup()
	withBackup.elapsed += time.Since(began)
	withBackup.expectNoHole()

	rateWithout := totalWrites / withoutBackup.elapsed.Seconds()
	rateWith := totalWrites / withBackup.elapsed.Seconds()
	costPercent := 100 * (1 - rateWith/rateWithout)

	t.Logf("%.0f writes a second without backups, and %.0f with them: they cost %.1f%%",
		rateWithout, rateWith, costPercent)
	NewWithT(t).Expect(costPercent).To(BeNumerically("<", 10))
}

// loadedCluster is three members with the default periods, which a benchmark writes to.
type loadedCluster struct {
	*backedUpCluster
	leader *agentpods.Pod
	client agentpods.Client
	values [][]byte
	// lastWrite numbers the writes, and elapsed is the time that they have taken.
	lastWrite atomic.Int64
	elapsed   time.Duration
}

func newLoadedCluster(t *testing.T) *loadedCluster {
	values := manifestLikeValues()
	server := objectstore.Start(t, store.Local)
	cluster := startCluster(t, defaultVersion, 3, server, func(config *member.BackupConfig) {
		config.DeltaPeriod = 20 * time.Second
		config.LeaderPeriod = 5 * time.Second
		config.Retention.Period = time.Minute
	})
	cluster.Eventually(cluster.fulls).ShouldNot(BeEmpty())

	loaded := &loadedCluster{backedUpCluster: cluster, values: values}
	for _, pod := range cluster.pods {
		report := pod.Await(HaveField("Serving()", true))
		if report.Leader {
			loaded.leader = pod
			loaded.client = pod.Client(nil)
		}
	}

	return loaded
}

// takeTurn sends one turn's writes from many goroutines, and adds their time to elapsed.
func (c *loadedCluster) takeTurn() {
	const writers = 64

	began := time.Now()
	last := c.lastWrite.Load() + writesPerTurn

	var group sync.WaitGroup
	for range writers {
		group.Go(func() { c.writeUntil(last) })
	}

	group.Wait()
	c.elapsed += time.Since(began)

	// The watch's last batch must not slow the other cluster's turn.
	time.Sleep(300 * time.Millisecond)
}

func (c *loadedCluster) writeUntil(last int64) {
	const distinctKeys = 10_000

	for {
		number := c.lastWrite.Add(1)
		if number > last {
			return
		}

		put := &etcdserverpb.PutRequest{
			Key:   fmt.Append(nil, "/registry/pods/", number%distinctKeys),
			Value: c.values[int(number)%len(c.values)],
		}
		if _, err := c.client.Put(c.t.Context(), put); err != nil {
			c.t.Error(err)
			return
		}
	}
}

// manifestLikeValues returns values of 1 KiB that compress about as well as Kubernetes objects do.
func manifestLikeValues() [][]byte {
	const (
		count = 4096
		size  = 1024
	)

	random := rand.New(rand.NewPCG(1, 2))
	words := []string{
		"metadata", "labels", "containers", "image", "resources",
		"status", "conditions", "Ready", "volumes", "namespace",
	}

	var values [][]byte
	for range count {
		var value []byte
		for len(value) < size {
			outerKey := words[random.IntN(len(words))]
			innerKey := words[random.IntN(len(words))]
			number := random.Uint32() >> 16

			value = fmt.Appendf(value, `"%s":{"%s":"%x"},`, outerKey, innerKey, number)
		}

		values = append(values, value[:size])
	}

	return values
}
