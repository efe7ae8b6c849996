package doris

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// surveyAccounts records in the survey which built-in accounts have no password, and the state of the pods' account.
func (c MySQLClient) surveyAccounts(ctx context.Context, master *session, target Target, survey *Survey) error {
	grants, err := master.query(ctx, "SHOW ALL GRANTS")
	if isRefusal(err) {
		survey.AccountsHidden = true
		return c.surveyRootByLogin(ctx, target, survey)
	}

	if err != nil {
		return err
	}

	for _, user := range []string{Root, BuiltInAdmin} {
		if slices.ContainsFunc(grantsOf(user, grants), lacksPassword) {
			survey.Passwordless = append(survey.Passwordless, user)
		}
	}

	if target.PodAccount == nil || !survey.AsRoot {
		return nil
	}

	survey.Account, err = c.podAccountState(ctx, target, survey.Master.Address, grants)

	return err
}

// surveyRootByLogin finds out whether root has a password by logging in without one, as the entry points do at every
// start. It never tries admin, because failed logins can lock that account.
func (c MySQLClient) surveyRootByLogin(ctx context.Context, target Target, survey *Survey) error {
	if !target.TryRoot {
		return nil
	}

	rootSession, err := c.connect(ctx, survey.Master.Address, Account{User: Root}, target.TLS)
	if errors.Is(err, errLoginRefused) || isRefusal(asRefusal(err)) {
		return nil
	}

	if err != nil {
		return err
	}

	rootSession.close()

	survey.Passwordless = []string{Root}

	return nil
}

// podAccountState checks whether the pods' account must be created, or be granted NODE_PRIV. grants are the rows of
// SHOW ALL GRANTS.
func (c MySQLClient) podAccountState(
	ctx context.Context, target Target, address string, grants []row,
) (AccountState, error) {
	ownGrants := grantsOf(target.PodAccount.User, grants)
	if slices.ContainsFunc(ownGrants, hasNodePriv) {
		return AccountUsable, nil
	}

	_, err := c.showFrontends(ctx, address, *target.PodAccount, target.TLS)
	loginRefused := errors.Is(err, errLoginRefused)

	switch {
	case err == nil:
		// The account works without a grant in Doris, for example through LDAP or Ranger.
		return AccountUsable, nil
	case loginRefused && len(ownGrants) == 0:
		return AccountMissing, nil
	case isPrivilegeDenied(err) && slices.ContainsFunc(ownGrants, isForAnyHost):
		return AccountUnprivileged, nil
	case loginRefused || isRefusal(err):
		// The account has another password, or is limited to some hosts. It may be somebody else's, so it is left
		// as it is.
		return AccountUsable, nil
	default:
		return AccountUsable, err
	}
}

// grantsOf returns a user's rows of SHOW ALL GRANTS. There is one for each host pattern that the user has.
func grantsOf(user string, grants []row) []row {
	return filter(grants, func(grant row) bool { return userName(grant["UserIdentity"]) == user })
}

// userName returns the NAME in 'NAME'@'HOST'.
func userName(identity string) string {
	quoted, _, _ := strings.Cut(identity, "@")
	name := strings.Trim(quoted, "'")

	// Releases before 2.1 put this prefix before every name.
	return strings.TrimPrefix(name, "default_cluster:")
}

func lacksPassword(grant row) bool {
	return grant["Password"] == "No"
}

func hasNodePriv(grant row) bool {
	return strings.Contains(strings.ToLower(grant["GlobalPrivs"]), "node_priv")
}

func isForAnyHost(grant row) bool {
	return strings.HasSuffix(grant["UserIdentity"], "@'%'")
}
