package mysqlcli

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/spf13/pflag"
)

const (
	defaultConnectTimeoutSeconds = 5
	readTimeout                  = 30 * time.Second
)

// statementPattern matches one statement: everything up to a semicolon that is outside quotes.
var statementPattern = regexp.MustCompile(`(?s)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^;])+`)

// Client is one run of the program.
type Client struct {
	// Password is the value of the environment variable MYSQL_PWD.
	Password string
	// Dial opens a connection. If it is nil, TCP is used.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Output receives the results.
	Output io.Writer
}

// options are the flags of the command line.
type options struct {
	host                  string
	port                  string
	user                  string
	password              string
	execute               string
	connectTimeoutSeconds int
	skipColumnNames       bool
}

func parseFlags(args []string) (options, error) {
	var parsed options

	flags := pflag.NewFlagSet("mysql", pflag.ContinueOnError)
	flags.StringVarP(&parsed.host, "host", "h", "", "the server's host")
	flags.StringVarP(&parsed.port, "port", "P", "", "the server's port")
	flags.StringVarP(&parsed.user, "user", "u", "", "the user")
	flags.StringVarP(&parsed.password, "password", "p", "", "the password, in place of MYSQL_PWD")
	flags.StringVarP(&parsed.execute, "execute", "e", "", "the statements to run")
	flags.IntVar(&parsed.connectTimeoutSeconds, "connect-timeout", defaultConnectTimeoutSeconds, "in seconds")
	flags.BoolVar(&parsed.skipColumnNames, "skip-column-names", false, "print no header")
	flags.BoolP("batch", "B", false, "ignored, because there is no other mode")

	if err := flags.Parse(args); err != nil {
		return options{}, err
	}

	return parsed, nil
}

// Run sends the statements one by one, and stops at the first that fails. An error from the server is worded like the
// real program's, because the entry points look for that text.
func (c Client) Run(ctx context.Context, args []string) error {
	err := c.run(ctx, args)
	if serverError, isServerError := errors.AsType[*mysql.MySQLError](err); isServerError {
		return fmt.Errorf("ERROR %d (%s): %s", serverError.Number, serverError.SQLState[:], serverError.Message)
	}

	return err
}

func (c Client) run(ctx context.Context, args []string) error {
	flags, err := parseFlags(args)
	if err != nil {
		return err
	}

	connector, err := mysql.NewConnector(c.driverConfig(flags))
	if err != nil {
		return err
	}

	db := sql.OpenDB(connector)
	defer db.Close()

	// All statements must use one connection, because they may set variables of the session.
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()

	for _, statement := range statementPattern.FindAllString(flags.execute, -1) {
		if err := c.queryAndPrint(ctx, conn, statement, flags); err != nil {
			return err
		}
	}

	return nil
}

func (c Client) driverConfig(flags options) *mysql.Config {
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = net.JoinHostPort(flags.host, flags.port)
	config.DialFunc = c.Dial
	config.User = flags.user
	config.Passwd = cmp.Or(flags.password, c.Password)
	config.Timeout = time.Duration(flags.connectTimeoutSeconds) * time.Second
	config.ReadTimeout = readTimeout
	config.Logger = &mysql.NopLogger{}

	return config
}

// queryAndPrint runs a statement, and prints a line for each row, with tabs between the values.
func (c Client) queryAndPrint(ctx context.Context, conn *sql.Conn, statement string, flags options) error {
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return err
	}

	if len(columns) > 0 && !flags.skipColumnNames {
		fmt.Fprintln(c.Output, strings.Join(columns, "\t"))
	}

	for rows.Next() {
		values, err := scanAsText(rows, len(columns))
		if err != nil {
			return err
		}

		fmt.Fprintln(c.Output, strings.Join(values, "\t"))
	}

	return rows.Err()
}

// scanAsText returns the values of the current row, with the word NULL for a value that is missing.
func scanAsText(rows *sql.Rows, columns int) ([]string, error) {
	values := make([]sql.NullString, columns)

	destinations := make([]any, columns)
	for i := range values {
		destinations[i] = &values[i]
	}

	if err := rows.Scan(destinations...); err != nil {
		return nil, err
	}

	texts := make([]string, columns)

	for i, value := range values {
		texts[i] = "NULL"
		if value.Valid {
			texts[i] = value.String
		}
	}

	return texts, nil
}
