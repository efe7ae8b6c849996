package sidecar_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func TestBackupsSurviveOutagesOfEveryStore(t *testing.T) {
	t.Parallel()

	objectstore.EachRemote(t, func(t *testing.T, server objectstore.Server) {
		cluster := startMember(t, server)
		cluster.Await(backupIsCurrent())

		outages := []func(){
			server.Proxy.Refuse,
			func() { server.Proxy.CutUploads(50) },
			func() { server.SetSecret(t, server.WrongSecret) },
		}

		for _, beginOutage := range outages {
			beginOutage()
			cluster.PutKeys(5)
			cluster.Await(backupInState(member.BackupFailing, ""), HaveField("Serving()", true))

			server.Proxy.Heal()
			server.SetSecret(t, server.Secret)
			cluster.Await(backupIsCurrent())
		}

		cluster.expectRestorable()
		cluster.expectNoHole()
		cluster.Expect(cluster.Starts()).To(HaveLen(1), "etcd was never restarted")

		if server.Location.Provider == store.S3 {
			expectToSurviveALongOutage(cluster, server)
			expectLockedFilesToStay(t, server.Locked(t))
		}
	})
}

// expectToSurviveALongOutage writes more during an outage than the container may hold in memory, and then compacts it.
func expectToSurviveALongOutage(cluster *backedUpCluster, server objectstore.Server) {
	server.Proxy.Hang()

	for range 200 {
		cluster.putKey("large", 1<<20)
	}

	cluster.Expect(peakMemory(cluster.BackupPID())).To(BeNumerically("<", 100<<20))

	// A backup that is only behind still has the changes. The upload must fail before the compaction, to lose them.
	server.Proxy.Refuse()
	cluster.Await(backupInState(member.BackupFailing, "the connection was cut off"))

	compaction := &etcdserverpb.CompactionRequest{Revision: cluster.etcdRevision(), Physical: true}
	cluster.Expect(cluster.Client(nil).Compact(cluster.t.Context(), compaction)).Error().NotTo(HaveOccurred())

	server.Proxy.Heal()
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(1)
	cluster.awaitBackup()

	cluster.Expect(cluster.fulls()).To(HaveLen(2))
}

func expectLockedFilesToStay(t *testing.T, server objectstore.Server) {
	cluster := startMember(t, server, func(config *member.BackupConfig) {
		config.Retention = member.Retention{Limit: 1, Period: 200 * time.Millisecond}
	})
	cluster.Await(backupIsCurrent())

	cluster.PutKeys(1)
	cluster.takeFull()

	cluster.Consistently(cluster.Report, time.Second).ShouldNot(backupInState(member.BackupFailing, ""))
	cluster.Expect(cluster.fulls()).To(HaveLen(2))
	cluster.expectRestorable()
}

var peakResidentSize = regexp.MustCompile(`VmHWM:\s+(\d+)`)

// peakMemory returns the most memory that a process has ever used, in bytes.
func peakMemory(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}

	match := peakResidentSize.FindSubmatch(status)
	kibibytes, err := strconv.Atoi(string(match[1]))

	return kibibytes << 10, err
}
