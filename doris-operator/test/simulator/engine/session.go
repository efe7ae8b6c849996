package engine

import (
	"fmt"
	"slices"
)

// Null is the value in a Result that stands for NULL.
const Null = `\N`

// Error is an error that an FE sends to a client, in the terms of the MySQL protocol.
type Error struct {
	Number  int
	State   string
	Message string
}

func (e Error) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.Number, e.State, e.Message)
}

// refuse returns the Error with which Doris refuses a statement. Its number is MySQL's ER_UNKNOWN_ERROR.
func refuse(format string, args ...any) error {
	return Error{Number: 1105, State: "HY000", Message: "errCode = 2, detailMessage = " + fmt.Sprintf(format, args...)}
}

var errNoMaster = refuse("Node catalog is not ready, please wait for a while.")

// Result is the result of a statement. It has no Columns if the statement returns no rows.
type Result struct {
	Columns []string
	Rows    [][]string
}

// addRow adds a row from a value for each of the result's columns.
func (r *Result) addRow(values map[string]any) {
	row := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		row[i] = fmt.Sprint(values[column])
	}

	r.Rows = append(r.Rows, row)
}

// rowsByColumn returns each row as a map from column names to values.
func (r Result) rowsByColumn() []map[string]string {
	var rows []map[string]string

	for _, values := range r.Rows {
		row := map[string]string{}
		for i, column := range r.Columns {
			row[column] = values[i]
		}

		rows = append(rows, row)
	}

	return rows
}

// containsValue reports whether any column of any row has exactly that value.
func (r Result) containsValue(value string) bool {
	return slices.ContainsFunc(r.Rows, func(row []string) bool { return slices.Contains(row, value) })
}

// session is the state of a client that has logged in at an FE.
type session struct {
	fe   *process
	user string
	// local is true once the client has turned forward_to_master off.
	local bool
	// asyncCommit is true once the client has set group_commit to async_mode.
	asyncCommit bool
}

func (s *session) cluster() *catalog {
	return s.fe.metadata.cluster
}

// servingMaster returns the cluster's master, or nil if there is none or it has just ended.
func (c *catalog) servingMaster() *process {
	if c.master == nil || !c.master.serving {
		return nil
	}

	return c.master
}

// statementCall is everything that the handler of a statement needs.
type statementCall struct {
	sim     *Sim
	session *session
	cluster *catalog
	args    arguments
}

// release returns the release of the FE that runs the statement, which is the master if there is one.
func (c statementCall) release() Release {
	if master := c.cluster.servingMaster(); master != nil {
		return c.sim.releaseOf(master)
	}

	return c.sim.releaseOf(c.session.fe)
}

// caller returns the account that has sent the statement.
func (c statementCall) caller() *user {
	return c.cluster.users[c.session.user]
}

// parsedStatement is one statement that a client has sent.
type parsedStatement struct {
	kind statementKind
	args arguments
}

// parse accepts several statements in one text, as Doris does. So a literal that a client has escaped wrongly does
// the same damage as it would in Doris.
// Source: ConnectProcessor.java.
func parse(text string) ([]parsedStatement, error) {
	normalized, err := normalizeStatements(text)
	if err != nil {
		return nil, err
	}

	var parsed []parsedStatement

	for _, statement := range normalized {
		next, recognized := recognize(statement)
		if !recognized {
			return nil, refuse("Syntax error in line 1:\n%s", text)
		}

		parsed = append(parsed, next)
	}

	return parsed, nil
}

func recognize(normalized string) (parsedStatement, bool) {
	for _, kind := range statementKinds {
		if match := kind.syntax.FindStringSubmatch(normalized); match != nil {
			return parsedStatement{kind: kind, args: match[1:]}, true
		}
	}

	return parsedStatement{}, false
}

// isChange reports whether a text holds a statement that changes the cluster.
func isChange(text string) bool {
	parsed, err := parse(text)
	if err != nil {
		return false
	}

	return slices.ContainsFunc(parsed, func(statement parsedStatement) bool { return statement.kind.change != nil })
}

// execute runs the statements in a text until one fails. It returns the result of the last one that is no change.
func (s *Sim) execute(login *session, text string) (Result, error) {
	parsed, err := parse(text)
	if err != nil {
		return Result{}, err
	}

	var result Result

	for _, statement := range parsed {
		call := statementCall{sim: s, session: login, cluster: login.cluster(), args: statement.args}

		if err := call.caller().checkPrivileges(statement.kind.needsAnyOf); err != nil {
			return Result{}, err
		}

		if statement.kind.read != nil {
			result, err = statement.kind.read(call)
		} else {
			err = s.applyChange(call, statement.kind.change)
		}

		if err != nil {
			return Result{}, err
		}
	}

	return result, nil
}

// applyChange runs a change, for which there has to be a master.
func (s *Sim) applyChange(call statementCall, change changeHandler) error {
	if call.cluster.servingMaster() == nil {
		return errNoMaster
	}

	if err := change(call); err != nil {
		return err
	}

	s.busy = true

	return nil
}
