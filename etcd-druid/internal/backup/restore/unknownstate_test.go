package restore

import (
	"testing"

	. "github.com/onsi/gomega"
)

// A target of revision 0 means the latest state, which is not what somebody who names a time wants.
func TestARefusalNeverAdvisesRevisionZero(t *testing.T) {
	g := NewWithT(t)

	g.Expect(unknownState(pointInTime{revision: 7}, "a gap")).To(MatchError(HaveSuffix("is 7, so ask for that")))
	g.Expect(unknownState(pointInTime{revision: 0}, "a gap")).To(MatchError(HaveSuffix("is not known: a gap")))
}
