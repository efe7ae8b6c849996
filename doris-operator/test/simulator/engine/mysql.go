package engine

import (
	"context"
	"crypto/sha1"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/log"
	"github.com/dolthub/vitess/go/vt/proto/query"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

const readBufferBytes = 4 << 10

var (
	errProcessEnded = errors.New("the process has ended")
	errPrepared     = refuse("Only plain text is supported for this statement")
)

// init turns off the library's log. It would report every refused login and every broken connection, which tests
// cause on purpose.
func init() {
	discard := func(...any) {}
	log.Info = discard
	log.Warning = discard
	log.Error = discard

	discardf := func(string, ...any) {}
	log.Infof = discardf
	log.Warningf = discardf
	log.Errorf = discardf
}

// sqlHandler serves one client of an FE. It implements the library's mysql.Handler and mysql.AuthServer.
type sqlHandler struct {
	network Network
	session session
}

// serveSQL serves an FE's query port.
func (n Network) serveSQL(fe *process, listener net.Listener) {
	handler := &sqlHandler{network: n, session: session{fe: fe}}

	// This cannot fail, because it is given a listener.
	server, _ := mysql.NewListenerWithConfig(mysql.ListenerConfig{
		Listener:           listener,
		AuthServer:         handler,
		Handler:            handler,
		ConnReadBufferSize: readBufferBytes,
	})

	server.ServerVersion = "5.7.99"
	server.TLSConfig = fe.serverTLSConfig()
	server.Accept()
}

// serverTLSConfig returns nil if the FE does not use TLS. If the FE's files are wrong, the configuration has no
// certificate, so that every handshake fails.
func (c Container) serverTLSConfig() *tls.Config {
	if !c.usesTLS() {
		return nil
	}

	fileAt := func(confKey string) []byte {
		return []byte(c.Files[c.Conf(confKey)])
	}

	config := &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(fileAt("tls_ca_certificate_path"))

	certificate, err := tls.X509KeyPair(fileAt("tls_certificate_path"), fileAt("tls_private_key_path"))
	if err == nil {
		config.Certificates = []tls.Certificate{certificate}
	}

	return config
}

// UserEntryWithHash checks a client's login.
// Source: MysqlProto.java.
func (h *sqlHandler) UserEntryWithHash(
	conn *mysql.Conn, salt []byte, name string, response []byte, _ net.Addr,
) (mysql.Getter, error) {
	h.network.Sim.mu.Lock()
	defer h.network.Sim.mu.Unlock()

	if h.session.fe.usesTLS() && !conn.TLSEnabled() {
		return nil, toWireError(refuse("Connections using insecure transport are prohibited"))
	}

	account := h.session.cluster().users[name]
	if account == nil || !provesPassword(response, salt, account.passwordHash) {
		return nil, toWireError(loginDenied(name))
	}

	h.session.user = name

	return nil, nil
}

// provesPassword checks a client's response in the method mysql_native_password. The stored hash is
// SHA1(SHA1(password)), and the response is SHA1(password) XOR SHA1(salt + stored hash).
// Source: MysqlPassword.java.
func provesPassword(response, salt []byte, passwordHash string) bool {
	if passwordHash == "" {
		return len(response) == 0
	}

	if len(response) != sha1.Size {
		return false
	}

	hashedTwice, _ := hex.DecodeString(strings.TrimPrefix(passwordHash, "*"))
	mask := sha1.Sum(slices.Concat(salt, hashedTwice))

	hashedOnce := make([]byte, sha1.Size)
	subtle.XORBytes(hashedOnce, mask[:], response)

	return fmt.Sprintf("*%X", sha1.Sum(hashedOnce)) == passwordHash
}

// ComQuery runs the statements that a client has sent.
func (h *sqlHandler) ComQuery(_ context.Context, conn *mysql.Conn, text string, send mysql.ResultSpoolFn) error {
	// A real FE answers only once it has locked and read every table.
	// Source: TabletHealthProcDir.java.
	if strings.Contains(text, tabletHealthPath) {
		duration := h.network.Sim.countHealthQuery()
		time.Sleep(duration)
	}

	result, err := h.run(text)
	if err != nil {
		// Any error other than Doris's own breaks the connection without an answer.
		if _, isDorisError := errors.AsType[Error](err); !isDorisError {
			conn.Close()
		}

		return toWireError(err)
	}

	const moreResults = false

	return send(result.toWire(), moreResults)
}

// run runs a text. If it holds a change, it goes through the network's hook, and is recorded.
func (h *sqlHandler) run(text string) (Result, error) {
	sim := h.network.Sim
	changes := isChange(text)

	var result Result

	execute := func() error {
		sim.mu.Lock()
		defer sim.mu.Unlock()

		if !h.session.fe.serving {
			return errProcessEnded
		}

		if changes {
			sim.statements = append(sim.statements, text)
		}

		var err error

		result, err = sim.execute(&h.session, text)

		return err
	}

	var err error
	if changes {
		err = h.network.write(sim.describeEffect(text), execute)
	} else {
		err = execute()
	}

	return result, err
}

// countHealthQuery takes the lock, counts a query for the tablets' health, and returns how long that query takes.
func (s *Sim) countHealthQuery() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.healthQueries++

	return s.HealthQueryTime
}

