package ceph_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// threadsAtExit prints how many threads are left when a script ends. Exit handlers run in reverse order, so this one
// runs last. It waits a little, because the kernel lists a thread for a moment after it has ended.
const threadsAtExit = `
import atexit, os, sys, time

@atexit.register
def count_threads():
    deadline = time.monotonic() + 10
    while len(os.listdir("/proc/self/task")) > 1 and time.monotonic() < deadline:
        time.sleep(0.01)
    print(len(os.listdir("/proc/self/task")))

from connection import connect, mount
files = mount(connect(), sys.argv[1])
`

// If one of Ceph's threads outlives a script, it uses libraries while they are unloaded. That crashes about one run
// in a hundred.
func scriptsCloseTheirConnections(t *testing.T, cluster localceph.Cluster) {
	g := NewWithT(t)

	var threads int
	g.Expect(cluster.RunScript(t.Context(), &threads, threadsAtExit, localceph.FileSystem)).To(Succeed())

	g.Expect(threads).To(Equal(1))
}
