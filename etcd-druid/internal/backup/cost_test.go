package backup_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/agenttest"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store/storetest"
)

// TestBackupCost loads new clusters in turn with and without backups, as fast as they will go. The
// clients, the members and the backup all share the machine. The time includes the last delta's upload.
func TestBackupCost(t *testing.T) {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("this is a benchmark: run `make bench`")
	}
	const pairs = 5
	var costs []float64
	for pair := range pairs {
		rates := map[bool]float64{}
		for _, withBackup := range []bool{pair%2 == 0, pair%2 != 0} {
			t.Run(fmt.Sprint("backup=", withBackup), func(t *testing.T) { rates[withBackup] = writeRate(t, withBackup) })
		}
		costs = append(costs, 100*(1-rates[true]/rates[false]))
		t.Logf("%.0f writes a second without backups, and %.0f with them", rates[false], rates[true])
	}
	slices.Sort(costs)
	t.Logf("backups cost %.1f%% of the write throughput: the median of %.1f", costs[pairs/2], costs)
	NewWithT(t).Expect(costs[pairs/2]).To(BeNumerically("<", 10))
}

func writeRate(t *testing.T, withBackup bool) float64 {
	const writers, writes = 64, 100_000
	server := storetest.Start(t, store.Local)
	b := start(t, "3.6", 3, server, func(c *member.BackupConfig) { c.DeltaPeriod, c.LeaderPeriod = 20*time.Second, 5*time.Second })
	b.Eventually(b.fulls).ShouldNot(BeEmpty())
	var leader *agenttest.Pod
	for _, pod := range b.pods {
		if !withBackup {
			pod.StopBackup()
		}
		if pod.Await(HaveField("Serving()", true)).Leader {
			leader = pod
		}
	}
	client, values := leader.Client(nil), manifests()
	var group sync.WaitGroup
	var sent atomic.Int64
	began := time.Now()
	for range writers {
		group.Go(func() {
			for n := sent.Add(1); n <= writes; n = sent.Add(1) {
				if _, err := client.Put(t.Context(), &etcdserverpb.PutRequest{Key: fmt.Append(nil, "/registry/pods/", n%10_000), Value: values[int(n)%len(values)]}); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	leader.StopBackup()
	rate := writes / time.Since(began).Seconds()
	if withBackup {
		b.expectNoHole()
	}
	return rate
}

// manifests are values of 1 KiB that compress about as well as Kubernetes objects do.
func manifests() (values [][]byte) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"metadata", "labels", "containers", "image", "resources", "status", "conditions", "Ready", "volumes", "namespace"}
	for range 4096 {
		var value []byte
		for len(value) < 1024 {
			value = fmt.Appendf(value, `"%s":{"%s":"%x"},`, words[random.IntN(len(words))], words[random.IntN(len(words))], random.Uint32()>>16)
		}
		values = append(values, value[:1024])
	}
	return values
}
