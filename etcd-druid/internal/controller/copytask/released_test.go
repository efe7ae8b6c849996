package copytask

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/golden"
)

// If the fingerprint changed, every finished copy would run again.
func TestAReleasedCopyStaysEnded(t *testing.T) {
	g := NewWithT(t)
	finished := golden.Sample[v1alpha1.EtcdCopyBackupsTask](t, "../../../testdata/v1/copy-task.yaml")

	result := recordedResult(finished)
	g.Expect(result).To(HaveField("Succeeded", true))

	writtenAgain := resultRecord.Entry(finished, *result)
	g.Expect(writtenAgain[resultRecord.Key]).To(Equal(finished.Annotations["etcd.quartet.dev/copy-ended"]))
}
