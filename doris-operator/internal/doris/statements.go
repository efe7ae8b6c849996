package doris

import (
	"crypto/sha1" //nolint:gosec // MySQL's password hash.
	"fmt"
	"strings"
)

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func addresses(nodes ...Node) string {
	quoted := make([]string, len(nodes))
	for i, node := range nodes {
		host := node.Host
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}

		quoted[i] = `"` + escapes.Replace(host+":"+node.Port) + `"`
	}

	return strings.Join(quoted, ", ")
}

// dropStatement is for one node, since FEs cannot be dropped several at a time.
func dropStatement(node Node) string {
	switch {
	case node.List == Backends:
		return "ALTER SYSTEM DROPP BACKEND " + addresses(node)
	case node.List == Brokers:
		return "ALTER SYSTEM DROP BROKER `" + strings.ReplaceAll(node.Name, "`", "``") + "` " + addresses(node)
	case node.Follower:
		return "ALTER SYSTEM DROP FOLLOWER " + addresses(node)
	}

	return "ALTER SYSTEM DROP OBSERVER " + addresses(node)
}

func setConfigStatement(key string, value bool) string {
	return fmt.Sprintf(`ADMIN SET FRONTEND CONFIG ("%s" = "%t")`, escapes.Replace(key), value)
}

// SetRootPassword is for root's own session. It names no account, since releases from October 2024 to
// February 2026 refuse FOR 'root'@'%'.
func SetRootPassword(password string) string {
	return "SET PASSWORD = '" + hashPassword(password) + "'"
}

func createUserStatement(account Account) string {
	statement := "CREATE USER IF NOT EXISTS " + identity(account.User)
	if account.Password == "" {
		return statement
	}

	return statement + " IDENTIFIED BY PASSWORD '" + hashPassword(account.Password) + "'"
}

func alterPasswordStatement(account Account) string {
	return "ALTER USER " + identity(account.User) + " IDENTIFIED BY PASSWORD '" + hashPassword(account.Password) + "'"
}

func grantNodeStatement(user string) string {
	return "GRANT NODE_PRIV ON *.*.* TO " + identity(user)
}

func identity(user string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(user) + "'@'%'"
}

// hashPassword is what a statement holds in place of the password, so that no character of it can alter the
// statement, or be unescaped in another way than at login.
func hashPassword(password string) string {
	once := sha1.Sum([]byte(password)) //nolint:gosec // As above.
	twice := sha1.Sum(once[:])         //nolint:gosec // As above.

	return fmt.Sprintf("*%X", twice)
}
