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
	"strings"
	"time"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/log"
	"github.com/dolthub/vitess/go/vt/proto/query"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// The library logs every refused login and broken connection, which tests cause on purpose.
func init() {
	quiet := func(...any) {}
	quietf := func(string, ...any) {}
	log.Info, log.Warning, log.Error, log.Infof, log.Warningf, log.Errorf = quiet, quiet, quiet, quietf, quietf, quietf
}

var errGone = errors.New("the process has ended")

// connection is one client of an FE.
type connection struct {
	Network
	session
}

func (n Network) serveSQL(fe *process, pipe net.Listener) {
	c := &connection{n, session{fe: fe}}
	server, _ := mysql.NewListenerWithConfig(mysql.ListenerConfig{
		Listener:           pipe,
		AuthServer:         c,
		Handler:            c,
		ConnReadBufferSize: 4 << 10,
	})

	server.ServerVersion = "5.7.99"
	server.TLSConfig = fe.tlsConfig()
	server.Accept()
}

// tlsConfig has no certificate if the files are wrong, so that every handshake fails.
func (c Container) tlsConfig() *tls.Config {
	if c.Conf("enable_tls") != "true" {
		return nil
	}

	file := func(key string) []byte { return []byte(c.Files[c.Conf(key)]) }
	config := &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM(file("tls_ca_certificate_path"))

	if pair, err := tls.X509KeyPair(file("tls_certificate_path"), file("tls_private_key_path")); err == nil {
		config.Certificates = []tls.Certificate{pair}
	}

	return config
}

// UserEntryWithHash follows MysqlProto.java.
func (c *connection) UserEntryWithHash(
	conn *mysql.Conn, salt []byte, name string, response []byte, _ net.Addr,
) (mysql.Getter, error) {
	defer c.Sim.lock()()

	if c.fe.Conf("enable_tls") == "true" && !conn.TLSEnabled() {
		return nil, onWire(refuse("Connections using insecure transport are prohibited"))
	}

	if user := c.cluster().users[name]; user == nil || !proves(response, salt, user.hash) {
		return nil, onWire(accessDenied(name))
	}

	c.user = name

	return nil, nil
}

// proves is mysql_native_password.
// Source: MysqlPassword.java.
func proves(response, salt []byte, hash string) bool {
	if hash == "" || len(response) != sha1.Size {
		return hash == "" && len(response) == 0
	}

	twice, _ := hex.DecodeString(strings.TrimPrefix(hash, "*"))
	once := sha1.Sum(fmt.Appendf(nil, "%s%s", salt, twice))
	subtle.XORBytes(once[:], once[:], response)

	return fmt.Sprintf("*%X", sha1.Sum(once[:])) == hash
}

func onWire(err error) error {
	if refusal, is := errors.AsType[Error](err); is {
		return mysql.NewSQLError(refusal.Number, refusal.State, "%s", refusal.Message)
	}

	return err
}

func (c *connection) ComQuery(_ context.Context, conn *mysql.Conn, text string, send mysql.ResultSpoolFn) (err error) {
	var result Result

	if strings.Contains(text, healthPath) {
		time.Sleep(c.Sim.beginHealthWalk())
	}

	changing := changes(text)
	run := func() (err error) {
		defer c.Sim.lock()()

		if !c.fe.serving {
			return errGone
		}

		if changing {
			c.Sim.statements = append(c.Sim.statements, text)
		}

		result, err = c.Sim.execute(&c.session, text)

		return err
	}

	if changing {
		err = c.Writes(c.Sim.effect(text), run)
	} else {
		err = run()
	}

	if err == nil {
		return send(result.onWire(), false)
	}

	if _, refused := errors.AsType[Error](err); !refused {
		conn.Close()
	}

	return onWire(err)
}

// beginHealthWalk returns how long it takes. The FE answers only once it has locked and read every table.
// Source: TabletHealthProcDir.java.
func (s *Sim) beginHealthWalk() time.Duration {
	defer s.lock()()

	s.healthWalks++

	return s.HealthWalk
}

func (r Result) onWire() *sqltypes.Result {
	result := &sqltypes.Result{}
	for _, column := range r.Columns {
		result.Fields = append(result.Fields, &query.Field{
			Name:    column,
			Type:    sqltypes.VarChar,
			Charset: mysql.CharacterSetUtf8,
		})
	}

	for _, row := range r.Rows {
		values := make([]sqltypes.Value, len(row))
		for i, text := range row {
			if text != Null {
				values[i] = sqltypes.NewVarChar(text)
			}
		}

		result.Rows = append(result.Rows, values)
	}

	return result
}

func (c *connection) ComMultiQuery(
	ctx context.Context, conn *mysql.Conn, text string, send mysql.ResultSpoolFn,
) (string, error) {
	return "", c.ComQuery(ctx, conn, text, send)
}

var errPrepared = refuse("Only plain text is supported for this statement")

func (*connection) ComPrepare(context.Context, *mysql.Conn, string, *mysql.PrepareData) ([]*query.Field, error) {
	return nil, onWire(errPrepared)
}

func (*connection) ComStmtExecute(
	context.Context, *mysql.Conn, *mysql.PrepareData, func(*sqltypes.Result) error,
) error {
	return onWire(errPrepared)
}

func (c *connection) AuthMethods() []mysql.AuthMethod {
	return []mysql.AuthMethod{mysql.NewMysqlNativeAuthMethod(c, c)}
}

func (*connection) DefaultAuthMethodDescription() mysql.AuthMethodDescription {
	return mysql.MysqlNativePassword
}

func (*connection) ParserOptionsForConnection(*mysql.Conn) (sqlparser.ParserOptions, error) {
	return sqlparser.ParserOptions{}, nil
}

func (*connection) HandleUser(string, net.Addr) bool            { return true }
func (*connection) NewConnection(*mysql.Conn)                   {}
func (*connection) ConnectionClosed(*mysql.Conn)                {}
func (*connection) ConnectionAuthenticated(*mysql.Conn) error   { return nil }
func (*connection) ConnectionAborted(*mysql.Conn, string) error { return nil }
func (*connection) ComInitDB(*mysql.Conn, string) error         { return nil }
func (*connection) ComResetConnection(*mysql.Conn) error        { return nil }
func (*connection) WarningCount(*mysql.Conn) uint16             { return 0 }
