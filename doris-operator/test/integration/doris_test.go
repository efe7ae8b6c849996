package integration_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
)

// This file has the helpers with which a test uses the simulated Doris as a client or an administrator would.

// The properties of tables.
const (
	threeReplicas = `"replication_num" = "3"`
	colocated     = `"colocate_with" = "orders"`
	// slowCommit keeps rows in the group-commit log for longer than a backend takes to hand its tablets over.
	slowCommit = `"group_commit_interval_ms" = "30000"`
)

// table is one in the database "test". Its name is "t" unless it is given.
type table struct {
	name     string
	tablets  int
	replicas int
}

func (w world[R, S]) createTable(table table) {
	w.t.Helper()

	if table.name == "" {
		table.name = "t"
	}

	w.Expect(w.Model.CreateTable(table.name, table.tablets, table.replicas)).To(Succeed())
}

// createTableWithProperties creates the table test.t, with eight tablets.
func (w world[R, S]) createTableWithProperties(properties string) {
	w.t.Helper()

	w.exec("CREATE DATABASE IF NOT EXISTS test")
	w.exec("CREATE TABLE test.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 8 PROPERTIES (" + properties + ")")
}

// expectTableReadable plays no round.
func (w world[R, S]) expectTableReadable() {
	w.t.Helper()

	w.exec("SELECT COUNT(*) FROM test.t")
}

// loadAsynchronously leaves 100 acknowledged rows in the backends' group-commit logs.
func (w world[R, S]) loadAsynchronously() {
	w.t.Helper()

	w.createTableWithProperties(slowCommit)
	w.exec(`SET group_commit = async_mode; INSERT INTO test.t SELECT number FROM numbers("number" = "100")`)
}

// expectAllLoadedRows checks that no row of loadAsynchronously has been lost.
func (w world[R, S]) expectAllLoadedRows() {
	w.t.Helper()

	w.Expect(w.queryColumn("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("100"))
}

func (w world[R, S]) expectThreeLiveFEs() {
	w.t.Helper()

	w.Expect(w.queryColumn("SHOW FRONTENDS", "Alive")).To(HaveExactElements("true", "true", "true"))
}

func (w world[R, S]) exec(statement string) {
	w.t.Helper()

	w.Expect(w.Model.Exec(statement)).To(Succeed())
}

// queryColumn returns one column of a statement's rows. Each value is cut at its first dot, so that a host name
// becomes the name of its pod.
func (w world[R, S]) queryColumn(statement, column string) []string {
	w.t.Helper()

	rows, err := w.Model.Query(statement)
	w.Expect(err).NotTo(HaveOccurred())

	var values []string
	for _, row := range rows {
		value, _, _ := strings.Cut(row[column], ".")
		values = append(values, value)
	}

	return values
}

// backendPods returns the pods of the backends that Doris lists.
func (w world[R, S]) backendPods() []string {
	w.t.Helper()

	return w.queryColumn("SHOW BACKENDS", "Host")
}

// masterSetting returns a setting of the master FE.
func (w world[R, S]) masterSetting(key string) string {
	w.t.Helper()

	values := w.queryColumn("SHOW FRONTEND CONFIG LIKE '"+key+"'", "Value")

	return values[0]
}

func (w world[R, S]) setMasterSetting(key, value string) {
	w.t.Helper()

	w.exec(fmt.Sprintf(`ADMIN SET FRONTEND CONFIG ("%s" = "%s")`, key, value))
}

// statementsWith returns the statements and requests that the operator has sent, and that contain the text.
func (w world[R, S]) statementsWith(text string) []string {
	var matching []string
	for _, statement := range w.Model.Statements() {
		if strings.Contains(statement, text) {
			matching = append(matching, statement)
		}
	}

	return matching
}

func (w world[R, S]) runUntilSent(text string) {
	w.t.Helper()

	w.runUntil(func() bool { return len(w.statementsWith(text)) > 0 })
}

// trackRestarts returns a function that lists the pods in which Doris has started since this call, in order.
func (w world[R, S]) trackRestarts() func() []string {
	startsBefore := len(w.Model.Starts())

	return func() []string {
		var podNames []string
		for _, start := range w.Model.Starts()[startsBefore:] {
			podNames = append(podNames, start.Pod)
		}

		return podNames
	}
}

// restartContainer restarts Doris within its pod, and settles.
func (w world[R, S]) restartContainer(podName string) {
	w.t.Helper()

	w.Model.Crash(podName)
	w.Model.Revive(podName)
	w.settle()
}
