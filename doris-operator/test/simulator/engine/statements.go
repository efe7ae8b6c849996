package engine

import (
	"regexp"
	"strings"
)

// readHandler runs a statement that does not change the cluster.
type readHandler func(call statementCall) (Result, error)

// changeHandler runs a statement that changes the cluster. It is called only while there is a master.
type changeHandler func(call statementCall) error

// statementKind is a statement that the simulator understands.
type statementKind struct {
	// syntax matches the statement in the normal form of lexer.go. Its groups become statementCall.args.
	syntax *regexp.Regexp
	// needsAnyOf lists the privileges of which the caller must have one. If it is empty, anybody may call.
	needsAnyOf []privilege

	// Exactly one of the two handlers is set.
	read   readHandler
	change changeHandler
}

var (
	adminOnly   = []privilege{privilegeAdmin}
	nodeOnly    = []privilege{privilegeNode}
	adminOrNode = []privilege{privilegeAdmin, privilegeNode}
)

// statementKinds lists all SQL that the simulator understands.
// Source: DorisParser.g4 and sql_parser.cup for the syntax, PrivPredicate.java for the privileges.
var statementKinds = []statementKind{
	// Lists of nodes and tablets.
	{
		syntax: compileSyntax(`SHOW FRONTENDS`),
		read:   withNodeListPrivilege(forwardedToMaster(showFrontends)),
	},
	{
		syntax: compileSyntax(`SHOW BACKENDS`),
		read:   withNodeListPrivilege(forwardedToMaster(showBackends)),
	},
	{
		syntax:     compileSyntax(`SHOW BROKER`),
		needsAnyOf: adminOrNode,
		read:       forwardedToMaster(showBrokers),
	},
	{
		syntax:     compileSyntax(`SHOW PROC <text>`),
		needsAnyOf: adminOrNode,
		read:       forwardedToMaster(showProc),
	},

	// Settings.
	{
		syntax:     compileSyntax(`(?:ADMIN )?SHOW FRONTEND CONFIG(?: LIKE <text>)?`),
		needsAnyOf: adminOnly,
		read:       showSettings,
	},
	{
		syntax:     compileSyntax(`ADMIN SET (?:ALL FRONTENDS|FRONTEND) CONFIG <properties>`),
		needsAnyOf: adminOnly,
		change:     changeSetting,
	},
	{
		syntax: compileSyntax(`SET group_commit = (async_mode|off_mode)`),
		read:   setGroupCommit,
	},
	{
		syntax: compileSyntax(`SET forward_to_master = (true|false)`),
		read:   setForwardToMaster,
	},

	// Nodes.
	{
		syntax:     compileSyntax(`ALTER SYSTEM ADD (FOLLOWER|OBSERVER) <text>`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(addFrontend),
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM DROP (FOLLOWER|OBSERVER) <text>`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(dropFrontend),
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM ADD BACKEND <texts>(?: PROPERTIES <properties>)?`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(addBackends),
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM (DROPP?) BACKEND <texts>`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(dropBackends),
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM DECOMMISSION BACKEND <texts>`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(decommissionBackends),
	},
	{
		syntax:     compileSyntax(`CANCEL DECOMMISSION BACKEND <texts>`),
		needsAnyOf: nodeOnly,
		change:     viaMetaService(cancelDecommission),
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM ADD BROKER <name> <texts>`),
		needsAnyOf: nodeOnly,
		change:     addBrokers,
	},
	{
		syntax:     compileSyntax(`ALTER SYSTEM DROP BROKER <name> <texts>`),
		needsAnyOf: nodeOnly,
		change:     dropBrokers,
	},

	// Accounts.
	{
		syntax:     compileSyntax(`SHOW ALL GRANTS`),
		needsAnyOf: adminOnly,
		read:       showGrants,
	},
	{
		syntax:     compileSyntax(`CREATE USER (IF NOT EXISTS )?<user>(?: IDENTIFIED BY( PASSWORD)? <text>)?`),
		needsAnyOf: adminOnly,
		change:     createUser,
	},
	{
		syntax: compileSyntax(`ALTER USER <user> IDENTIFIED BY( PASSWORD)? <text>`),
		change: alterUser,
	},
	{
		syntax: compileSyntax(`SET PASSWORD(?: FOR ('?\w+)( @ '25)?)? = (?:<text>|PASSWORD \( <text> \))`),
		change: setPassword,
	},
	{
		syntax: compileSyntax(
			`GRANT ((?:NODE|ADMIN)_PRIV(?: , (?:NODE|ADMIN)_PRIV)*) ON \* \. \* \. \* TO <user>`),
		needsAnyOf: adminOnly,
		change:     grant,
	},

	// Tables.
	{
		syntax:     compileSyntax(`CREATE DATABASE (IF NOT EXISTS )?<name>`),
		needsAnyOf: adminOnly,
		change:     createDatabase,
	},
	{
		syntax: compileSyntax(
			`CREATE TABLE <table> \( .+ \) DISTRIBUTED BY HASH \( \w+ \) BUCKETS <number>(?: PROPERTIES <properties>)?`),
		needsAnyOf: adminOnly,
		change:     createTable,
	},
	{
		syntax:     compileSyntax(`ALTER TABLE <table> MODIFY PARTITION \( \* \) SET <properties>`),
		needsAnyOf: adminOnly,
		change:     setReplicationNum,
	},
	{
		syntax:     compileSyntax(`DROP TABLE <table>( FORCE)?`),
		needsAnyOf: adminOnly,
		change:     dropTable,
	},
	{
		syntax:     compileSyntax(`INSERT INTO <table> SELECT number FROM numbers <properties>`),
		needsAnyOf: adminOnly,
		change:     insertNumbers,
	},
	{
		syntax:     compileSyntax(`SELECT COUNT \( \* \) FROM <table>`),
		needsAnyOf: adminOnly,
		read:       countRows,
	},
}

// withNodeListPrivilege demands ADMIN_PRIV or NODE_PRIV in releases before 4.0. Release 4.0 demands only SELECT_PRIV
// on information_schema, which every account has.
// Source: ShowFrontendsCommand.java, ShowBackendsCommand.java, RoleManager.java; before that, ShowFrontendsStmt.java.
func withNodeListPrivilege(read readHandler) readHandler {
	return func(call statementCall) (Result, error) {
		if call.release() < Release40 {
			if err := call.caller().checkPrivileges(adminOrNode); err != nil {
				return Result{}, err
			}
		}

		return read(call)
	}
}

// forwardedToMaster makes a statement fail while there is no master, unless the session has turned forwarding off.
// Source: StmtExecutor.java, Env.java.
func forwardedToMaster(read readHandler) readHandler {
	return func(call statementCall) (Result, error) {
		if !call.session.local && call.cluster.servingMaster() == nil {
			return Result{}, errNoMaster
		}

		return read(call)
	}
}

// viaMetaService is for the statements that a disaggregated FE passes on to its meta service. They fail while the
// meta service is down. An FE of mid-2024 refuses them altogether.
// Source: CloudSystemInfoService.java.
func viaMetaService(change changeHandler) changeHandler {
	return func(call statementCall) error {
		if call.cluster.mode == modeRegistered {
			return errUnsupportedInCloud
		}

		if call.cluster.mode == modeCloud {
			if _, err := call.sim.reachMetaService(call.cluster.master); err != nil {
				return refuse("failed to alter cluster: %v", err)
			}
		}

		return change(call)
	}
}

// setGroupCommit handles SET group_commit.
// Source: SessionVariable.java.
func setGroupCommit(call statementCall) (Result, error) {
	call.session.asyncCommit = strings.EqualFold(call.args.text(0), "async_mode")

	return Result{}, nil
}

// setForwardToMaster handles SET forward_to_master.
func setForwardToMaster(call statementCall) (Result, error) {
	call.session.local = strings.EqualFold(call.args.text(0), "false")

	return Result{}, nil
}
