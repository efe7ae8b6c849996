package sidecar_test

import (
	"fmt"
	"math/rand/v2"
	"os"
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

// TestBackupCost loads two clusters, one of them backed up, as fast as they will go. They take short turns,
// so that a machine whose speed drifts slows both alike. Clients, members and backup share its processors.
func TestBackupCost(t *testing.T) {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("this is a benchmark: run `make bench`")
	}

	const (
		turns         = 40
		writesPerTurn = 6000
	)

	plain := newLoad(t)
	backed := newLoad(t)

	for _, pod := range plain.pods {
		pod.StopBackup()
	}

	for turn := range turns {
		order := []*load{plain, backed}
		order[turn%2].write(writesPerTurn)
		order[1-turn%2].write(writesPerTurn)
	}

	began := time.Now()
	backed.leader.StopBackup()
	backed.spent += time.Since(began)
	backed.expectNoHole()

	cost := 100 * (1 - plain.spent.Seconds()/backed.spent.Seconds())
	t.Logf("%.0f writes a second without backups, and %.0f with them: they cost %.1f%%",
		turns*writesPerTurn/plain.spent.Seconds(), turns*writesPerTurn/backed.spent.Seconds(), cost)
	NewWithT(t).Expect(cost).To(BeNumerically("<", 10))
}

// load is three members with the default periods, and the time that their writes have taken.
type load struct {
	*backedUp
	leader *agentpods.Pod
	client agentpods.Client
	values [][]byte
	sent   atomic.Int64
	spent  time.Duration
}

func newLoad(t *testing.T) *load {
	l := &load{
		values: manifests(),
		backedUp: start(t, "3.6", 3, objectstore.Start(t, store.Local), func(c *member.BackupConfig) {
			c.DeltaPeriod = 20 * time.Second
			c.LeaderPeriod = 5 * time.Second
			c.Retention.Period = time.Minute
		}),
	}

	l.Eventually(l.fulls).ShouldNot(BeEmpty())

	for _, pod := range l.pods {
		if pod.Await(HaveField("Serving()", true)).Leader {
			l.leader = pod
			l.client = pod.Client(nil)
		}
	}

	return l
}

func (l *load) write(count int64) {
	const writers = 64
	var group sync.WaitGroup
	began := time.Now()

	last := l.sent.Load() + count
	for range writers {
		group.Go(func() {
			for n := l.sent.Add(1); n <= last; n = l.sent.Add(1) {
				if _, err := l.client.Put(l.t.Context(), &etcdserverpb.PutRequest{
					Key:   fmt.Append(nil, "/registry/pods/", n%10_000),
					Value: l.values[int(n)%len(l.values)],
				}); err != nil {
					l.t.Error(err)
					return
				}
			}
		})
	}

	group.Wait()
	l.spent += time.Since(began)

	// The watch's last burst must not slow the other cluster's turn.
	time.Sleep(300 * time.Millisecond)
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
