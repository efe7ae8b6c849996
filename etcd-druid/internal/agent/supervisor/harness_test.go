package supervisor_test

import (
	"bytes"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// Paths within a pod's directory.
const (
	dataDir      = "volume/new.etcd"
	databaseFile = dataDir + "/member/snap/db"
	walDir       = dataDir + "/member/wal"
	firstSegment = walDir + "/0000000000000000-0000000000000000.wal"
)

var garbage = bytes.Repeat([]byte("garbage!"), 1<<13)

func TestMain(m *testing.M) {
	agentpods.Main(m)
}

// onEveryVersion runs a test in parallel on each supported version of etcd.
func onEveryVersion(t *testing.T, test func(*testing.T, *WithT, *agentpods.Cluster)) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, agentpods.Patient(t), agentpods.NewCluster(t, version))
		})
	}
}

// onOneVersion makes a test parallel, and returns a cluster that has no pods yet.
func onOneVersion(t *testing.T) (*WithT, *agentpods.Cluster) {
	t.Parallel()

	return agentpods.Patient(t), agentpods.NewCluster(t, "3.6")
}

// Matchers for a member.Report.

func isEmpty() OmegaMatcher      { return HaveField("Volume", member.VolumeEmpty) }
func hasData() OmegaMatcher      { return HaveField("Volume", member.VolumeData) }
func isDamaged() OmegaMatcher    { return HaveField("Volume", member.VolumeDamaged) }
func isUnknown() OmegaMatcher    { return HaveField("Volume", member.VolumeUnknown) }
func isStopped() OmegaMatcher    { return HaveField("Running", false) }
func isServing() OmegaMatcher    { return HaveField("Serving()", true) }
func hasNoProblem() OmegaMatcher { return HaveField("Problem", "") }

func hasProblem(text string) OmegaMatcher {
	return HaveField("Problem", ContainSubstring(text))
}

// sameMember matches an equal report, apart from what changes while a member serves: its database, its chores and
// the orders that it has seen.
func sameMember(before member.Report) OmegaMatcher {
	stableFields := func(report member.Report) member.Report {
		report.Database = nil
		report.Chores = member.Chores{}
		report.Seen = ""

		return report
	}

	return WithTransform(stableFields, Equal(stableFields(before)))
}

// overwrite changes part of one of the pod's files in place.
func overwrite(t *testing.T, pod *agentpods.Pod, name string, offset int, content []byte) {
	t.Helper()
	g := NewWithT(t)

	file, err := os.OpenFile(pod.Path(name), os.O_WRONLY, 0)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()

	g.Expect(file.WriteAt(content, int64(offset))).To(Equal(len(content)))
}

// offsetOfFirstValue returns where the log holds the first value that the test has written.
func offsetOfFirstValue(pod *agentpods.Pod) int {
	return bytes.Index(pod.Read(firstSegment), []byte(agentpods.Marker))
}

func withdrawOrder(pod *agentpods.Pod) {
	pod.Write("order/"+member.OrderFile, nil)
}
