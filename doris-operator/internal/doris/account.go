package doris

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Doris creates these two accounts, with no password.
const (
	// Root is the one account that may change root's password.
	Root = "root"
	// BuiltInAdmin may do all but manage nodes.
	BuiltInAdmin = "admin"
)

// AccountState says what the pods' account lacks.
type AccountState string

// The values of AccountState. An account that root has not looked at counts as usable.
const (
	AccountUsable       AccountState = ""
	AccountMissing      AccountState = "Missing"
	AccountUnprivileged AccountState = "Unprivileged"
)

// ProvideAccount creates the account with which the pods add themselves. Their scripts do so only while root has
// no password, only in some releases, and not for every name.
func ProvideAccount(c Cluster) Decision {
	const reason = "CreatingAccount"

	if c.Account == nil || !c.trusted() {
		return Decision{}
	}

	switch c.Survey.Account {
	case AccountMissing:
		step := Step{Verb: CreateAccount, Statement: createUserStatement(*c.Account)}
		return take(step, reason, "creating the pods' account")
	case AccountUnprivileged:
		step := Step{Verb: GrantAccount, Statement: grantNodeStatement(c.Account.User)}
		return take(step, reason, "granting NODE_PRIV to the pods' account")
	}

	return Decision{}
}

// CloseAdmin gives the built-in admin a password, without which root's would protect nothing.
func CloseAdmin(c Cluster) Decision {
	if c.AdminPassword == "" || !c.trusted() || !c.Survey.AsRoot || !slices.Contains(c.Survey.Passwordless, BuiltInAdmin) {
		return Decision{}
	}

	step := Step{
		Verb:      CloseAccount,
		Statement: alterPasswordStatement(Account{User: BuiltInAdmin, Password: c.AdminPassword}),
	}

	return take(step, "ClosingAdmin", "giving the built-in account admin a password")
}

// askAccounts finds out which built-in accounts have no password, and what the pods' account lacks.
func (n Network) askAccounts(ctx context.Context, s *session, target Target, survey *Survey) error {
	grants, err := s.query(ctx, "SHOW ALL GRANTS")
	if isRefusal(err) {
		survey.AccountsHidden = true
		return n.tryRoot(ctx, target, survey)
	}

	if err != nil {
		return err
	}

	for _, name := range []string{Root, BuiltInAdmin} {
		if slices.ContainsFunc(grants, func(r row) bool { return userOf(r["UserIdentity"]) == name && r["Password"] == "No" }) {
			survey.Passwordless = append(survey.Passwordless, name)
		}
	}

	if target.PodAccount != nil && survey.AsRoot {
		survey.Account, err = n.askAccount(ctx, grants, target, survey.Master.Address)
	}

	return err
}

// tryRoot logs in as the entry points do at every start. It never tries admin, which failed logins can lock.
func (n Network) tryRoot(ctx context.Context, target Target, survey *Survey) error {
	if !target.TryRoot {
		return nil
	}

	s, err := n.connect(ctx, survey.Master.Address, Account{User: Root}, target.TLS)
	if errors.Is(err, errDenied) || isRefusal(asRefusal(err)) {
		return nil
	}

	if err != nil {
		return err
	}

	s.close()

	survey.Passwordless = []string{Root}

	return nil
}

// askAccount leaves an account that works, as through LDAP or Ranger, as it is; and so
// one with another password, which may be somebody else's.
func (n Network) askAccount(ctx context.Context, grants []row, target Target, address string) (AccountState, error) {
	identities := filter(grants, func(r row) bool { return userOf(r["UserIdentity"]) == target.PodAccount.User })
	if slices.ContainsFunc(identities, hasNodePriv) {
		return AccountUsable, nil
	}

	_, err := n.showFrontends(ctx, address, *target.PodAccount, target.TLS)
	switch {
	case errors.Is(err, errDenied) && len(identities) == 0:
		return AccountMissing, nil
	case isDenial(err) && slices.ContainsFunc(identities, isForAnyHost):
		return AccountUnprivileged, nil
	case errors.Is(err, errDenied) || isRefusal(err):
		return AccountUsable, nil
	}

	return AccountUsable, err
}

// userOf reads 'NAME'@'HOST'. Releases before 2.1 put default_cluster: before the name.
func userOf(identity string) string {
	quoted, _, _ := strings.Cut(identity, "@")
	return strings.TrimPrefix(strings.Trim(quoted, "'"), "default_cluster:")
}

func hasNodePriv(grants row) bool {
	return strings.Contains(strings.ToLower(grants["GlobalPrivs"]), "node_priv")
}

func isForAnyHost(grants row) bool {
	return strings.HasSuffix(grants["UserIdentity"], "@'%'")
}
