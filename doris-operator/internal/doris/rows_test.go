package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestParseSize(t *testing.T) {
	g := NewWithT(t)

	sizes := map[string]int64{
		"0.000":     0,
		"0.000 ":    0,
		"512.000 B": 512,
		"1.500 KB":  1536,
		"10.505 GB": 11279657861,
		"":          0,
		"N/A":       0,
	}

	for text, want := range sizes {
		g.Expect(parseSize(text)).To(Equal(want), text)
	}
}

func TestABackendWithoutATabletCountIsNotMistakenForAnEmptyOne(t *testing.T) {
	g := NewWithT(t)

	_, err := parseNode(Backends, row{"Host": "a", "HeartbeatPort": "1", "TabletNum": ""})

	g.Expect(err).To(MatchError(ContainSubstring("TabletNum")))
}

func TestTabletHealthLeavesOutTheTotalAndRelocatingTablets(t *testing.T) {
	g := NewWithT(t)

	databases := []row{
		{"DbId": "1", "TabletNum": "5", "VersionIncompleteNum": "2", "ReplicaRelocatingNum": "3"},
		{"DbId": "Total", "TabletNum": "5", "VersionIncompleteNum": "2"},
	}

	g.Expect(parseTabletHealth(databases)).To(Equal(&TabletHealth{Tablets: 5, AtRisk: 2}))
}
