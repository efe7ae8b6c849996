package engine

import (
	"cmp"
	"slices"
	"strconv"
)

const (
	maxBuckets = 1024

	// These are the defaults of a table's properties.
	defaultReplicationNum   = "3"
	defaultCommitIntervalMS = "10000"

	millisecondsPerTick = 1000
)

// createDatabase handles CREATE DATABASE.
// Source: InternalCatalog.java.
func createDatabase(call statementCall) error {
	ifNotExists := call.args.has(0)
	name := call.args.text(1)

	exists := slices.Contains(call.cluster.databases, name)
	if exists && !ifNotExists {
		return refuse("Can't create database '%s'; database exists", name)
	}

	if !exists {
		call.cluster.databases = append(call.cluster.databases, name)
	}

	return nil
}

// createTable handles CREATE TABLE. Each bucket is one tablet.
// Source: InternalCatalog.java.
func createTable(call statementCall) error {
	cluster := call.cluster
	database := call.args.text(0)
	name := call.args.text(1)
	buckets, _ := strconv.Atoi(call.args.text(2))
	properties := call.args.properties(3)

	colocationGroup := properties["colocate_with"]
	groupBuckets := cluster.colocationGroups[colocationGroup]

	switch {
	case !slices.Contains(cluster.databases, database):
		return refuse("Unknown database '%s'", database)
	case cluster.table(database, name) != nil:
		return refuse("Table '%s' already exists", name)
	case buckets < 1 || buckets > maxBuckets:
		return refuse("Number of buckets must be between 1 and %d", maxBuckets)
	case groupBuckets != nil && len(groupBuckets) != buckets:
		return refuse("Colocate tables must have same bucket num: %d", len(groupBuckets))
	}

	replicationNum, _ := strconv.Atoi(cmp.Or(properties["replication_num"], defaultReplicationNum))
	commitIntervalMS, _ := strconv.Atoi(cmp.Or(properties["group_commit_interval_ms"], defaultCommitIntervalMS))

	created := &table{
		database:       database,
		name:           name,
		replicationNum: replicationNum,
		commitInterval: commitIntervalMS / millisecondsPerTick,
	}

	if err := call.sim.addTable(cluster, created, buckets); err != nil {
		return err
	}

	if colocationGroup != "" && cluster.mode == modeClassic {
		cluster.colocate(created, colocationGroup)
	}

	return nil
}

// namedTable returns the table that a statement names in its first two groups.
func (c statementCall) namedTable() (*table, error) {
	database := c.args.text(0)
	name := c.args.text(1)

	found := c.cluster.table(database, name)
	if found == nil {
		return nil, refuse("Table [%s] does not exist in database [%s].", name, database)
	}

	return found, nil
}

// dropTable handles DROP TABLE. Without FORCE, the table's tablets stay in the recycle bin.
// Source: InternalCatalog.java.
func dropTable(call statementCall) error {
	dropped, err := call.namedTable()
	if err != nil {
		return err
	}

	call.cluster.tables = without(call.cluster.tables, dropped)

	forced := call.args.has(2)
	if !forced {
		call.cluster.recycleBin = append(call.cluster.recycleBin, dropped)
	}

	return nil
}

// setReplicationNum handles ALTER TABLE ... MODIFY PARTITION.
// Source: SystemInfoService.java.
func setReplicationNum(call statementCall) error {
	table, err := call.namedTable()
	if err != nil {
		return err
	}

	properties := call.args.properties(2)
	replicationNum, _ := strconv.Atoi(properties["replication_num"])

	backends := count(call.cluster.backends, (*backend).acceptsReplicas)
	inRange := 1 <= replicationNum && replicationNum <= backends

	if !inRange || call.cluster.mode != modeClassic {
		return refuse("Failed to find enough backend for replication num %d", replicationNum)
	}

	table.replicationNum = replicationNum

	return nil
}

// insertNumbers handles INSERT INTO ... FROM numbers. A write needs most replicas of each tablet.
// Source: OlapTableSink.java.
func insertNumbers(call statementCall) error {
	table, err := call.namedTable()
	if err != nil {
		return err
	}

	if err := call.cluster.checkAvailable(table, majorityOf(table.replicationNum)); err != nil {
		return err
	}

	properties := call.args.properties(2)
	rows, _ := strconv.Atoi(properties["number"])

	if call.session.asyncCommit {
		return call.sim.logRows(call.cluster, table, rows)
	}

	table.rows += rows

	return nil
}

// countRows handles SELECT COUNT(*). A read needs one replica of each tablet.
func countRows(call statementCall) (Result, error) {
	table, err := call.namedTable()
	if err != nil {
		return Result{}, err
	}

	if err := call.cluster.checkAvailable(table, 1); err != nil {
		return Result{}, err
	}

	return Result{Columns: []string{"count(*)"}, Rows: [][]string{{strconv.Itoa(table.rows)}}}, nil
}

// checkAvailable returns an error unless every tablet of the table has that many readable replicas. A disaggregated
// cluster needs a working compute node instead.
// Source: OlapScanNode.java.
func (c *catalog) checkAvailable(table *table, neededReplicas int) error {
	if c.mode != modeClassic {
		if !slices.ContainsFunc(c.backends, (*backend).canCompute) {
			return refuse("No compute group has a live backend")
		}

		return nil
	}

	for i, tablet := range table.tablets {
		if tablet.readableReplicas() < neededReplicas {
			return refuse("tablet %d of %s has too few queryable replicas", i, table.name)
		}
	}

	return nil
}

// canCompute reports whether a compute node can run queries. It cannot in local mode: see losesDeployMode.
// Source: be_disaggregated_entrypoint.sh, exec_env_init.cpp.
func (b *backend) canCompute() bool {
	return b.isRunning() && !b.process.localMode
}
