package engine

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// These are the built-in accounts. admin has no NODE_PRIV.
// Source: Auth.java, RoleManager.java.
const (
	rootUser  = "root"
	adminUser = "admin"
)

var builtInRoles = map[string]string{rootUser: "operator", adminUser: "admin"}

// privilege is a global privilege, without the suffix _PRIV.
type privilege string

const (
	privilegeAdmin privilege = "ADMIN"
	privilegeNode  privilege = "NODE"
	// privilegeGrant appears only in an error. In the simulator, it comes with privilegeAdmin.
	privilegeGrant privilege = "GRANT"
)

var errOnlyRootSetsItsPassword = refuse("Can not set password for root user, except root itself")

// user is an account that may log in from any host.
type user struct {
	// passwordHash is empty if the account has no password.
	passwordHash string
	nodePriv     bool
	adminPriv    bool
}

func (u *user) hasPassword() bool {
	return u.passwordHash != ""
}

// checkPrivileges returns Doris's error unless the account has one of the privileges, or none is needed.
func (u *user) checkPrivileges(anyOf []privilege) error {
	switch {
	case len(anyOf) == 0:
		return nil
	case u.nodePriv && slices.Contains(anyOf, privilegeNode):
		return nil
	case u.adminPriv && slices.Contains(anyOf, privilegeAdmin):
		return nil
	default:
		return privilegeDenied(anyOf...)
	}
}

func privilegeDenied(anyOf ...privilege) error {
	var names []string
	for _, needed := range anyOf {
		names = append(names, string(needed))
	}

	return refuse("Access denied; you need (at least one of) the (%s) privilege(s) for this operation",
		strings.Join(names, "/"))
}

// loginDenied returns MySQL's ER_ACCESS_DENIED_ERROR.
func loginDenied(name string) error {
	return Error{Number: 1045, State: "28000", Message: fmt.Sprintf("Access denied for user '%s'", name)}
}

// hashPassword returns the hash that Doris stores for a password.
// Source: MysqlPassword.java.
func hashPassword(password string) string {
	if password == "" {
		return ""
	}

	once := sha1.Sum([]byte(password))
	twice := sha1.Sum(once[:])

	return fmt.Sprintf("*%X", twice)
}

var passwordHashPattern = regexp.MustCompile(`^(\*[0-9A-F]{40})?$`)

// passwordArgument is a password in a statement, which may be given as plain text or as its hash.
type passwordArgument struct {
	text   string
	isHash bool
}

// hash returns the hash to store.
// Source: PassVar.java.
func (p passwordArgument) hash() (string, error) {
	if !p.isHash {
		return hashPassword(p.text), nil
	}

	if !passwordHashPattern.MatchString(p.text) {
		return "", refuse("Password hash should be a 41-digit hexadecimal number")
	}

	return p.text, nil
}

// createUser handles CREATE USER.
// Source: Auth.java.
func createUser(call statementCall) error {
	ifNotExists := call.args.has(0)
	name := call.args.text(1)
	password := passwordArgument{isHash: call.args.has(2), text: call.args.text(3)}

	exists := call.cluster.users[name] != nil
	if exists && !ifNotExists {
		return refuse("User '%s'@'%%' already exist", name)
	}

	hash, err := password.hash()
	if err != nil {
		return err
	}

	if !exists {
		call.cluster.users[name] = &user{passwordHash: hash}
	}

	return nil
}

// alterUser handles ALTER USER ... IDENTIFIED BY.
func alterUser(call statementCall) error {
	name := call.args.text(0)
	password := passwordArgument{isHash: call.args.has(1), text: call.args.text(2)}

	return changePassword(call, name, password)
}

// setPassword handles SET PASSWORD.
// Source: LogicalPlanBuilder.java, SetPassVarOp.java.
func setPassword(call statementCall) error {
	name := cmp.Or(call.args.text(0), call.session.user)
	hasHost := call.args.has(1)

	// The value is either 'HASH' or PASSWORD('TEXT').
	password := passwordArgument{text: call.args.text(3)}
	if call.args.has(2) {
		password = passwordArgument{isHash: true, text: call.args.text(2)}
	}

	// Since October 2024, Doris has taken any @host for a domain. So FOR 'root'@'%' does not name root itself.
	if hasHost && call.release() >= Release30 {
		if name == rootUser {
			return errOnlyRootSetsItsPassword
		}

		return refuse("user '%s'@['%%'] does not exist", name)
	}

	return changePassword(call, name, password)
}

// changePassword sets an account's password, if the caller may do so.
// Source: SetPassVarOp.java, AlterUserInfo.java.
func changePassword(call statementCall, name string, password passwordArgument) error {
	hash, err := password.hash()
	if err != nil {
		return err
	}

	isOwnAccount := name == call.session.user
	account := call.cluster.users[name]

	switch {
	case name == rootUser && !isOwnAccount:
		return errOnlyRootSetsItsPassword
	case !isOwnAccount && !call.caller().adminPriv:
		return privilegeDenied(privilegeGrant)
	case account == nil:
		return refuse("user '%s'@'%%' does not exist", name)
	}

	account.passwordHash = hash

	return nil
}

// grant handles GRANT.
// Source: GrantTablePrivilegeCommand.java.
func grant(call statementCall) error {
	privileges := strings.ToUpper(call.args.text(0))
	name := call.args.text(1)

	grantee := call.cluster.users[name]
	if grantee == nil {
		return refuse("user '%s'@'%%' does not exist", name)
	}

	if strings.Contains(privileges, "NODE_PRIV") {
		// Only an account that has NODE_PRIV may pass it on.
		if err := call.caller().checkPrivileges(nodeOnly); err != nil {
			return err
		}

		grantee.nodePriv = true
	}

	if strings.Contains(privileges, "ADMIN_PRIV") {
		grantee.adminPriv = true
	}

	return nil
}

// showGrants handles SHOW ALL GRANTS. It has only the first columns of the real result.
// Source: Auth.java, AuthProcDir.java.
func showGrants(call statementCall) (Result, error) {
	result := Result{Columns: strings.Fields("UserIdentity Comment Password Roles GlobalPrivs")}

	for _, name := range slices.Sorted(maps.Keys(call.cluster.users)) {
		account := call.cluster.users[name]

		result.addRow(map[string]any{
			"UserIdentity": "'" + name + "'@'%'",
			"Comment":      "",
			"Password":     yesOrNo(account.hasPassword()),
			"Roles":        builtInRoles[name],
			"GlobalPrivs":  account.shownPrivileges(),
		})
	}

	return result, nil
}

func (u *user) shownPrivileges() string {
	var privileges []string

	if u.nodePriv {
		privileges = append(privileges, "Node_priv")
	}

	if u.adminPriv {
		privileges = append(privileges, "Admin_priv")
	}

	if len(privileges) == 0 {
		return Null
	}

	return strings.Join(privileges, ",")
}
