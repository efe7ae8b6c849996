package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Error is a refusal, as MySQL's protocol has it.
type Error struct {
	Number         int
	State, Message string
}

func (e Error) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.Number, e.State, e.Message)
}

func refuse(format string, args ...any) error {
	return Error{1105, "HY000", "errCode = 2, detailMessage = " + fmt.Sprintf(format, args...)}
}

var errNoMaster = refuse("Node catalog is not ready, please wait for a while.")

// Null is a Result's NULL.
const Null = `\N`

// Result has no Columns if the statement has no result.
type Result struct {
	Columns []string
	Rows    [][]string
}

type session struct {
	fe   *process
	user string
	// local is true once forward_to_master is off.
	local bool
	// asyncCommit is true once group_commit is async_mode.
	asyncCommit bool
}

func (s *session) cluster() *cluster { return s.fe.metadata.cluster }

func (s *session) master() *process {
	if master := s.cluster().master; master != nil && master.serving {
		return master
	}

	return nil
}

// call is a statement that may run.
type call struct {
	*Sim
	*session
	arguments
	c *cluster
}

// release is that of the FE which runs the statement.
func (x call) release() Release { return x.releaseOf(cmp.Or(x.master(), x.fe)) }

type statement struct {
	syntax *regexp.Regexp
	// needs lists the privileges of which it takes one.
	needs string
	// It has one of the two. A change goes to the master.
	read   func(call) (Result, error)
	change func(call) error
}

// The syntax is from DorisParser.g4 and sql_parser.cup, and the privileges from PrivPredicate.java.
var statements = []statement{
	{syntax: pattern(`SHOW FRONTENDS`), read: listingNodes(forwarded(showFrontends))},
	{syntax: pattern(`SHOW BACKENDS`), read: listingNodes(forwarded(showBackends))},
	{syntax: pattern(`SHOW BROKER`), needs: "ADMIN/NODE", read: forwarded(showBrokers)},
	{syntax: pattern(`SHOW PROC <text>`), needs: "ADMIN/NODE", read: forwarded(showProc)},
	{syntax: pattern(`(?:ADMIN )?SHOW FRONTEND CONFIG(?: LIKE <text>)?`), needs: "ADMIN", read: showSettings},
	{syntax: pattern(`ADMIN SET (ALL FRONTENDS|FRONTEND) CONFIG <properties>`), needs: "ADMIN", change: changeSetting},
	{syntax: pattern(`SHOW ALL GRANTS`), needs: "ADMIN", read: showGrants},
	{syntax: pattern(`SET group_commit = (async_mode|off_mode)`), read: setGroupCommit},
	{
		syntax: pattern(`SET forward_to_master = (true|false)`),
		read: func(x call) (Result, error) {
			x.local = strings.EqualFold(x.text(0), "false")
			return Result{}, nil
		},
	},

	{syntax: pattern(`ALTER SYSTEM ADD (FOLLOWER|OBSERVER) <text>`), needs: "NODE", change: onNodes(addFrontend)},
	{syntax: pattern(`ALTER SYSTEM DROP (FOLLOWER|OBSERVER) <text>`), needs: "NODE", change: onNodes(dropFrontend)},
	{
		syntax: pattern(`ALTER SYSTEM ADD BACKEND <texts>(?: PROPERTIES <properties>)?`),
		needs:  "NODE",
		change: onNodes(addBackends),
	},
	{syntax: pattern(`ALTER SYSTEM (DROPP?) BACKEND <texts>`), needs: "NODE", change: onNodes(dropBackends)},
	{syntax: pattern(`ALTER SYSTEM DECOMMISSION BACKEND <texts>`), needs: "NODE", change: onNodes(decommission)},
	{syntax: pattern(`CANCEL DECOMMISSION BACKEND <texts>`), needs: "NODE", change: onNodes(cancelDecommission)},
	{syntax: pattern(`ALTER SYSTEM ADD BROKER <name> <texts>`), needs: "NODE", change: addBrokers},
	{syntax: pattern(`ALTER SYSTEM DROP BROKER <name> <texts>`), needs: "NODE", change: dropBrokers},

	{
		syntax: pattern(`CREATE USER (IF NOT EXISTS )?<user>(?: IDENTIFIED BY( PASSWORD)? <text>)?`),
		needs:  "ADMIN",
		change: createUser,
	},
	{syntax: pattern(`ALTER USER <user> IDENTIFIED BY( PASSWORD)? <text>`), change: alterUser},
	{syntax: pattern(`SET PASSWORD(?: FOR ('?\w+)( @ '25)?)? = (?:<text>|PASSWORD \( <text> \))`), change: setPassword},
	{
		syntax: pattern(`GRANT ((?:NODE|ADMIN)_PRIV(?: , (?:NODE|ADMIN)_PRIV)*) ON \* \. \* \. \* TO <user>`),
		needs:  "ADMIN",
		change: grant,
	},

	{syntax: pattern(`CREATE DATABASE (IF NOT EXISTS )?<name>`), needs: "ADMIN", change: createDatabase},
	{
		syntax: pattern(`CREATE TABLE <table> \( .+ \) DISTRIBUTED BY HASH \( \w+ \) BUCKETS <number>(?: PROPERTIES <properties>)?`),
		needs:  "ADMIN",
		change: createTable,
	},
	{
		syntax: pattern(`ALTER TABLE <table> MODIFY PARTITION \( \* \) SET <properties>`),
		needs:  "ADMIN",
		change: onTable(setReplicas),
	},
	{syntax: pattern(`DROP TABLE <table>( FORCE)?`), needs: "ADMIN", change: onTable(dropTable)},
	{
		syntax: pattern(`INSERT INTO <table> SELECT number FROM numbers <properties>`),
		needs:  "ADMIN",
		change: onTable(insertNumbers),
	},
	{syntax: pattern(`SELECT COUNT \( \* \) FROM <table>`), needs: "ADMIN", read: countRows},
}

