package engine

import (
	"database/sql"
	"errors"
	"testing"

	"github.com/go-sql-driver/mysql"
	. "github.com/onsi/gomega"
)

func TestRefusals(t *testing.T) {
	w := classicWorld(t, 4, 3)
	w.start("broker-0")
	w.settle()
	before := w.State()

	for statement, text := range map[string]string{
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
	} {
		w.Expect(w.send("fe-3", root, "", statement)).To(And(refusedWith(
			"Error 1105 (HY000): errCode = 2, detailMessage = "), refusedWith(text)), statement)
	}

	w.Expect(w.State()).To(Equal(before))
}

func TestPrivilegesAndPasswords(t *testing.T) {
	w := classicWorld(t, 1, 1)
	w.do(`CREATE USER 'n'@'%' IDENTIFIED BY 'a''b\\c'; GRANT NODE_PRIV ON *.*.* TO 'n'@'%'`)
	w.do(`SET PASSWORD = '*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9'`)
	w.Expect(w.send("fe-0", root, "", "SHOW BACKENDS")).To(MatchError(&mysql.MySQLError{Number: 1045}))
	w.Expect(w.send("fe-0", root, "12345", "SHOW BACKENDS")).To(MatchError(&mysql.MySQLError{Number: 1045}))
	w.Expect(w.send("fe-0", root, "123456", "SHOW BACKENDS")).To(Succeed())
	w.Expect(w.send("fe-0", "n", `a'b\c`, `SHOW BACKENDS; ALTER SYSTEM ADD BACKEND "h:9050"`)).To(Succeed())

	for _, statement := range []string{"SHOW FRONTEND CONFIG", `ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`} {
		w.Expect(w.send("fe-0", "n", `a'b\c`, statement)).To(refusedWith("Access denied"))
	}

	w.Expect(w.send("fe-0", "admin", "", `ALTER SYSTEM DROPP BACKEND "h:9050"`)).To(refusedWith("Access denied"))
	w.Expect(w.send("fe-0", "admin", "", `ALTER USER 'root'@'%' IDENTIFIED BY 'x'`)).To(refusedWith("except root itself"))
}

func TestRowsOnTheWire(t *testing.T) {
	w := classicWorld(t, 1, 0)
	w.do(`ALTER SYSTEM ADD BROKER b "h:8000"`)
	db := w.connect(Network{Sim: w.Sim}, "fe-0", root, "")
	var name, port string
	var started sql.NullString
	w.Expect(db.QueryRow("show broker;").Scan(&name, new(any), &port, new(any), &started, new(any), new(any))).To(Succeed())
	w.Expect([]any{name, port, started.Valid}).To(Equal([]any{"b", "8000", false}))
	w.Expect(db.Exec("ALTER SYSTEM ADD BACKEND ?", "h:9050")).Error().To(HaveOccurred(), "a prepared statement")
}

func TestOnlyChangesAreWritesAndALostReplyBreaksTheConnection(t *testing.T) {
	w := classicWorld(t, 1, 0)
	var effects []string
	db := w.connect(Network{w.Sim, func(effect string, write func() error) error {
		effects = append(effects, effect)
		return errors.Join(write(), errors.New("lost"))
	}}, "fe-0", root, "")

	const add = `ALTER SYSTEM ADD BACKEND "h:9050"`
	w.Expect(db.Exec("SHOW BACKENDS")).Error().NotTo(HaveOccurred())
	w.Expect(db.Exec(add)).Error().To(MatchError(mysql.ErrInvalidConn))
	w.Expect(effects).To(And(ConsistOf(add), Equal(w.Statements())))
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("h"))
}
