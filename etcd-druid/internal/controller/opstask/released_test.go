package opstask

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
)

// samples holds what release 0.1.0 stored.
const samples = "../../../testdata/v1/"

func TestAReleasedTaskKeepsItsHistory(t *testing.T) {
	g := NewWithT(t)
	finished := golden.Sample[v1alpha1.EtcdOpsTask](t, samples+"restore-task.yaml")
	running := golden.Sample[v1alpha1.EtcdOpsTask](t, samples+"running-task.yaml")

	result := readHistory(finished).Result
	g.Expect(result.Verdict).To(Equal(quorum.Succeeded))
	g.Expect(result.Revision).To(BeEquivalentTo(2))

	g.Expect(readHistory(running).TaskUID).To(Equal(running.UID))
	g.Expect(readHistory(running).Result).To(BeNil())

	for _, task := range []*v1alpha1.EtcdOpsTask{finished, running} {
		writtenAgain := historyRecord.Entry(task, readHistory(task))

		g.Expect(writtenAgain[historyRecord.Key]).To(Equal(task.Annotations["etcd.quartet.dev/progress"]))
	}
}