// listingNodes takes only SELECT_PRIV on information_schema in 4.0, which every account has.
// Source: ShowFrontendsCommand.java, ShowBackendsCommand.java, RoleManager.java; before that, ShowFrontendsStmt.java.
func listingNodes(read func(call) (Result, error)) func(call) (Result, error) {
	const needs = "ADMIN/NODE"

	return func(x call) (Result, error) {
		if x.release() < Release40 && !x.c.users[x.user].has(needs) {
			return Result{}, lacks(needs)
		}

		return read(x)
	}
}

// forwarded follows StmtExecutor.java and Env.java.
func forwarded(read func(call) (Result, error)) func(call) (Result, error) {
	return func(x call) (Result, error) {
		if !x.local && x.master() == nil {
			return Result{}, errNoMaster
		}

		return read(x)
	}
}

type parsed struct {
	statement
	arguments
}

// parse takes several statements at once, as Doris does, so a literal that ends early does its damage.
// Source: ConnectProcessor.java.
func parse(text string) (all []parsed, err error) {
	texts, err := split(text)
	for _, one := range texts {
		i := slices.IndexFunc(statements, func(s statement) bool { return s.syntax.MatchString(one) })
		if i < 0 {
			return nil, refuse("Syntax error in line 1:\n%s", text)
		}

		all = append(all, parsed{statements[i], statements[i].syntax.FindStringSubmatch(one)[1:]})
	}

	return all, err
}

func changes(text string) bool {
	all, _ := parse(text)
	return slices.ContainsFunc(all, func(p parsed) bool { return p.change != nil })
}

func (s *Sim) execute(at *session, text string) (result Result, err error) {
	all, err := parse(text)
	for _, p := range all {
		x := call{s, at, p.arguments, at.cluster()}
		switch {
		case !x.c.users[at.user].has(p.needs):
			err = lacks(p.needs)
		case p.read != nil:
			result, err = p.read(x)
		case at.master() == nil:
			err = errNoMaster
		default:
			err = p.change(x)
			s.busy = s.busy || err == nil
		}

		if err != nil {
			break
		}
	}

	return result, err
}
