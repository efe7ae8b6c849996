package doris

import "slices"

// Doris creates these two accounts, with no password.
const (
	// Root is the only account that may change root's password.
	Root = "root"
	// BuiltInAdmin may do everything except manage nodes.
	BuiltInAdmin = "admin"
)

const reasonCreatingAccount = "CreatingAccount"

// Account is a Doris user and its password.
type Account struct {
	User     string
	Password string
}

// AccountState says whether the pods can use their account.
type AccountState string

const (
	// AccountUsable means that the account works, or that the operator cannot check it or must not change it.
	AccountUsable AccountState = ""
	// AccountMissing means that the account does not exist.
	AccountMissing AccountState = "Missing"
	// AccountUnprivileged means that the account lacks NODE_PRIV.
	AccountUnprivileged AccountState = "Unprivileged"
)

// ProvideAccount creates the account with which the pods add themselves to the cluster. Doris's entry points cannot
// be relied on for that: they create it only while root has no password, only in some releases, and not for every
// name.
func ProvideAccount(cluster Cluster) Decision {
	if cluster.Account == nil || !cluster.isSurveyTrusted() {
		return Decision{}
	}

	switch cluster.Survey.Account {
	case AccountMissing:
		step := Step{Verb: CreateAccount, Statement: createUserStatement(*cluster.Account)}
		return take(step, reasonCreatingAccount, "creating the pods' account")
	case AccountUnprivileged:
		step := Step{Verb: GrantAccount, Statement: grantNodePrivStatement(cluster.Account.User)}
		return take(step, reasonCreatingAccount, "granting NODE_PRIV to the pods' account")
	default:
		return Decision{}
	}
}

// SetAdminPassword gives the built-in account admin a password if it has none. While admin has no password, root's
// password protects nothing.
func SetAdminPassword(cluster Cluster) Decision {
	if cluster.AdminPassword == "" || !cluster.isSurveyTrusted() {
		return Decision{}
	}

	isPasswordless := slices.Contains(cluster.Survey.Passwordless, BuiltInAdmin)
	if !isPasswordless || !cluster.Survey.AsRoot {
		return Decision{}
	}

	admin := Account{User: BuiltInAdmin, Password: cluster.AdminPassword}
	step := Step{Verb: SetPassword, Statement: alterPasswordStatement(admin)}

	return take(step, "ClosingAdmin", "giving the built-in account admin a password")
}
