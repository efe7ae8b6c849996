// Package mysqlcli is `mysql --batch`, as far as Doris's entry points, the guard and the tests use it.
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

// Client is one run of the program.
type Client struct {
	// Password is MYSQL_PWD.
	Password string
	// Dial is the system's if nil.
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
	Output io.Writer
}

// statements are cut at semicolons outside quotes, and sent one by one.
var statements = regexp.MustCompile(`(?s)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^;])+`)

// Run stops at the first statement that fails. Its error begins like the real program's, which the scripts match.
func (c Client) Run(ctx context.Context, args []string) error {
	err := c.run(ctx, args)
	if refusal, is := errors.AsType[*mysql.MySQLError](err); is {
		return fmt.Errorf("ERROR %d (%s): %s", refusal.Number, refusal.SQLState[:], refusal.Message)
	}

	return err
}

func (c Client) run(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("mysql", pflag.ContinueOnError)
	host := flags.StringP("host", "h", "", "")
	port := flags.StringP("port", "P", "", "")
	user := flags.StringP("user", "u", "", "")
	password := flags.StringP("password", "p", "", "")
	text := flags.StringP("execute", "e", "", "")
	seconds := flags.Int("connect-timeout", 5, "")
	skipNames := flags.Bool("skip-column-names", false, "")
	flags.BoolP("batch", "B", false, "")

	if err := flags.Parse(args); err != nil {
		return err
	}

	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = net.JoinHostPort(*host, *port)
	config.DialFunc = c.Dial
	config.User = *user
	config.Passwd = cmp.Or(*password, c.Password)
	config.Timeout = time.Duration(*seconds) * time.Second
	config.ReadTimeout = 30 * time.Second
	config.Logger = &mysql.NopLogger{}

	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}

	db := sql.OpenDB(connector)
	defer db.Close()

	session, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()

	for _, statement := range statements.FindAllString(*text, -1) {
		if err := c.print(ctx, session, statement, !*skipNames); err != nil {
			return err
		}
	}

	return nil
}

func (c Client) print(ctx context.Context, session *sql.Conn, statement string, withNames bool) error {
	rows, err := session.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return err
	}

	if withNames && len(columns) > 0 {
		fmt.Fprintln(c.Output, strings.Join(columns, "\t"))
	}

	for rows.Next() {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = &sql.NullString{}
		}

		if err := rows.Scan(values...); err != nil {
			return err
		}

		texts := make([]string, len(columns))
		for i, value := range values {
			texts[i] = "NULL"
			if value := value.(*sql.NullString); value.Valid {
				texts[i] = value.String
			}
		}

		fmt.Fprintln(c.Output, strings.Join(texts, "\t"))
	}

	return rows.Err()
}
