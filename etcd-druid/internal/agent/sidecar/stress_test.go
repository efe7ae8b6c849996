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
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func skipUnlessBenchmarking(t *testing.T) {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("this is a benchmark: run `make bench`")
	}
}

// withDefaults applies the settings of an Etcd that names only its store.
func withDefaults(config *member.BackupConfig) {
	spec := v1alpha1.EtcdSpec{}.WithDefaults()

	config.Quota = spec.Etcd.Quota.Value()
	config.DeltaPeriod = spec.Backup.DeltaSnapshotPeriod.Duration
	config.DeltaLimit = spec.Backup.DeltaSnapshotMemoryLimit.Value()
	config.FullTimeout = spec.Backup.EtcdSnapshotTimeout.Duration
	config.LeaderPeriod = spec.Backup.LeaderElection.ReelectionPeriod.Duration
	config.LeaderTimeout = spec.Backup.LeaderElection.EtcdConnectionTimeout.Duration
	config.Retention = member.Retention{Limit: 7, Daily: true, Deltas: 24 * time.Hour, Period: time.Minute}
}

// etcdCPU returns the processor time that the member's etcd has used.
func (c *backedUpCluster) etcdCPU() time.Duration {
	pid := c.Starts()[0]
	threads, err := filepath.Glob("/proc/" + pid + "/task/*/schedstat")
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(threads).NotTo(BeEmpty())

	var total time.Duration
	for _, thread := range threads {
		text, err := os.ReadFile(thread)
		c.Expect(err).NotTo(HaveOccurred())

		// The first number is the time on the processor, in nanoseconds.
		var used time.Duration
		c.Expect(fmt.Sscan(string(text), &used)).To(Equal(1))
		total += used
	}

	return total
}

// TestLargeDeleteCost deletes 102,400 keys at once. It alternates between runs with and without a backup container.
func TestLargeDeleteCost(t *testing.T) {
	const (
		folder      = "/registry/events/default"
		keys        = 102_400
		deltaPeriod = 2 * time.Second
		rounds      = 3
	)

	skipUnlessBenchmarking(t)
	server := objectstore.Start(t, store.Local)

	var cpuWithBackup, cpuWithoutBackup, slowestUpload time.Duration

	for round := range 2 * rounds {
		withBackup := round%2 == 1

		t.Run(fmt.Sprint("backed up: ", withBackup), func(t *testing.T) {
			server.Location.Prefix = fmt.Sprint("round-", round)
			cluster := startMember(t, server, withDefaults, func(config *member.BackupConfig) {
				config.DeltaPeriod = deltaPeriod
			})
			cluster.Await(backupIsCurrent())
			cluster.fillFolder(folder, keys)
			cluster.awaitBackup()

			if !withBackup {
				cluster.StopBackup()
			}

			cpuBefore := cluster.etcdCPU()
			cluster.deleteFolder(folder)
			deletedAt := time.Now()
			cluster.putKey("after", 1)
			revision := cluster.etcdRevision()

			if withBackup {
				cluster.Eventually(cluster.storeRevision).Should(Equal(revision))
				slowestUpload = max(slowestUpload, time.Since(deletedAt))
			}

			// Both kinds of run are measured over the same length of time.
			time.Sleep(time.Until(deletedAt.Add(3 * deltaPeriod)))
			cpu := cluster.etcdCPU() - cpuBefore

			if withBackup {
				cpuWithBackup += cpu
			} else {
				cpuWithoutBackup += cpu
			}
		})
	}

	ratio := cpuWithBackup.Seconds() / cpuWithoutBackup.Seconds()
	t.Logf("in the store after %.1f s at most; etcd used %.2f CPU-seconds, and %.2f without a backup: %.2f times",
		slowestUpload.Seconds(), cpuWithBackup.Seconds()/rounds, cpuWithoutBackup.Seconds()/rounds, ratio)

	g := NewWithT(t)
	g.Expect(slowestUpload).To(BeNumerically("<", 3*deltaPeriod))
	g.Expect(ratio).To(BeNumerically("<", 2))
}

