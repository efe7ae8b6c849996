package ceph_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// Handlers run in reverse order, so this one looks last. The kernel lists a thread for a moment after it has ended.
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

// A thread of Ceph's that outlives the script uses libraries while they are unloaded, and crashes one run in a hundred.
func scriptsCloseTheirConnections(t *testing.T, cluster localceph.Real) {
	g := NewWithT(t)

	var threads int
	g.Expect(cluster.RunScript(t.Context(), &threads, threadsAtExit, localceph.FileSystem)).To(Succeed())

	g.Expect(threads).To(Equal(1))
}
