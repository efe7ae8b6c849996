package sidecar_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func benchmark(t *testing.T) objectstore.Server {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("this is a benchmark: run `make bench`")
	}

	return objectstore.Start(t, store.Local)
}

// withDefaults gives the settings of an Etcd that names only its store.
func withDefaults(c *member.BackupConfig) {
	spec := v1alpha1.EtcdSpec{}.WithDefaults()

	c.Quota = spec.Etcd.Quota.Value()
	c.DeltaPeriod = spec.Backup.DeltaSnapshotPeriod.Duration
	c.DeltaLimit = spec.Backup.DeltaSnapshotMemoryLimit.Value()
	c.FullTimeout = spec.Backup.EtcdSnapshotTimeout.Duration
	c.LeaderPeriod = spec.Backup.LeaderElection.ReelectionPeriod.Duration
	c.LeaderTimeout = spec.Backup.LeaderElection.EtcdConnectionTimeout.Duration
	c.Retention = member.Retention{Limit: 7, Daily: true, Deltas: 24 * time.Hour, Period: time.Minute}
}

// etcdCPU is the processor time that the member's etcd has used.
func (b *backedUp) etcdCPU() time.Duration {
	threads, err := filepath.Glob("/proc/" + b.Starts()[0] + "/task/*/schedstat")
	b.Expect(threads, err).NotTo(BeEmpty())

	var total time.Duration
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		b.Expect(err).NotTo(HaveOccurred())

		var used time.Duration
		b.Expect(fmt.Sscan(string(text), &used)).To(Equal(1))
		total += used
	}

	return total
}

// TestLargeDeleteCost deletes 102,400 keys at once, with and without a backup container, in turns.
func TestLargeDeleteCost(t *testing.T) {
	const (
		keys   = 102_400
		period = 2 * time.Second
		rounds = 3
	)

	server := benchmark(t)
	cost := map[bool]time.Duration{}
	var slowest time.Duration

	for round := range 2 * rounds {
		backedUp := round%2 == 1

		t.Run(fmt.Sprint("backed up: ", backedUp), func(t *testing.T) {
			server.Location.Prefix = fmt.Sprint("round-", round)
			b := start(t, "3.6", 1, server, withDefaults, func(c *member.BackupConfig) { c.DeltaPeriod = period })
			b.Await(current())
			b.fill("/registry/events/default", keys)
			b.restored()

			if !backedUp {
				b.StopBackup()
			}

			before := b.etcdCPU()
			b.deletePrefix("/registry/events/default")
			deleted := time.Now()
			b.put("after", 1, 0)

			if revision := b.revision(); backedUp {
				b.Eventually(func() int64 { return b.catalog().Latest() }).Should(Equal(revision))
				slowest = max(slowest, time.Since(deleted))
			}

			time.Sleep(time.Until(deleted.Add(3 * period)))
			cost[backedUp] += b.etcdCPU() - before
		})
	}

	ratio := cost[true].Seconds() / cost[false].Seconds()
	t.Logf("in the store after %.1f s at most; etcd used %.2f CPU-seconds, and %.2f without a backup: %.2f times",
		slowest.Seconds(), cost[true].Seconds()/rounds, cost[false].Seconds()/rounds, ratio)

	NewWithT(t).Expect(slowest).To(BeNumerically("<", 3*period))
	NewWithT(t).Expect(ratio).To(BeNumerically("<", 2))
}

// TestOutageCost times a client's writes while the backup catches up with 500,000 revisions of 1 KiB.
func TestOutageCost(t *testing.T) {
	b := start(t, "3.6", 1, benchmark(t), withDefaults)
	b.Await(current())
	b.StopBackup()
	b.putMany("missed/", 500_000, 1024)
	missed := b.revision()

	b.StartBackup()
	began := time.Now()
	client := b.Client(nil)

	var longest time.Duration
	for writes := 0; writes%100 != 0 || len(b.fulls()) < 2; writes++ {
		sent := time.Now()
		b.Expect(client.Put(t.Context(), &etcdserverpb.PutRequest{Key: []byte("probe")})).Error().NotTo(HaveOccurred())
		longest = max(longest, time.Since(sent))

		b.Expect(time.Since(began)).To(BeNumerically("<", 10*time.Minute))
		time.Sleep(5 * time.Millisecond)
	}

	t.Logf(
		"caught up with %d revisions in %.0f s; the slowest write took %.0f ms",
		missed, time.Since(began).Seconds(), 1000*longest.Seconds())
	b.Expect(longest).To(BeNumerically("<", time.Second))

	b.Await(current())
	b.StopBackup()
	b.expectNoHole()
}

// TestLargeDatabaseCost backs up and restores 4 GB, with the default settings.
func TestLargeDatabaseCost(t *testing.T) {
	const (
		valueSize = 1 << 20
		keys      = 4096
	)

	server := benchmark(t)
	cluster := agentpods.NewCluster(t, "3.6")
	config := cluster.BackUp(server.Location, server.CredentialsDir)
	withDefaults(config)
	cluster.Shared["quota-backend-bytes"] = config.Quota

	pod := cluster.Found(1)[0]
	b := &backedUp{WithT: agentpods.Patient(t), Pod: pod, t: t, pods: []*agentpods.Pod{pod}, bucket: server.Open(t)}
	b.SetDefaultEventuallyTimeout(30 * time.Minute)
	b.Await(current())
	b.StopBackup()

	value := bytes.Join(manifests(), nil)
	client := b.Client(nil)
	for key := range keys {
		put := &etcdserverpb.PutRequest{Key: fmt.Append(nil, "large/", key), Value: value[key : key+valueSize]}
		b.Expect(client.Put(t.Context(), put)).Error().NotTo(HaveOccurred())
	}

	// As a database that has been there for long, and gets its first backup.
	b.Expect(os.RemoveAll(b.onDisk().Dir)).To(Succeed())
	began := time.Now()
	b.StartBackup()
	b.Eventually(b.Report).Should(current())
	backingUp := time.Since(began)

	began = time.Now()
	b.Ask(member.BackupRequest{Fetch: member.Fetch{ID: "all"}})
	b.Eventually(b.Report).Should(HaveField("Backup.Fetch.Revision", b.revision()))
	b.restoreLatest("all", 1_000_000_000)
	restoring := time.Since(began)

	everything := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, CountOnly: true}
	b.Expect(b.Client(nil).Range(t.Context(), everything)).To(HaveField("Count", int64(keys)))
	b.put("writable", 1, 0)

	t.Logf(
		"%d MiB: backed up in %.0f s, and restored until etcd serves in %.0f s",
		keys, backingUp.Seconds(), restoring.Seconds())
}