// TestOutageCost times a client's writes while the backup catches up with 500,000 revisions of 1 KiB.
func TestOutageCost(t *testing.T) {
	// Listing the store after every write would slow the client down.
	const writesBetweenListings = 100

	skipUnlessBenchmarking(t)
	cluster := startMember(t, objectstore.Start(t, store.Local), withDefaults)
	cluster.Await(backupIsCurrent())

	cluster.StopBackup()
	cluster.putManyRevisions("missed/", 500_000, 1024)
	missed := cluster.etcdRevision()

	cluster.StartBackup()
	began := time.Now()
	client := cluster.Client(nil)
	probe := &etcdserverpb.PutRequest{Key: []byte("probe")}

	// The second full snapshot ends the catch-up.
	var slowestWrite time.Duration
	for len(cluster.fulls()) < 2 {
		for range writesBetweenListings {
			sent := time.Now()
			cluster.Expect(client.Put(t.Context(), probe)).Error().NotTo(HaveOccurred())
			slowestWrite = max(slowestWrite, time.Since(sent))

			cluster.Expect(time.Since(began)).To(BeNumerically("<", 10*time.Minute))
			time.Sleep(5 * time.Millisecond)
		}
	}

	t.Logf("caught up with %d revisions in %.0f s; the slowest write took %.0f ms",
		missed, time.Since(began).Seconds(), 1000*slowestWrite.Seconds())
	cluster.Expect(slowestWrite).To(BeNumerically("<", time.Second))

	cluster.Await(backupIsCurrent())
	cluster.StopBackup()
	cluster.expectNoHole()
}

// TestLargeDatabaseCost backs up and restores 4 GB, with the default settings.
func TestLargeDatabaseCost(t *testing.T) {
	const (
		valueSize = 1 << 20
		keys      = 4096
	)

	skipUnlessBenchmarking(t)
	server := objectstore.Start(t, store.Local)
	configured := configureCluster(t, defaultVersion, server, withDefaults)
	configured.Shared["quota-backend-bytes"] = configured.Config.Backup.Quota

	cluster := newBackedUpCluster(t, server, configured.Found(1)...)
	cluster.SetDefaultEventuallyTimeout(30 * time.Minute)
	cluster.Await(backupIsCurrent())
	cluster.StopBackup()

	// Each value is a different part of the same text.
	text := bytes.Join(manifestLikeValues(), nil)
	client := cluster.Client(nil)
	for key := range keys {
		put := &etcdserverpb.PutRequest{Key: fmt.Append(nil, "large/", key), Value: text[key : key+valueSize]}
		cluster.Expect(client.Put(t.Context(), put)).Error().NotTo(HaveOccurred())
	}

	// With an empty store, this is an existing database that gets its first backup.
	cluster.Expect(os.RemoveAll(cluster.storeOnDisk().Dir)).To(Succeed())
	backupBegan := time.Now()
	cluster.StartBackup()
	cluster.Eventually(cluster.Report).Should(backupIsCurrent())
	backupTime := time.Since(backupBegan)

	restoreBegan := time.Now()
	cluster.SetBackupRequest(member.BackupRequest{Fetch: member.Fetch{ID: "all"}})
	cluster.Eventually(cluster.Report).Should(HaveField("Backup.Fetch.Revision", cluster.etcdRevision()))
	cluster.restoreLatest("all", 1_000_000_000)
	restoreTime := time.Since(restoreBegan)

	countAll := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, CountOnly: true}
	cluster.Expect(cluster.Client(nil).Range(t.Context(), countAll)).To(HaveField("Count", int64(keys)))
	cluster.putKey("writable", 1)

	t.Logf("%d MiB: backed up in %.0f s, and restored until etcd serves in %.0f s",
		keys, backupTime.Seconds(), restoreTime.Seconds())
}
