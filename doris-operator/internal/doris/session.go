package doris

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"net"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

const badLogin = 1045

var errDenied = errors.New("Doris refuses the login") //nolint:staticcheck // A name.

// session is one connection to one FE.
type session struct {
	*sql.Conn
	pool *sql.DB
}

// connect returns errDenied if it is the login that fails.
func (n Network) connect(ctx context.Context, address string, account Account, files *TLSFiles) (*session, error) {
	tlsConfig, err := files.config()
	if err != nil {
		return nil, err
	}

	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = address
	config.TLS = tlsConfig
	config.User = account.User
	config.Passwd = account.Password
	config.Logger = &mysql.NopLogger{}
	if n.Dial != nil {
		config.DialFunc = func(ctx context.Context, _, address string) (net.Conn, error) { return n.Dial(ctx, address) }
	}

	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}

	pool := sql.OpenDB(connector)
	conn, err := pool.Conn(ctx)
	if err == nil {
		return &session{Conn: conn, pool: pool}, nil
	}

	_ = pool.Close()

	if refusal, is := errors.AsType[*mysql.MySQLError](err); is && refusal.Number == badLogin {
		return nil, errDenied
	}

	return nil, err
}

func (s *session) close() {
	_ = s.Close()
	_ = s.pool.Close()
}

// config checks the chain and not the name: FEs are called at pod addresses, which no certificate lists.
func (f *TLSFiles) config() (*tls.Config, error) {
	if f == nil {
		return nil, nil
	}

	roots := x509.NewCertPool()
	pair, err := tls.X509KeyPair(f.Cert, f.Key)
	if err != nil || !roots.AppendCertsFromPEM(f.CA) {
		return nil, errors.New("the files at fe.conf's tls_ paths are not a PEM certificate, its key and its CA")
	}

	return &tls.Config{
		MinVersion:         tls.VersionTLS12,
		Certificates:       []tls.Certificate{pair},
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection does it.
		VerifyConnection: func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
			for _, cert := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(cert)
			}

			_, err := state.PeerCertificates[0].Verify(options)

			return err
		},
	}, nil
}

// query sends plain text, since Doris may not prepare administrative statements.
func (s *session) query(ctx context.Context, statement string) (result []row, err error) {
	rows, err := s.QueryContext(ctx, statement)
	if err != nil {
		return nil, asRefusal(err)
	}
	defer rows.Close()

	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		values := make([]any, len(columns))
		for i := range values {
			values[i] = new(sql.NullString)
		}

		err = rows.Scan(values...)

		r := row{}
		for i, column := range columns {
			r[column] = values[i].(*sql.NullString).String
		}

		result = append(result, r)
	}

	return result, asRefusal(errors.Join(err, rows.Err()))
}

func asRefusal(err error) error {
	refusal, is := errors.AsType[*mysql.MySQLError](err)
	if !is {
		return err
	}

	text := refusal.Message
	if i := strings.LastIndex(text, "detailMessage = "); i >= 0 {
		text = text[i+len("detailMessage = "):]
	}

	// A syntax error quotes its statement.
	return Refusal(passwordHash.ReplaceAllString(text, "(redacted)"))
}

var (
	passwordHash = regexp.MustCompile(`\*[0-9A-F]{40}`)
	networkFault = regexp.MustCompile(`connection refused|no such host|no route to host|x509: [^":(]*[a-z]|remote error: tls: [a-z ]+|server does not support TLS|fe\.conf's .*`)
)

// cause leaves out the port numbers and times that would change a status on every try.
func cause(err error) string {
	if refusal, is := errors.AsType[Refusal](err); is {
		return string(refusal)
	}

	if fault := networkFault.FindString(err.Error()); fault != "" {
		return fault
	}

	if errors.Is(err, errUnreadable) || errors.Is(err, errDenied) {
		return err.Error()
	}

	return "no answer"
}
