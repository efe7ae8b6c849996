package traffic

import (
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

var epoch = time.Now()

func second(n int) time.Time { return epoch.Add(time.Duration(n) * time.Second) }

func answered(start, end int, r request, seen string) operation {
	return operation{request: r, start: second(start), end: second(end), answered: true, seen: seen, cluster: 0xa}
}

func unanswered(start, end int, r request) operation {
	return operation{request: r, start: second(start), end: second(end)}
}

func TestLinearizable(t *testing.T) {
	const key = registerPrefix + "0"
	get := request{key: key}
	put := func(value string) request { return request{key: key, write: value} }
	swap := func(from, to string) request { return request{key: key, write: to, expect: from} }
	first := answered(0, 1, put("a"), "")

	tests := map[string]struct {
		history History
		legal   bool
	}{
		"a read overlaps a write": {
			history: History{first, answered(2, 5, put("b"), "a"), answered(3, 4, get, "a")},
			legal:   true,
		},
		"a swap fails": {
			history: History{first, answered(2, 3, swap("x", "b"), "a"), answered(4, 5, get, "a")},
			legal:   true,
		},
		"an unanswered write lands late": {
			history: History{first, unanswered(2, 3, put("b")), answered(4, 5, get, "a"), answered(6, 7, get, "b")},
			legal:   true,
		},
		"an unanswered write vanishes": {
			history: History{first, unanswered(2, 3, put("b")), answered(4, 5, get, "a")},
			legal:   true,
		},
		"a stale read": {
			history: History{first, answered(2, 3, put("b"), "a"), answered(4, 5, get, "a")},
			legal:   false,
		},
		"an emptied store": {
			history: History{first, answered(2, 3, get, "")},
			legal:   false,
		},
		"two swaps win": {
			history: History{first, answered(2, 5, swap("a", "b"), "a"), answered(3, 4, swap("a", "c"), "a")},
			legal:   false,
		},
		"a value from nowhere": {
			history: History{first, answered(2, 3, get, "z")},
			legal:   false,
		},
		"an unanswered write is undone": {
			history: History{first, unanswered(2, 3, put("b")), answered(4, 5, get, "b"), answered(6, 7, get, "a")},
			legal:   false,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			err := test.history.Linearizable(filepath.Join(t.TempDir(), "history.html"))

			linearizable := err == nil
			if linearizable != test.legal {
				t.Errorf("legal is %t, but the verdict is %v", test.legal, err)
			}
		})
	}
}

func TestLedgerAndProgress(t *testing.T) {
	g := NewWithT(t)
	entry := func(name string) request { return request{key: ledgerPrefix + name, write: name} }

	otherCluster := answered(5, 6, request{key: registerPrefix + "0"}, "")
	otherCluster.cluster = 0xb

	history := History{
		answered(0, 1, entry("kept"), ""),
		unanswered(3, 4, entry("unsure")),
		otherCluster,
		answered(7, 8, entry("lost"), ""),
	}

	g.Expect(history.Lost([]string{ledgerPrefix + "kept"})).To(ConsistOf(ledgerPrefix + "lost"))
	g.Expect(history.Clusters()).To(ConsistOf("a", "b"))
	g.Expect(history.Writes(second(2))).To(Equal(1))
	g.Expect(history.LongestPause(second(0), second(9))).To(Equal(7 * time.Second))
	g.Expect(history.LongestPause(second(0), second(20))).To(Equal(12 * time.Second))
}
