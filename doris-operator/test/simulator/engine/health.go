package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	healthPath      = "/cluster_health/tablet_health"
	firstDatabaseID = 10001
)

// showProc leaves out the recycle bin. As in older releases, the last five counters are not in the total.
// Source: TabletHealthProcDir.java; ShowProcStmt.java, which has accepted NODE_PRIV since the end of March 2024.
func showProc(x call) (Result, error) {
	if x.release() == Release21 && !x.c.users[x.user].admin {
		return Result{}, lacks("ADMIN")
	}

	if x.text(0) == "/" {
		// Source: ProcService.java. Only the directory that the simulator has is listed.
		return Result{Columns: []string{"name"}, Rows: [][]string{{"cluster_health"}}}, nil
	}

	for i, db := range x.c.databases {
		if x.text(0) == fmt.Sprint(healthPath, "/", firstDatabaseID+i) {
			return x.c.listUnhealthy(db), nil
		}
	}

	if x.text(0) != healthPath {
		return Result{}, refuse("Proc path '%s' doesn't exist", x.text(0))
	}

	if x.c.mode != classic && len(x.c.tables) > 0 {
		if _, err := x.metaServiceOf(x.master()); err != nil {
			return Result{}, refuse("get version from meta service failed:%v", err)
		}
	}

	result := Result{Columns: healthColumns}
	add := func(id any, name string, counts map[string]int) {
		row := []any{id, name}
		for _, column := range healthColumns[2:] {
			row = append(row, counts[column])
		}

		result.add(row...)
	}

	total := map[string]int{}
	for i, db := range x.c.databases {
		counts := x.c.countHealth(db)
		add(firstDatabaseID+i, db, counts)

		for _, column := range healthColumns[:len(healthColumns)-5] {
			total[column] += counts[column]
		}
	}

	add("Total", fmt.Sprint(len(x.c.databases)), total)

	return result, nil
}

// listUnhealthy is one row, with the IDs of each state's tablets. Source: IncompleteTabletsProcNode.java.
func (c *cluster) listUnhealthy(db string) Result {
	ids := map[string][]string{}
	for _, table := range where(c.tables, func(t *table) bool { return t.db == db }) {
		for _, t := range table.tablets {
			column := strings.TrimSuffix(c.health(t, table.replicas), "Num") + "Tablets"
			ids[column] = append(ids[column], strconv.Itoa(t.id))
		}
	}

	var row []string
	for _, column := range unhealthyColumns {
		row = append(row, strings.Join(ids[column], ","))
	}

	return Result{Columns: unhealthyColumns, Rows: [][]string{row}}
}

func (c *cluster) countHealth(db string) map[string]int {
	counts := map[string]int{}
	for _, table := range where(c.tables, func(t *table) bool { return t.db == db }) {
		for _, t := range table.tablets {
			counts["TabletNum"]++
			counts[c.health(t, table.replicas)]++
		}
	}

	return counts
}

// health is the column that counts a tablet. It goes by what the master has heard. Source: Tablet.java.
func (c *cluster) health(t *tablet, wanted int) string {
	alive := where(t.replicas, func(r *replica) bool { return r.backend.alive && !r.bad })
	complete := where(alive, func(r *replica) bool { return !r.stale })
	aliveBackends := len(where(c.backends, func(b *backend) bool { return b.alive }))
	noSpareBackend := wanted > 1 && aliveBackends >= wanted && len(t.replicas) >= aliveBackends

	switch {
	case wanted > 0 && len(complete) == 0:
		return "UnrecoverableNum"
	case len(complete) < wanted && len(complete) < len(alive):
		return "VersionIncompleteNum"
	case t.bucket != nil:
		return t.colocatedHealth(wanted)
	case len(alive) < wanted && noSpareBackend:
		return "ForceRedundantNum"
	case len(alive) < wanted:
		return "ReplicaMissingNum"
	case slices.ContainsFunc(alive, func(r *replica) bool { return r.backend.decommissioning }):
		return "ReplicaRelocatingNum"
	case len(t.replicas) > wanted:
		return "RedundantNum"
	}

	return "HealthyNum"
}

// colocatedHealth never reports a missing replica as such. Source: Tablet.java.
func (t *tablet) colocatedHealth(wanted int) string {
	if !t.matchesBucket() {
		return "ColocateMismatchNum"
	}

	for _, b := range t.bucket.backends {
		if t.on(b).bad {
			return "ColocateRedundantNum"
		}

		if t.on(b).stale {
			return "VersionIncompleteNum"
		}
	}

	if len(t.replicas) > wanted {
		return "ColocateRedundantNum"
	}

	return "HealthyNum"
}
