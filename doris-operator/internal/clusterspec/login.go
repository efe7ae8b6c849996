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

var userNamePattern = regexp.MustCompile(`^[a-zA-Z][-._a-zA-Z0-9]{0,63}$`)

// ResolveLogin sets the cluster's Account and RootPassword.
func (r *Resolver) ResolveLogin(ctx context.Context, login apicommon.Login) {
	adminUser := inlineAccount(login.AdminUser)

	switch {
	case login.AuthSecret != "":
		r.Cluster.Account = r.readAccount(ctx, login.AuthSecret, adminUser)
	case adminUser != nil:
		r.Cluster.Account = adminUser
		r.checkAccount(ReasonInvalidSpec, "spec.adminUser.name", "spec.adminUser.password", *adminUser)
	}

	if login.RootPasswordSecretRef != nil {
		password := r.readRootPassword(ctx, *login.RootPasswordSecretRef)
		r.Cluster.RootPassword = &password
	}
}

// inlineAccount returns the account of spec.adminUser, or nil if that is empty.
func inlineAccount(adminUser *apicommon.AdminUser) *doris.Account {
	if adminUser == nil || *adminUser == (apicommon.AdminUser{}) {
		return nil
	}

	return &doris.Account{
		User:     cmp.Or(adminUser.Name, doris.Root),
		Password: trimLineBreaks(adminUser.Password),
	}
}

// readAccount returns the account of spec.authSecret. If the Secret has no user name, that of adminUser applies.
func (r *Resolver) readAccount(ctx context.Context, secretName string, adminUser *doris.Account) *doris.Account {
	const field = "spec.authSecret"

	defaultUser := doris.Root
	if adminUser != nil {
		defaultUser = adminUser.User

		r.Ignore("spec.adminUser", "spec.authSecret takes precedence")
	}

	secret := &corev1.Secret{}

	isRead := r.Read(ctx, field, r.LocalKey(secretName), secret)
	if !isRead {
		return &doris.Account{User: defaultUser}
	}

	if _, hasPassword := secret.Data[corev1.BasicAuthPasswordKey]; !hasPassword {
		r.Block(ReasonInvalidReference, field,
			"Secret %s has no key password. Give it the keys username and password", secretName)
	}

	account := doris.Account{
		User:     cmp.Or(SecretText(secret, corev1.BasicAuthUsernameKey), defaultUser),
		Password: SecretText(secret, corev1.BasicAuthPasswordKey),
	}

	r.checkAccount(ReasonInvalidReference, field, field, account)

	return &account
}

func (r *Resolver) readRootPassword(ctx context.Context, reference apicommon.SecretKey) string {
	const field = "spec.rootPasswordSecretRef"

	secret := &corev1.Secret{}

	isRead := r.Read(ctx, field, r.LocalKey(reference.Name), secret)
	if !isRead {
		return ""
	}

	key := cmp.Or(reference.Key, corev1.BasicAuthPasswordKey)

	password := SecretText(secret, key)
	if password == "" {
		r.Block(ReasonInvalidReference, field,
			"Secret %s has no password under the key %s. Put one there", reference.Name, key)

		return ""
	}

	// If the pods have an account of their own, no script sees root's password, and it may contain anything.
	if r.podsMayLogInAsRoot() {
		r.checkAccount(ReasonInvalidReference, field, field, doris.Account{User: doris.Root, Password: password})
	}

	return password
}

func (r *Resolver) podsMayLogInAsRoot() bool {
	account := r.Cluster.Account

	return account == nil || account.User == doris.Root || account.User == doris.BuiltInAdmin
}

// checkAccount blocks an account that the images' scripts would not pass to Doris unchanged.
func (r *Resolver) checkAccount(reason, userField, passwordField string, account doris.Account) {
	switch {
	case !userNamePattern.MatchString(account.User):
		r.Block(reason, userField,
			"the user name must start with a letter, and go on with up to 63 letters, digits, dots, "+
				"hyphens or underscores")
	case strings.ContainsFunc(account.Password, isSpaceOrControl):
		r.Block(reason, passwordField,
			"the password has a space or a control character, with which the images' scripts cannot log in. "+
				"Choose one without")
	case account.User != doris.Root && strings.ContainsAny(account.Password, `'\`):
		r.Block(reason, passwordField,
			"the password has a single quote or a backslash, "+
				"with which the images' scripts cannot create the account. Choose one without")
	case account.User == doris.BuiltInAdmin:
		r.Warn(userField,
			"Doris's built-in admin lacks NODE_PRIV, so it cannot add or remove nodes. Use root, or a new name")
	}
}

func isSpaceOrControl(character rune) bool {
	return character == ' ' || unicode.IsControl(character)
}
