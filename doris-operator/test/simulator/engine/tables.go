package engine

import (
	"cmp"
	"slices"
	"strconv"
)

// createDatabase follows InternalCatalog.java.
func createDatabase(x call) error {
	if !slices.Contains(x.c.databases, x.text(1)) {
		x.c.databases = append(x.c.databases, x.text(1))
	} else if x.text(0) == "" {
		return refuse("Can't create database '%s'; database exists", x.text(1))
	}

	return nil
}

// createTable follows InternalCatalog.java.
func createTable(x call) error {
	const mostBuckets = 1024
	buckets, _ := strconv.Atoi(x.text(2))
	replicas, _ := strconv.Atoi(cmp.Or(x.properties(3)["replication_num"], "3"))

	switch {
	case !slices.Contains(x.c.databases, x.text(0)):
		return refuse("Unknown database '%s'", x.text(0))
	case x.c.table(x.text(0), x.text(1)) != nil:
		return refuse("Table '%s' already exists", x.text(1))
	case buckets < 1 || buckets > mostBuckets:
		return refuse("Number of buckets must be between 1 and %d", mostBuckets)
	}

	group := x.properties(3)["colocate_with"]
	if present := x.c.colocation[group]; present != nil && len(present) != buckets {
		return refuse("Colocate tables must have same bucket num: %d", len(present))
	}

	milliseconds, _ := strconv.Atoi(cmp.Or(x.properties(3)["group_commit_interval_ms"], "10000"))
	created := &table{db: x.text(0), name: x.text(1), replicas: replicas, commitInterval: milliseconds / 1000}
	if err := x.createTable(x.c, created, buckets); err != nil {
		return err
	}

	if group != "" && x.c.mode == classic {
		x.c.colocate(created, group)
	}

	return nil
}

func onTable(act func(call, *table) error) func(call) error {
	return func(x call) error {
		if found := x.c.table(x.text(0), x.text(1)); found != nil {
			return act(x, found)
		}

		return refuse("Table [%s] does not exist in database [%s].", x.text(1), x.text(0))
	}
}

// dropTable leaves the tablets in the recycle bin, unless it is forced. Source: InternalCatalog.java.
func dropTable(x call, gone *table) error {
	x.c.tables = where(x.c.tables, func(t *table) bool { return t != gone })
	if forced := x.arguments[2] != ""; !forced {
		x.c.recycled = append(x.c.recycled, gone)
	}

	return nil
}

// setReplicas follows SystemInfoService.java.
func setReplicas(x call, t *table) error {
	replicas, _ := strconv.Atoi(x.properties(2)["replication_num"])
	if replicas < 1 || replicas > len(where(x.c.backends, (*backend).usable)) || x.c.mode != classic {
		return refuse("Failed to find enough backend for replication num %d", replicas)
	}

	t.replicas = replicas

	return nil
}

// reachable fails unless every tablet has that many replicas to read, or there is a compute node.
// Source: OlapScanNode.java.
func (c *cluster) reachable(t *table, replicas int) error {
	if c.mode != classic && !slices.ContainsFunc(c.backends, (*backend).computes) {
		return refuse("No compute group has a live backend")
	}

	for i, tablet := range t.tablets {
		if c.mode == classic && len(where(tablet.replicas, (*replica).readable)) < replicas {
			return refuse("tablet %d of %s has too few queryable replicas", i, t.name)
		}
	}

	return nil
}

// insertNumbers needs most replicas of each tablet. Source: OlapTableSink.java.
func insertNumbers(x call, t *table) error {
	if err := x.c.reachable(t, t.replicas/2+1); err != nil {
		return err
	}

	rows, _ := strconv.Atoi(x.properties(2)["number"])
	if x.asyncCommit {
		return x.logRows(x.c, t, rows)
	}

	t.rows += rows

	return nil
}

func countRows(x call) (result Result, err error) {
	err = onTable(func(x call, t *table) error {
		result = Result{Columns: []string{"count(*)"}, Rows: [][]string{{strconv.Itoa(t.rows)}}}
		return x.c.reachable(t, 1)
	})(x)

	return result, err
}

// computes is false of a compute node that runs in local mode. The entry point of 3.0 fails to append
// deploy_mode to a mounted be.conf. Source: be_disaggregated_entrypoint.sh, exec_env_init.cpp.
func (b *backend) computes() bool {
	return b.runs() && !b.heard.localMode
}
