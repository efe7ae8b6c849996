package doris

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// BrokenTabletsAnnotation is the annotation in which the user lists the IDs of tablets that will never heal. No
// restart waits for them.
const BrokenTabletsAnnotation = "doris.quartet.dev/broken-tablets"

// maxIDsInMessage limits how many tablet IDs a status message shows.
const maxIDsInMessage = 20

// TabletHealth counts the tablets of a classic cluster. It counts tablets, and not their replicas.
type TabletHealth struct {
	Tablets int64
	// AtRisk counts the tablets that have fewer up-to-date replicas than they should. A tablet that is only being
	// moved is not at risk.
	AtRisk int64
	// Lost counts the tablets at risk that have no up-to-date replica at all.
	Lost int64
	// AtRiskIDs has a key for each tablet at risk, whose value is true if the tablet is lost. It is empty if too
	// many tablets are at risk to list them.
	AtRiskIDs map[int64]bool
}

// ParseTabletIDs reads tablet IDs that are separated by commas or spaces.
func ParseTabletIDs(text string) ([]int64, error) {
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }

	var ids []int64

	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		id, err := strconv.ParseInt(word, 10, 64)
		if err != nil || id <= 0 {
			return nil, fmt.Errorf("%.30q is not a tablet ID", word)
		}

		ids = append(ids, id)
	}

	return ids, nil
}

// without returns the health as it would be without the broken tablets. It subtracts only tablets that Doris lists
// as at risk, so the ID of a tablet that has healed cannot hide another tablet.
func (h TabletHealth) without(broken []int64) TabletHealth {
	h.AtRiskIDs = maps.Clone(h.AtRiskIDs)

	for _, id := range broken {
		lost, atRisk := h.AtRiskIDs[id]
		if !atRisk {
			continue
		}

		delete(h.AtRiskIDs, id)
		h.AtRisk--

		if lost {
			h.Lost = max(h.Lost-1, 0)
		}
	}

	return h
}

// formatIDs returns the tablets at risk in the form " (1,2,3)", or "" if their IDs are unknown.
func (h TabletHealth) formatIDs() string {
	if len(h.AtRiskIDs) == 0 {
		return ""
	}

	var shown []string

	for _, id := range slices.Sorted(maps.Keys(h.AtRiskIDs)) {
		if len(shown) == maxIDsInMessage {
			shown = append(shown, "...")
			break
		}

		shown = append(shown, strconv.FormatInt(id, 10))
	}

	return " (" + strings.Join(shown, ",") + ")"
}
