package doris

import (
	"crypto/sha1" //nolint:gosec // MySQL's password hash uses SHA-1.
	"fmt"
	"net"
	"strings"
)

// This file builds every statement that changes a cluster. Each value in a statement is quoted or hashed, so no text
// from a user or from Doris can alter the statement.

func decommissionStatement(nodes []Node) string {
	addresses := make([]string, len(nodes))
	for i, node := range nodes {
		addresses[i] = quotedAddress(node)
	}

	return "ALTER SYSTEM DECOMMISSION BACKEND " + strings.Join(addresses, ", ")
}

func cancelDecommissionStatement(node Node) string {
	return "CANCEL DECOMMISSION BACKEND " + quotedAddress(node)
}

// dropStatement takes a single node, because Doris cannot drop several FEs in one statement.
func dropStatement(node Node) string {
	address := quotedAddress(node)

	switch {
	case node.List == Backends:
		// DROPP is not a typing error. Doris refuses DROP BACKEND, to prevent accidents.
		return "ALTER SYSTEM DROPP BACKEND " + address
	case node.List == Brokers:
		return "ALTER SYSTEM DROP BROKER " + backquoted(node.Name) + " " + address
	case node.Follower:
		return "ALTER SYSTEM DROP FOLLOWER " + address
	default:
		return "ALTER SYSTEM DROP OBSERVER " + address
	}
}

func setConfigStatement(key string, value bool) string {
	return fmt.Sprintf(`ADMIN SET FRONTEND CONFIG (%s = "%t")`, doubleQuoted(key), value)
}

// SetRootPassword returns the statement that sets root's password. It must be sent in root's own session. It names
// no account, because releases from October 2024 to February 2026 refuse FOR 'root'@'%'.
func SetRootPassword(password string) string {
	return "SET PASSWORD = " + quotedHash(password)
}

func createUserStatement(account Account) string {
	statement := "CREATE USER IF NOT EXISTS " + userAtAnyHost(account.User)
	if account.Password == "" {
		return statement
	}

	return statement + " IDENTIFIED BY PASSWORD " + quotedHash(account.Password)
}

func alterPasswordStatement(account Account) string {
	return "ALTER USER " + userAtAnyHost(account.User) + " IDENTIFIED BY PASSWORD " + quotedHash(account.Password)
}

func grantNodePrivStatement(user string) string {
	return "GRANT NODE_PRIV ON *.*.* TO " + userAtAnyHost(user)
}

// quotedAddress returns "HOST:PORT", with brackets around an IPv6 address.
func quotedAddress(node Node) string {
	return doubleQuoted(net.JoinHostPort(node.Host, node.Port))
}

// userAtAnyHost returns 'USER'@'%'.
func userAtAnyHost(user string) string {
	return singleQuoted(user) + "@'%'"
}

// quotedHash returns the MySQL hash of a password, as a literal. A statement holds the hash in place of the password,
// so no character of the password can alter the statement, or be unescaped differently than at login.
func quotedHash(password string) string {
	once := sha1.Sum([]byte(password)) //nolint:gosec // MySQL's password hash uses SHA-1.
	twice := sha1.Sum(once[:])         //nolint:gosec // MySQL's password hash uses SHA-1.

	return fmt.Sprintf("'*%X'", twice)
}

func singleQuoted(text string) string {
	return `'` + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + `'`
}

func doubleQuoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func backquoted(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
