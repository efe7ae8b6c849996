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

func TestBackupsOutlastTroubleWithEveryStore(t *testing.T) {
	t.Parallel()

	objectstore.EachRemote(t, func(t *testing.T, server objectstore.Server) {
		b := start(t, "3.6", 1, server)
		b.Await(current())

		for _, trouble := range []func(){server.Proxy.Refuse, func() { server.Proxy.CutUploads(50) }, func() { server.SetSecret(t, server.WrongSecret) }} {
			trouble()
			b.Put(5)
			b.Await(inState(member.BackupFailing, ""), HaveField("Serving()", true))
			server.Proxy.Heal()
			server.SetSecret(t, server.Secret)
			b.Await(current())
		}

		b.expectRestorable()
		b.expectNoHole()
		b.Expect(b.Starts()).To(HaveLen(1), "etcd was never restarted")

		if server.Location.Provider == store.S3 {
			b.outlastALongOutage(server)
			keepsWhatIsLocked(t, server.Locked(t))
		}
	})
}

// outlastALongOutage has etcd take more than the container may hold, and then forget it.
func (b *backedUp) outlastALongOutage(server objectstore.Server) {
	server.Proxy.Hang()

	for range 200 {
		b.put("large", 1<<20, 0)
	}

	b.Expect(peakMemory(b.BackupPID())).To(BeNumerically("<", 100<<20))

	// A backup that is merely behind still has the changes, so the upload must have given up.
	server.Proxy.Refuse()
	b.Await(inState(member.BackupFailing, "the connection was cut off"))

	b.Expect(b.Client(nil).Compact(b.t.Context(), &etcdserverpb.CompactionRequest{Revision: b.revision(), Physical: true})).Error().NotTo(HaveOccurred())
	server.Proxy.Heal()
	b.Await(current())
	b.Put(1)
	b.restored()
	b.Expect(b.fulls()).To(HaveLen(2))
}

func keepsWhatIsLocked(t *testing.T, server objectstore.Server) {
	b := start(t, "3.6", 1, server, func(c *member.BackupConfig) { c.Retention = member.Retention{Limit: 1, Period: 200 * time.Millisecond} })
	b.Await(current())
	b.Put(1)
	b.takeFull()
	b.Consistently(b.Report, time.Second).ShouldNot(inState(member.BackupFailing, ""))
	b.Expect(b.fulls()).To(HaveLen(2))
	b.expectRestorable()
}

func peakMemory(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}

	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]))

	return kilobytes << 10, err
}
