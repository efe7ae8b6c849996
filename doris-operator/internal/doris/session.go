package doris

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"

	"github.com/go-sql-driver/mysql"
)

// accessDeniedCode is the number of MySQL's error ER_ACCESS_DENIED_ERROR.
const accessDeniedCode = 1045

// session is one connection to one FE.
type session struct {
	conn *sql.Conn
	pool *sql.DB
}

// connect opens a session. It returns errLoginRefused if the FE rejects the account or its password.
func (c MySQLClient) connect(ctx context.Context, address string, account Account, files *TLSFiles) (*session, error) {
	connector, err := c.connector(address, account, files)
	if err != nil {
		return nil, err
	}

	pool := sql.OpenDB(connector)

	conn, err := pool.Conn(ctx)
	if err != nil {
		_ = pool.Close()

		serverError, isServerError := errors.AsType[*mysql.MySQLError](err)
		if isServerError && serverError.Number == accessDeniedCode {
			return nil, errLoginRefused
		}

		return nil, err
	}

	return &session{conn: conn, pool: pool}, nil
}

func (c MySQLClient) connector(address string, account Account, files *TLSFiles) (driver.Connector, error) {
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = address
	config.User = account.User
	config.Passwd = account.Password
	config.Logger = &mysql.NopLogger{}

	if files != nil {
		tlsConfig, err := files.clientConfig()
		if err != nil {
			return nil, err
		}

		config.TLS = tlsConfig
	}

	if c.Dial != nil {
		config.DialFunc = func(ctx context.Context, _, address string) (net.Conn, error) {
			return c.Dial(ctx, address)
		}
	}

	return mysql.NewConnector(config)
}

func (s *session) close() {
	_ = s.conn.Close()
	_ = s.pool.Close()
}

// execute runs a statement that returns no rows.
func (s *session) execute(ctx context.Context, statement string) error {
	_, err := s.conn.ExecContext(ctx, statement)

	return asRefusal(err)
}

// query runs a statement and returns its rows. If the answer breaks off, it returns the rows so far with the error.
//
// It takes no arguments for placeholders, because Doris may refuse to prepare an administrative statement.
func (s *session) query(ctx context.Context, statement string) ([]row, error) {
	rows, err := s.conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, asRefusal(err)
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return nil, asRefusal(err)
	}

	var result []row

	for rows.Next() {
		next, err := scanRow(rows, columns)
		if err != nil {
			return result, asRefusal(err)
		}

		result = append(result, next)
	}

	return result, asRefusal(rows.Err())
}

func scanRow(rows *sql.Rows, columns []string) (row, error) {
	values := make([]sql.NullString, len(columns))

	destinations := make([]any, len(columns))
	for i := range values {
		destinations[i] = &values[i]
	}

	if err := rows.Scan(destinations...); err != nil {
		return nil, err
	}

	scanned := row{}
	for i, column := range columns {
		scanned[column] = values[i].String
	}

	return scanned, nil
}
