package kind

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// DorisSimulator is the image that simulates every kind of Doris node.
const DorisSimulator = "example.invalid/doris-simulator:1"

// DorisGroup returns the fields for a group of simulated nodes that behave like one release of Doris: 2.1, 3.0 or
// 4.0. Put the result between the braces of a YAML mapping.
func DorisGroup(release string, replicas int) string {
	const fields = "image: %q, replicas: %d, envVars: [{name: SIMULATED_RELEASE, value: %q}]"
	return fmt.Sprintf(fields, DorisSimulator, replicas, release)
}

// DorisClient runs SQL with the mysql program in an FE's pod.
type DorisClient struct {
	Namespace, Pod string
	User, Password string
}

// Query runs the statements and returns their rows. Each row maps a column's name to its value.
func (c DorisClient) Query(ctx context.Context, statements string) ([]map[string]string, error) {
	args := []string{"exec", c.Pod, "-c", "fe", "--", "mysql", "-h127.0.0.1", "-P9030", "-u" + c.User}
	if c.Password != "" {
		args = append(args, "-p"+c.Password)
	}

	args = append(args, "-B", "-e", statements)

	output, err := TryKubectl(ctx, c.Namespace, args...)
	if err != nil {
		return nil, err
	}

	return parseRows(output), nil
}

// parseRows reads the output of `mysql -B`: a line of column names and a line for each row, separated by tabs.
func parseRows(output string) []map[string]string {
	lines := strings.Split(output, "\n")
	columns := strings.Split(lines[0], "\t")

	var rows []map[string]string

	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, value := range strings.Split(line, "\t") {
			row[columns[i]] = value
		}

		rows = append(rows, row)
	}

	return rows
}

// StoreRows creates the table test.t, with 1,000 rows.
func (c DorisClient) StoreRows(ctx context.Context, tablets, replicas int) {
	GinkgoHelper()

	const statements = `CREATE DATABASE test;
		CREATE TABLE test.t (k BIGINT) DISTRIBUTED BY HASH(k) BUCKETS %d PROPERTIES ("replication_num" = "%d");
		INSERT INTO test.t SELECT number FROM numbers("number" = "1000")`

	Expect(c.Query(ctx, fmt.Sprintf(statements, tablets, replicas))).Error().NotTo(HaveOccurred())
}

// ExpectEveryRow checks that the table has all the rows that StoreRows has written.
func (c DorisClient) ExpectEveryRow(ctx context.Context) {
	GinkgoHelper()

	Expect(c.Query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))
}
