package copytask

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/golden"
)

// If its fingerprint changed, every finished copy would run again.
func TestAReleasedCopyStaysEnded(t *testing.T) {
	finished := golden.Sample[task](t, "../../../testdata/v1/copy-task.yaml")

	NewWithT(t).Expect(annotatedEnding(finished)).To(HaveField("Succeeded", true))
	golden.Whole(t, []byte(finished.Annotations[endingAnnotation]), annotatedEnding(finished))
}
