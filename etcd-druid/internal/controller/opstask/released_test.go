package opstask

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/golden"
)

func TestAReleasedTaskKeepsItsHistory(t *testing.T) {
	g := NewWithT(t)

	finished := golden.Sample[task](t, "../../../testdata/v1/restore-task.yaml")
	g.Expect(readRecord(finished).Result).To(And(HaveField("Verdict", quorum.Succeeded), HaveField("Revision", int64(2))))
	golden.Whole(t, []byte(finished.Annotations[recordAnnotation]), readRecord(finished))

	running := golden.Sample[task](t, "../../../testdata/v1/running-task.yaml")
	g.Expect(readRecord(running)).To(And(HaveField("Task", running.UID), HaveField("Result", BeNil())))
	golden.Whole(t, []byte(running.Annotations[recordAnnotation]), readRecord(running))
}
