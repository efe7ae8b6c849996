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
		g.Expect(ParseTabletIDs(text)).Error().To(MatchError(ContainSubstring("no tablet's ID")), text)
	}
}

func TestOnlyTabletsAtRiskAreNamed(t *testing.T) {
	g := NewWithT(t)

	named := map[int64]bool{}

	listed := row{
		"ReplicaMissingTablets":    "1,2",
		"ReplicaRelocatingTablets": "3",
		"UnrecoverableTablets":     "4",
		"OversizeTablets":          "5",
	}

	g.Expect(addTabletIDs(named, []row{listed})).To(Succeed())
	g.Expect(named).To(Equal(map[int64]bool{1: false, 2: false, 4: true}))
}

func TestABrokenTabletExcusesOnlyItself(t *testing.T) {
	for name, test := range map[string]struct {
		broken   []int64
		expected OmegaMatcher
	}{
		"both are listed":     {[]int64{1, 2}, restarts("be-2")},
		"one is listed twice": {[]int64{1, 1}, holds("TabletsUnhealthy")},
		"another has healed":  {[]int64{1, 3}, holds("TabletsUnhealthy")},
	} {
		t.Run(name, func(t *testing.T) {
			c := paused(healthy(1, 3))
			c.changePods(1, func(_ int, pod *Pod) { pod.Outdated = true })
			c.Survey.Health = &Health{Tablets: 20, AtRisk: 2, Lost: 1, Named: map[int64]bool{1: true, 2: false}}
			c.BrokenTablets = test.broken

			NewWithT(t).Expect(afterRecords(c, Rollout)).To(test.expected)
		})
	}
}
