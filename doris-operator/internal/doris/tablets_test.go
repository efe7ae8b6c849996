package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestTabletIDsAreReadAsPeopleTypeThem(t *testing.T) {
	g := NewWithT(t)

	g.Expect(ParseTabletIDs("")).To(BeEmpty())
	g.Expect(ParseTabletIDs(" 10023, 7\r\n8,")).To(Equal([]int64{10023, 7, 8}))

	for _, text := range []string{"all", "*", "-1", "1;2", "99999999999999999999"} {
		g.Expect(ParseTabletIDs(text)).Error().To(MatchError(ContainSubstring("is not a tablet ID")), text)
	}
}

func TestOnlyTheIDsOfTabletsAtRiskAreCollected(t *testing.T) {
	g := NewWithT(t)

	atRiskIDs := map[int64]bool{}
	listed := row{
		"ReplicaMissingTablets":    "1,2",
		"ReplicaRelocatingTablets": "3",
		"UnrecoverableTablets":     "4",
		"OversizeTablets":          "5",
	}

	g.Expect(addAtRiskIDs(atRiskIDs, []row{listed})).To(Succeed())
	g.Expect(atRiskIDs).To(Equal(map[int64]bool{1: false, 2: false, 4: true}))
}
