package engine

import (
	"database/sql"
	"errors"
	"testing"

	"github.com/go-sql-driver/mysql"
	. "github.com/onsi/gomega"
)

func TestARefusedStatementChangesNothing(t *testing.T) {
	bed := classicCluster(t, 4, 3)
	bed.start("broker-0")
	bed.settle()
	before := bed.State()

	errorsByStatement := map[string]string{
		`ALTER SYSTEM ADD FOLLOWER "{fe-1}:9010"`:                     "frontend already exists",
		`ALTER SYSTEM DROP FOLLOWER "h:9010"`:                         "frontend does not exist[h:9010]",
		`ALTER SYSTEM DROP OBSERVER "{fe-1}:9010"`:                    "OBSERVER does not exist[",
		`ALTER SYSTEM DROP FOLLOWER "{fe-0}:9010"`:                    "can not drop current master node.",
		`ALTER SYSTEM DROP OBSERVER "{fe-3}:9010", "h:9010"`:          "Syntax error",
		`ALTER SYSTEM ADD BACKEND "h:9050", "{be-0}:9050"`:            "Same backend already exists[",
		`ALTER SYSTEM DROPP BACKEND "{be-0}:9050", "h:9050"`:          "backend does not exists[h:9050]",
		`ALTER SYSTEM DROP BACKEND "{be-0}:9050"`:                     "use DROPP instead of DROP",
		`ALTER SYSTEM DECOMMISSION BACKEND "h:9050"`:                  "Backend does not exist[h:9050]",
		`CANCEL DECOMMISSION BACKEND "h:9050"`:                        "Backend does not exist[h:9050]",
		`ALTER SYSTEM ADD BROKER broker001 "{broker-0}:8000"`:         "has already in brokers.",
		"ALTER SYSTEM DROP BROKER `broker001` 'h:8000'":               "Broker(h:8000) has not in brokers.",
		`ALTER SYSTEM DROP BROKER other "h:8000"`:                     "Unknown broker name(other)",
		`ADMIN SET FRONTEND CONFIG ("a" = "true", "b" = "true")`:      "not equal to 1",
		`SET PASSWORD FOR 'root'@'%' = PASSWORD('x')`:                 "except root itself",
		`SET PASSWORD = 'not a hash'`:                                 "41-digit",
		`SET PASSWORD FOR 'root'@'%' = PASSWORD('it's'); SHOW BROKER`: "Syntax error",
	}

	for statement, want := range errorsByStatement {
		err := bed.send("fe-3", rootUser, "", statement)

		bed.Expect(err).To(beRefusedWith("Error 1105 (HY000): errCode = 2, detailMessage = "), statement)
		bed.Expect(err).To(beRefusedWith(want), statement)
	}

	bed.Expect(bed.State()).To(Equal(before))
}

func TestPrivilegesAndPasswords(t *testing.T) {
	const password = `a'b\c`

	bed := classicCluster(t, 1, 1)
	bed.mustExec(`CREATE USER 'n'@'%' IDENTIFIED BY 'a''b\\c'; GRANT NODE_PRIV ON *.*.* TO 'n'@'%'`)

	// This gives root the password 123456.
	bed.mustExec(`SET PASSWORD = '*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9'`)

	beDeniedLogin := MatchError(&mysql.MySQLError{Number: 1045})
	bed.Expect(bed.send("fe-0", rootUser, "", "SHOW BACKENDS")).To(beDeniedLogin)
	bed.Expect(bed.send("fe-0", rootUser, "12345", "SHOW BACKENDS")).To(beDeniedLogin)
	bed.Expect(bed.send("fe-0", rootUser, "123456", "SHOW BACKENDS")).To(Succeed())

	// NODE_PRIV allows changes to nodes, and no access to settings.
	asNodeAccount := func(statement string) error { return bed.send("fe-0", "n", password, statement) }
	bed.Expect(asNodeAccount(`SHOW BACKENDS; ALTER SYSTEM ADD BACKEND "h:9050"`)).To(Succeed())
	bed.Expect(asNodeAccount("SHOW FRONTEND CONFIG")).To(beRefusedWith("Access denied"))
	bed.Expect(asNodeAccount(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)).To(
		beRefusedWith("Access denied"))

	// admin may change neither nodes nor root's password.
	asAdmin := func(statement string) error { return bed.send("fe-0", "admin", "", statement) }
	bed.Expect(asAdmin(`ALTER SYSTEM DROPP BACKEND "h:9050"`)).To(beRefusedWith("Access denied"))
	bed.Expect(asAdmin(`ALTER USER 'root'@'%' IDENTIFIED BY 'x'`)).To(beRefusedWith("except root itself"))
}

func TestRowsOnTheWire(t *testing.T) {
	bed := classicCluster(t, 1, 0)
	bed.mustExec(`ALTER SYSTEM ADD BROKER b "h:8000"`)
	db := bed.connect(Network{Sim: bed.Sim}, "fe-0", rootUser, "")

	var name, port string
	var startTime sql.NullString
	var ignored any

	row := db.QueryRow("show broker;")
	bed.Expect(row.Scan(&name, &ignored, &port, &ignored, &startTime, &ignored, &ignored)).To(Succeed())

	bed.Expect(name).To(Equal("b"))
	bed.Expect(port).To(Equal("8000"))
	bed.Expect(startTime.Valid).To(BeFalse())
	bed.Expect(db.Exec("ALTER SYSTEM ADD BACKEND ?", "h:9050")).Error().To(HaveOccurred(), "a prepared statement")
}

func TestOnlyChangesAreWritesAndALostReplyBreaksTheConnection(t *testing.T) {
	const addBackend = `ALTER SYSTEM ADD BACKEND "h:9050"`

	bed := classicCluster(t, 1, 0)

	var effects []string

	loseReply := func(effect string, write func() error) error {
		effects = append(effects, effect)

		if err := write(); err != nil {
			return err
		}

		return errors.New("the reply is lost")
	}
	db := bed.connect(Network{Sim: bed.Sim, Writes: loseReply}, "fe-0", rootUser, "")

	bed.Expect(db.Exec("SHOW BACKENDS")).Error().NotTo(HaveOccurred())
	bed.Expect(db.Exec(addBackend)).Error().To(MatchError(mysql.ErrInvalidConn))

	bed.Expect(effects).To(ConsistOf(addBackend))
	bed.Expect(effects).To(Equal(bed.Statements()))
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(ConsistOf("h"))
}
