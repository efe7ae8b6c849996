package doris

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Root is the one account that may change root's password.
const Root = "root"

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

// askAccount needs root's session. An account that works, as through LDAP or Ranger, is left as it is; and so
// is one with another password, which may be somebody else's.
func (n Network) askAccount(ctx context.Context, asRoot *session, target Target, address string) (AccountState, error) {
	grants, err := asRoot.query(ctx, "SHOW ALL GRANTS")
	if isRefusal(err) {
		return AccountUsable, nil
	}
	if err != nil {
		return AccountUsable, err
	}

	identities := filter(grants, func(r row) bool { return userOf(r["UserIdentity"]) == target.PodAccount.User })
	if slices.ContainsFunc(identities, hasNodePriv) {
		return AccountUsable, nil
	}

	_, err = n.showFrontends(ctx, address, *target.PodAccount, target.TLS)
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
