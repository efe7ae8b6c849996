package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	tabletHealthPath = "/cluster_health/tablet_health"
	firstDatabaseID  = 10001
)

// These are the columns of Doris 3.
// Source: TabletHealthProcDir.java, IncompleteTabletsProcNode.java.
var (
	// summedCounters are added up in the row Total.
	summedCounters = strings.Fields(`
		TabletNum HealthyNum ReplicaMissingNum VersionIncompleteNum ReplicaRelocatingNum RedundantNum
		ReplicaMissingInClusterNum ReplicaMissingForTagNum ForceRedundantNum ColocateMismatchNum ColocateRedundantNum
		NeedFurtherRepairNum`)

	// unsummedCounters are always 0 in the row Total, as in older releases.
	unsummedCounters = strings.Fields(`UnrecoverableNum ReplicaCompactionTooSlowNum InconsistentNum OversizeNum CloningNum`)

	allCounters   = slices.Concat(summedCounters, unsummedCounters)
	healthColumns = slices.Concat([]string{"DbId", "DbName"}, allCounters)

	tabletIDColumns = strings.Fields(`
		ReplicaMissingTablets VersionIncompleteTablets ReplicaRelocatingTablets RedundantTablets
		ReplicaMissingForTagTablets ForceRedundantTablets ColocateMismatchTablets ColocateRedundantTablets
		NeedFurtherRepairTablets UnrecoverableTablets ReplicaCompactionTooSlowTablets InconsistentTablets
		OversizeTablets`)
)

// tabletHealth is the state of a tablet. The column that counts such tablets is this name followed by Num, and the
// column that lists them is this name followed by Tablets.
type tabletHealth string

const (
	healthy           tabletHealth = "Healthy"
	replicaMissing    tabletHealth = "ReplicaMissing"
	versionIncomplete tabletHealth = "VersionIncomplete"
	replicaRelocating tabletHealth = "ReplicaRelocating"
	redundant         tabletHealth = "Redundant"
	forceRedundant    tabletHealth = "ForceRedundant"
	colocateMismatch  tabletHealth = "ColocateMismatch"
	colocateRedundant tabletHealth = "ColocateRedundant"
	unrecoverable     tabletHealth = "Unrecoverable"
)

// showProc handles SHOW PROC. The simulator has only the paths for the tablets' health.
// Source: ShowProcStmt.java, which has accepted NODE_PRIV since the end of March 2024; ProcService.java.
func showProc(call statementCall) (Result, error) {
	path := call.args.text(0)

	if call.release() == Release21 {
		if err := call.caller().checkPrivileges(adminOnly); err != nil {
			return Result{}, err
		}
	}

	if path == "/" {
		return Result{Columns: []string{"name"}, Rows: [][]string{{"cluster_health"}}}, nil
	}

	if path == tabletHealthPath {
		return showTabletHealth(call)
	}

	for i, database := range call.cluster.databases {
		if path == fmt.Sprintf("%s/%d", tabletHealthPath, firstDatabaseID+i) {
			return call.cluster.listUnhealthyTablets(database), nil
		}
	}

	return Result{}, refuse("Proc path '%s' doesn't exist", path)
}

// showTabletHealth returns a row of counters for each database, and their total. It leaves out the recycle bin.
// Source: TabletHealthProcDir.java.
func showTabletHealth(call statementCall) (Result, error) {
	cluster := call.cluster

	if cluster.mode != modeClassic && len(cluster.tables) > 0 {
		if _, err := call.sim.reachMetaService(cluster.servingMaster()); err != nil {
			return Result{}, refuse("get version from meta service failed:%v", err)
		}
	}

	result := Result{Columns: healthColumns}
	total := map[string]int{}

	for i, database := range cluster.databases {
		counts := cluster.countTabletHealth(database)
		result.addRow(healthRow(strconv.Itoa(firstDatabaseID+i), database, counts))

		for _, counter := range summedCounters {
			total[counter] += counts[counter]
		}
	}

	// In this row, the column DbName holds the number of databases.
	result.addRow(healthRow("Total", strconv.Itoa(len(cluster.databases)), total))

	return result, nil
}

func healthRow(id, name string, counts map[string]int) map[string]any {
	row := map[string]any{"DbId": id, "DbName": name}
	for _, counter := range allCounters {
		row[counter] = counts[counter]
	}

	return row
}

func (c *catalog) tablesIn(database string) []*table {
	return filter(c.tables, func(t *table) bool { return t.database == database })
}

// countTabletHealth returns a database's counters, by column.
func (c *catalog) countTabletHealth(database string) map[string]int {
	counts := map[string]int{}

	for _, table := range c.tablesIn(database) {
		for _, tablet := range table.tablets {
			column := string(c.healthOf(tablet, table.replicationNum)) + "Num"

			counts[column]++
			counts["TabletNum"]++
		}
	}

	return counts
}

// listUnhealthyTablets returns one row, with the IDs of a database's tablets in each unhealthy state.
// Source: IncompleteTabletsProcNode.java.
func (c *catalog) listUnhealthyTablets(database string) Result {
	idsByColumn := map[string][]string{}

	for _, table := range c.tablesIn(database) {
		for _, tablet := range table.tablets {
			column := string(c.healthOf(tablet, table.replicationNum)) + "Tablets"
			idsByColumn[column] = append(idsByColumn[column], strconv.Itoa(tablet.id))
		}
	}

	var row []string
	for _, column := range tabletIDColumns {
		row = append(row, strings.Join(idsByColumn[column], ","))
	}

	return Result{Columns: tabletIDColumns, Rows: [][]string{row}}
}

// healthOf returns the state of a tablet, according to what the master knows.
// Source: Tablet.java.
func (c *catalog) healthOf(tablet *tablet, replicationNum int) tabletHealth {
	alive := filter(tablet.replicas, func(r *replica) bool { return r.backend.alive && !r.bad })
	upToDate := count(alive, func(r *replica) bool { return !r.stale })
	isRelocating := slices.ContainsFunc(alive, func(r *replica) bool { return r.backend.decommissioning })

	// If every live backend has a replica, Doris must remove one before it can add one.
	aliveBackends := count(c.backends, (*backend).isAlive)
	noSpareBackend := replicationNum > 1 && aliveBackends >= replicationNum && len(tablet.replicas) >= aliveBackends

	switch {
	case replicationNum > 0 && upToDate == 0:
		return unrecoverable
	case upToDate < replicationNum && upToDate < len(alive):
		return versionIncomplete
	case tablet.bucket != nil:
		return tablet.colocatedHealth(replicationNum)
	case len(alive) < replicationNum && noSpareBackend:
		return forceRedundant
	case len(alive) < replicationNum:
		return replicaMissing
	case isRelocating:
		return replicaRelocating
	case len(tablet.replicas) > replicationNum:
		return redundant
	default:
		return healthy
	}
}

// colocatedHealth returns the state of a colocated tablet. That is never replicaMissing.
// Source: Tablet.java.
func (t *tablet) colocatedHealth(replicationNum int) tabletHealth {
	if !t.coversBucket() {
		return colocateMismatch
	}

	for _, be := range t.bucket.backends {
		replica := t.replicaOn(be)

		if replica.bad {
			return colocateRedundant
		}

		if replica.stale {
			return versionIncomplete
		}
	}

	if len(t.replicas) > replicationNum {
		return colocateRedundant
	}

	return healthy
}
