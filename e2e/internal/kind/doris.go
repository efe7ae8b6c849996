package kind

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// DorisSimulator is the image that plays every kind of Doris node.
const DorisSimulator = "example.invalid/doris-simulator:1"

// DorisGroup returns the fields of a group of simulated nodes that behave as in one release: 2.1, 3.0 or 4.0.
// They are for the inside of a YAML mapping in flow style.
func DorisGroup(release string, replicas int) string {
	const fields = "image: %q, replicas: %d, envVars: [{name: SIMULATED_RELEASE, value: %q}]"
	return fmt.Sprintf(fields, DorisSimulator, replicas, release)
}

// DorisClient is the mysql program in an FE's pod.
type DorisClient struct {
	Namespace, Pod string
	User, Password string
}

// Query returns the rows of the statements, by column.
func (c DorisClient) Query(ctx context.Context, statements string) (rows []map[string]string, err error) {
	command := []string{"-n", c.Namespace, "exec", c.Pod, "-c", "fe", "--", "mysql", "-h127.0.0.1", "-P9030", "-u" + c.User}
	if c.Password != "" {
		command = append(command, "-p"+c.Password)
	}

	output, err := Try(ctx, "kubectl", append(command, "-B", "-e", statements)...)
	if err != nil {
		return nil, err
	}

	lines := strings.Split(output, "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, value := range strings.Split(line, "\t") {
			row[columns[i]] = value
		}

		rows = append(rows, row)
	}

	return rows, nil
}

// StoreRows creates the table test.t, with 1,000 rows.
func (c DorisClient) StoreRows(ctx context.Context, tablets, replicas int) {
	GinkgoHelper()

	const statements = `CREATE DATABASE test;
		CREATE TABLE test.t (k BIGINT) DISTRIBUTED BY HASH(k) BUCKETS %d PROPERTIES ("replication_num" = "%d");
		INSERT INTO test.t SELECT number FROM numbers("number" = "1000")`
	Expect(c.Query(ctx, fmt.Sprintf(statements, tablets, replicas))).Error().NotTo(HaveOccurred())
}

// HasEveryRow reads back what StoreRows has written.
func (c DorisClient) HasEveryRow(ctx context.Context) {
	GinkgoHelper()
	Expect(c.Query(ctx, "SELECT COUNT(*) FROM test.t")).To(ConsistOf(ConsistOf("1000")))
}
