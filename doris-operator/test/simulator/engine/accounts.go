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

const root = "root"

// user is an account for any host. The built-in admin has no NODE_PRIV. Source: Auth.java, RoleManager.java.
type user struct {
	hash        string
	node, admin bool
}

func (u *user) has(anyOf string) bool {
	return anyOf == "" || u.node && strings.Contains(anyOf, "NODE") || u.admin && strings.Contains(anyOf, "ADMIN")
}

func lacks(privileges string) error {
	return refuse("Access denied; you need (at least one of) the (%s) privilege(s) for this operation", privileges)
}

func accessDenied(user string) error {
	return Error{1045, "28000", fmt.Sprintf("Access denied for user '%s'", user)}
}

// hashOf follows MysqlPassword.java.
func hashOf(password string) string {
	if password == "" {
		return ""
	}

	once := sha1.Sum([]byte(password))

	return fmt.Sprintf("*%X", sha1.Sum(once[:]))
}

var validHash = regexp.MustCompile(`^(\*[0-9A-F]{40})?$`)

// toHash follows PassVar.java.
func toHash(text string, isHash bool) (string, error) {
	if !isHash {
		return hashOf(text), nil
	}

	if !validHash.MatchString(text) {
		return "", refuse("Password hash should be a 41-digit hexadecimal number")
	}

	return text, nil
}

// createUser follows Auth.java.
func createUser(x call) error {
	hash, err := toHash(x.text(3), x.text(2) != "")
	exists := x.c.users[x.text(1)] != nil
	switch {
	case exists && x.text(0) == "":
		return refuse("User '%s'@'%%' already exist", x.text(1))
	case !exists && err == nil:
		x.c.users[x.text(1)] = &user{hash: hash}
	}

	return err
}

func alterUser(x call) error { return x.changePassword(x.text(0), x.text(2), x.text(1) != "") }

// setPassword has taken any @host for a domain since October 2024, so that FOR 'root'@'%' is not root itself.
// Source: LogicalPlanBuilder.java, SetPassVarOp.java.
func setPassword(x call) error {
	name := cmp.Or(x.text(0), x.user)
	takenForDomain := x.arguments[1] != "" && x.release() >= Release30
	if takenForDomain && name == root {
		return refuse("Can not set password for root user, except root itself")
	}

	if takenForDomain {
		return refuse("user '%s'@['%%'] does not exist", name)
	}

	return x.changePassword(name, x.text(2)+x.text(3), x.arguments[2] != "")
}

// changePassword follows SetPassVarOp.java and AlterUserInfo.java.
func (x call) changePassword(name, text string, isHash bool) error {
	hash, err := toHash(text, isHash)
	switch {
	case err != nil:
		return err
	case name == root && x.user != root:
		return refuse("Can not set password for root user, except root itself")
	case name != x.user && !x.c.users[x.user].admin:
		return lacks("GRANT")
	case x.c.users[name] == nil:
		return refuse("user '%s'@'%%' does not exist", name)
	}

	x.c.users[name].hash = hash

	return nil
}

// grant follows GrantTablePrivilegeCommand.java.
func grant(x call) error {
	privileges := strings.ToUpper(x.text(0))

	grantee := x.c.users[x.text(1)]
	if grantee == nil {
		return refuse("user '%s'@'%%' does not exist", x.text(1))
	}

	if strings.Contains(privileges, "NODE") && !x.c.users[x.user].node {
		return lacks("NODE")
	}

	grantee.node = grantee.node || strings.Contains(privileges, "NODE")
	grantee.admin = grantee.admin || strings.Contains(privileges, "ADMIN")

	return nil
}

// showGrants has the first columns of AuthProcDir.java. Source: Auth.java.
func showGrants(x call) (Result, error) {
	result := Result{Columns: strings.Fields("UserIdentity Comment Password Roles GlobalPrivs")}
	roles := map[string]string{root: "operator", "admin": "admin"}

	for _, name := range slices.Sorted(maps.Keys(x.c.users)) {
		account := x.c.users[name]

		password := "No"
		if account.hash != "" {
			password = "Yes"
		}

		var privileges []string
		if account.node {
			privileges = append(privileges, "Node_priv")
		}

		if account.admin {
			privileges = append(privileges, "Admin_priv")
		}

		result.add("'"+name+"'@'%'", "", password, roles[name], cmp.Or(strings.Join(privileges, ","), Null))
	}

	return result, nil
}
