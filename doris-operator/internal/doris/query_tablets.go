package doris

import (
	"context"
	"fmt"
	"strings"
)

const (
	tabletHealthPath = "/cluster_health/tablet_health"
	showTabletHealth = "SHOW PROC '" + tabletHealthPath + "'"

	// healthTimedOut is the value of Survey.HealthProblem when the survey ran out of time.
	healthTimedOut = "checking all tablets takes too long"

	// maxTabletsToList is the largest number of tablets at risk whose IDs are read. The limit spares the master a
	// second pass over its tablets while a restarted backend catches up on many of them.
	maxTabletsToList = 1000

	// lostColumn counts the tablets that have no up-to-date replica.
	lostColumn = "UnrecoverableNum"
)

// atRiskColumns count the tablets that lack an up-to-date replica. Relocating and redundant tablets are left out,
// because they have all their replicas.
var atRiskColumns = []string{
	"ReplicaMissingNum",
	"VersionIncompleteNum",
	"ReplicaMissingInClusterNum",
	"ReplicaMissingForTagNum",
	"NeedFurtherRepairNum",
	lostColumn,
	// This counts a missing or bad replica when no backend is spare, as with three backends and three replicas.
	"ForceRedundantNum",
	// A colocated table reports a missing replica as a mismatch, and a bad one as redundant.
	"ColocateMismatchNum",
	"ColocateRedundantNum",
}

// surveyTabletHealth reads the tablets' health into the survey. A failure is recorded there too, because the rest of
// the survey is still valid.
func (s *session) surveyTabletHealth(ctx context.Context, survey *Survey) {
	health, err := s.queryTabletHealth(ctx)

	switch {
	case err == nil:
		survey.Health = health
	case isPrivilegeDenied(err):
		survey.HealthDenied = true
		survey.Limitation = lacksAdminPriv
	case ctx.Err() != nil:
		survey.HealthProblem = healthTimedOut
	default:
		survey.HealthProblem = describeError(err)
	}
}

func (s *session) queryTabletHealth(ctx context.Context) (*TabletHealth, error) {
	databases, err := s.query(ctx, showTabletHealth)
	if err != nil {
		return nil, err
	}

	health, err := parseTabletHealth(databases)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}

	if health.AtRisk == 0 || health.AtRisk > maxTabletsToList {
		return health, nil
	}

	health.AtRiskIDs, err = s.queryAtRiskIDs(ctx, databases)
	if err != nil {
		return nil, err
	}

	// The IDs were read later than the counts, so they may include more tablets.
	health.AtRisk = max(health.AtRisk, int64(len(health.AtRiskIDs)))

	return health, nil
}

// parseTabletHealth adds up the rows of showTabletHealth, of which there is one for each database. It does not use
// the row Total, because older releases leave some counters out of it.
func parseTabletHealth(databases []row) (*TabletHealth, error) {
	total := &TabletHealth{}

	for _, database := range databases {
		if database["DbId"] == "Total" {
			continue
		}

		health, err := parseDatabaseHealth(database)
		if err != nil {
			return nil, err
		}

		total.Tablets += health.Tablets
		total.AtRisk += health.AtRisk
		total.Lost += health.Lost
	}

	return total, nil
}

func parseDatabaseHealth(database row) (TabletHealth, error) {
	tablets, err := database.number("TabletNum")
	if err != nil {
		return TabletHealth{}, err
	}

	health := TabletHealth{Tablets: tablets}

	for _, column := range atRiskColumns {
		// Not every release has every column.
		if _, exists := database[column]; !exists {
			continue
		}

		count, err := database.number(column)
		if err != nil {
			return TabletHealth{}, err
		}

		health.AtRisk += count

		if column == lostColumn {
			health.Lost = count
		}
	}

	return health, nil
}

// queryAtRiskIDs returns the value of TabletHealth.AtRiskIDs. It asks only the databases that have tablets at risk.
func (s *session) queryAtRiskIDs(ctx context.Context, databases []row) (map[int64]bool, error) {
	atRiskIDs := map[int64]bool{}

	for _, database := range databases {
		// The row Total has no ID.
		databaseID, err := database.number("DbId")
		if err != nil {
			continue
		}

		health, err := parseDatabaseHealth(database)
		if err != nil || health.AtRisk == 0 {
			continue
		}

		rows, err := s.query(ctx, fmt.Sprintf("SHOW PROC '%s/%d'", tabletHealthPath, databaseID))
		if err != nil {
			return nil, err
		}

		if err := addAtRiskIDs(atRiskIDs, rows); err != nil {
			return nil, err
		}
	}

	return atRiskIDs, nil
}

// addAtRiskIDs adds the tablets at risk that one database has listed.
func addAtRiskIDs(atRiskIDs map[int64]bool, rows []row) error {
	for _, listed := range rows {
		for _, countColumn := range atRiskColumns {
			// For example, the tablets that ReplicaMissingNum counts are listed in ReplicaMissingTablets.
			idColumn := strings.TrimSuffix(countColumn, "Num") + "Tablets"

			ids, err := ParseTabletIDs(listed[idColumn])
			if err != nil {
				return fmt.Errorf("%w: %w", errUnreadable, err)
			}

			lost := countColumn == lostColumn
			for _, id := range ids {
				atRiskIDs[id] = lost
			}
		}
	}

	return nil
}
