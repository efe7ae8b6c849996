package doris

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// BrokenTabletsAnnotation lists the IDs of tablets that no restart waits for.
const BrokenTabletsAnnotation = "doris.quartet.dev/broken-tablets"

const (
	// mostNamed spares the master a second walk while a restarted backend catches up on many tablets.
	mostNamed = 1000
	// mostShown is how many IDs a message has.
	mostShown = 20
)

// ParseTabletIDs takes numbers with commas or spaces between them.
func ParseTabletIDs(text string) (ids []int64, _ error) {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		id, err := strconv.ParseInt(word, 10, 64)
		if err != nil || id <= 0 {
			return nil, fmt.Errorf("%.30q is no tablet's ID", word)
		}

		ids = append(ids, id)
	}

	return ids, nil
}

// nameTablets asks each database that has tablets at risk for their IDs. That is a later walk, which may find more.
func (s *session) nameTablets(ctx context.Context, health *Health, databases []row) error {
	if health.AtRisk == 0 || health.AtRisk > mostNamed {
		return nil
	}

	named := map[int64]bool{}
	for _, database := range databases {
		id, notAnID := database.number("DbId")
		counted, invalid := parseHealth([]row{database})
		if notAnID != nil || invalid != nil || counted.AtRisk == 0 {
			continue
		}

		rows, err := s.query(ctx, fmt.Sprintf("SHOW PROC '%s/%d'", healthPath, id))
		if err != nil {
			return err
		}

		if err := addTabletIDs(named, rows); err != nil {
			return err
		}
	}

	health.Named = named
	health.AtRisk = max(health.AtRisk, int64(len(named)))

	return nil
}

func addTabletIDs(named map[int64]bool, rows []row) error {
	for _, r := range rows {
		for _, column := range riskColumns {
			ids, err := ParseTabletIDs(r[strings.TrimSuffix(column, "Num")+"Tablets"])
			if err != nil {
				return fmt.Errorf("%w: %w", errUnreadable, err)
			}

			for _, id := range ids {
				named[id] = column == lostColumn
			}
		}
	}

	return nil
}

// without leaves out only tablets that Doris has named, so an ID that has healed excuses no other.
func (h Health) without(broken []int64) Health {
	h.Named = maps.Clone(h.Named)

	for _, id := range broken {
		lost, named := h.Named[id]
		if !named {
			continue
		}

		delete(h.Named, id)
		h.AtRisk--

		if lost {
			h.Lost = max(h.Lost-1, 0)
		}
	}

	return h
}

func (c Cluster) awaitTablets(next member) outcome.Outcome {
	holdsTablets := next.group.Role == BE || next.node != nil && next.node.Tablets > 0

	switch {
	case c.Mode != Classic || !holdsTablets || c.Survey.HealthDenied:
		return outcome.Done()
	case c.Survey.HealthProblem != "":
		return outcome.Waiting("TabletHealthUnknown",
			"the tablets' health cannot be read (%s). If that lasts, try %s on the master FE",
			c.Survey.HealthProblem, showHealth)
	case c.Survey.Health == nil:
		return outcome.Waiting(reasonRolling, "waiting for the tablets' health")
	}

	// Restarts that erase data with consent leave lost tablets behind them, which never heal.
	health := c.Survey.Health.without(c.BrokenTablets)
	if health.AtRisk == 0 || next.pod.Ephemeral && health.AtRisk <= health.Lost {
		return outcome.Done()
	}

	return outcome.Waiting("TabletsUnhealthy",
		"%d tablets lack an up-to-date replica%s. If that lasts, see %s, and that disable_tablet_scheduler is false. "+
			"List any that will never heal in the annotation %s",
		health.AtRisk, showIDs(health.Named), showHealth, BrokenTabletsAnnotation).Within(patienceWithTablets)
}

func showIDs(named map[int64]bool) string {
	var shown []string
	for _, id := range slices.Sorted(maps.Keys(named)) {
		if len(shown) == mostShown {
			shown = append(shown, "...")
			break
		}

		shown = append(shown, strconv.FormatInt(id, 10))
	}

	if len(shown) == 0 {
		return ""
	}

	return " (" + strings.Join(shown, ",") + ")"
}