// describeEffect takes the lock, and returns a statement with the names of pods in place of their IP addresses. So
// the description is the same in every run.
func (s *Sim) describeEffect(statement string) string {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, proc := range s.processes {
		statement = strings.ReplaceAll(statement, `"`+proc.IP+":", `"`+proc.Pod+":")
	}

	return statement
}

func toWireError(err error) error {
	if dorisError, isDorisError := errors.AsType[Error](err); isDorisError {
		return mysql.NewSQLError(dorisError.Number, dorisError.State, "%s", dorisError.Message)
	}

	return err
}

func (r Result) toWire() *sqltypes.Result {
	wire := &sqltypes.Result{}

	for _, column := range r.Columns {
		field := &query.Field{Name: column, Type: sqltypes.VarChar, Charset: mysql.CharacterSetUtf8}
		wire.Fields = append(wire.Fields, field)
	}

	for _, row := range r.Rows {
		// The zero Value is NULL.
		values := make([]sqltypes.Value, len(row))

		for i, text := range row {
			if text != Null {
				values[i] = sqltypes.NewVarChar(text)
			}
		}

		wire.Rows = append(wire.Rows, values)
	}

	return wire
}

// ComMultiQuery runs all the statements at once, so no text remains for another call.
func (h *sqlHandler) ComMultiQuery(
	ctx context.Context, conn *mysql.Conn, text string, send mysql.ResultSpoolFn,
) (string, error) {
	return "", h.ComQuery(ctx, conn, text, send)
}

// ComPrepare refuses every prepared statement, as Doris may do for an administrative one.
func (*sqlHandler) ComPrepare(context.Context, *mysql.Conn, string, *mysql.PrepareData) ([]*query.Field, error) {
	return nil, toWireError(errPrepared)
}

func (*sqlHandler) ComStmtExecute(
	context.Context, *mysql.Conn, *mysql.PrepareData, func(*sqltypes.Result) error,
) error {
	return toWireError(errPrepared)
}

func (h *sqlHandler) AuthMethods() []mysql.AuthMethod {
	return []mysql.AuthMethod{mysql.NewMysqlNativeAuthMethod(h, h)}
}

func (*sqlHandler) DefaultAuthMethodDescription() mysql.AuthMethodDescription {
	return mysql.MysqlNativePassword
}

func (*sqlHandler) ParserOptionsForConnection(*mysql.Conn) (sqlparser.ParserOptions, error) {
	return sqlparser.ParserOptions{}, nil
}

// The library's interfaces demand the methods below, which the simulator does not need.

func (*sqlHandler) HandleUser(string, net.Addr) bool            { return true }
func (*sqlHandler) NewConnection(*mysql.Conn)                   {}
func (*sqlHandler) ConnectionClosed(*mysql.Conn)                {}
func (*sqlHandler) ConnectionAuthenticated(*mysql.Conn) error   { return nil }
func (*sqlHandler) ConnectionAborted(*mysql.Conn, string) error { return nil }
func (*sqlHandler) ComInitDB(*mysql.Conn, string) error         { return nil }
func (*sqlHandler) ComResetConnection(*mysql.Conn) error        { return nil }
func (*sqlHandler) WarningCount(*mysql.Conn) uint16             { return 0 }
