package clusterspec

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

const root = "root"

var userName = regexp.MustCompile(`^[a-zA-Z][-._a-zA-Z0-9]{0,63}$`)

// Login resolves the accounts. No message quotes a value of theirs.
func (r *Resolver) Login(ctx context.Context, login apicommon.Login) {
	if given := login.AdminUser; given != nil && *given != (apicommon.AdminUser{}) {
		r.Cluster.Account = &doris.Account{User: cmp.Or(given.Name, root), Password: typed(given.Password)}
	}

	if login.AuthSecret != "" {
		r.readAccount(ctx, login.AuthSecret)
	} else if account := r.Cluster.Account; account != nil {
		r.checkAccount(ReasonInvalidSpec, "spec.adminUser.name", "spec.adminUser.password", *account)
	}

	if ref := login.RootPasswordSecretRef; ref != nil {
		r.readRootPassword(ctx, *ref)
	}
}

// typed drops the line break that an editor or echo adds, as the images' scripts do.
func typed(text string) string { return strings.TrimRight(text, "\r\n") }

func (r *Resolver) readAccount(ctx context.Context, name string) {
	const field = "spec.authSecret"
	account := doris.Account{User: root}
	secret := &corev1.Secret{}

	if r.Cluster.Account != nil {
		account.User = r.Cluster.Account.User
		r.Ignore("spec.adminUser", "spec.authSecret wins")
	}

	r.Cluster.Account = &account
	if !r.Read(ctx, field, r.Here(name), secret) {
		return
	}

	password, found := secret.Data[corev1.BasicAuthPasswordKey]
	if !found {
		r.Block(ReasonInvalidReference, field,
			"Secret %s has no key password. Give it the keys username and password", name)
	}

	account.User = cmp.Or(typed(string(secret.Data[corev1.BasicAuthUsernameKey])), account.User)
	account.Password = typed(string(password))
	r.checkAccount(ReasonInvalidReference, field, field, account)
}

func (r *Resolver) readRootPassword(ctx context.Context, ref apicommon.SecretKey) {
	const field = "spec.rootPasswordSecretRef"
	key := cmp.Or(ref.Key, corev1.BasicAuthPasswordKey)
	secret := &corev1.Secret{}
	found := r.Read(ctx, field, r.Here(ref.Name), secret)
	password := typed(string(secret.Data[key]))
	r.Cluster.RootPassword = &password

	if !found {
		return
	}

	if password == "" {
		r.Block(ReasonInvalidReference, field,
			"Secret %s has no password under the key %s. Put one there", ref.Name, key)
	} else if account := r.Cluster.Account; account == nil || account.User == root || account.User == doris.BuiltInAdmin {
		// With an account of their own, the pods never see root's password, and it may be anything.
		r.checkAccount(ReasonInvalidReference, field, field, doris.Account{User: root, Password: password})
	}
}

// checkAccount refuses what would not reach Doris unchanged by way of the images' scripts.
func (r *Resolver) checkAccount(reason, userField, passwordField string, account doris.Account) {
	switch {
	case !userName.MatchString(account.User):
		r.Block(reason, userField,
			"the user name must start with a letter, and go on with up to 63 letters, digits, dots, "+
				"hyphens or underscores")
	case strings.ContainsFunc(account.Password, func(c rune) bool { return c == ' ' || unicode.IsControl(c) }):
		r.Block(reason, passwordField,
			"the password has a space or a control character, with which the images' scripts cannot log in. "+
				"Choose one without")
	case account.User != root && strings.ContainsAny(account.Password, `'\`):
		r.Block(reason, passwordField,
			"the password has a single quote or a backslash, "+
				"with which the images' scripts cannot create the account. Choose one without")
	case account.User == doris.BuiltInAdmin:
		r.Warn(userField,
			"Doris's built-in admin lacks NODE_PRIV, so it cannot add or remove nodes. Use root, or a new name")
	}
}
