package config

import (
	"fmt"
	"regexp"
	"strings"
)

// WebhookConfiguration has a section for each webhook.
type WebhookConfiguration struct {
	EtcdComponentProtection ProtectionConfiguration `json:"etcdComponentProtection"`
}

// ProtectionConfiguration says whether an Etcd's children are guarded, and who may still change them.
type ProtectionConfiguration struct {
	Enabled bool `json:"enabled"`
	// ExemptServiceAccounts holds user names: system:serviceaccount:NAMESPACE:NAME.
	ExemptServiceAccounts []string `json:"exemptServiceAccounts"`
	// ServiceAccountInfo and ReconcilerServiceAccountFQDN are two ways to name the operator's account.
	// Neither is needed, since the operator asks the API server who it is.
	ServiceAccountInfo           ServiceAccount `json:"serviceAccountInfo"`
	ReconcilerServiceAccountFQDN string         `json:"reconcilerServiceAccountFQDN"`
}

// ServiceAccount names one.
type ServiceAccount struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (a ServiceAccount) user() string {
	return "system:serviceaccount:" + a.Namespace + ":" + a.Name
}

// Users returns the user name of every account that the section mentions.
func (p ProtectionConfiguration) Users() (users []string) {
	for _, user := range append([]string{p.ReconcilerServiceAccountFQDN}, p.ExemptServiceAccounts...) {
		user = strings.TrimSpace(user)
		if user != "" {
			users = append(users, user)
		}
	}

	if p.ServiceAccountInfo != (ServiceAccount{}) {
		users = append(users, p.ServiceAccountInfo.user())
	}

	return users
}

var accountUser = regexp.MustCompile(`^\s*system:serviceaccount:[a-z0-9-]+:[a-z0-9.-]+\s*$`)

func (p ProtectionConfiguration) validate(require func(holds bool, path, requirement string)) {
	const (
		section = "webhooks.etcdComponentProtection."
		form    = "system:serviceaccount:NAMESPACE:NAME, in lower case"
	)

	for i, user := range p.ExemptServiceAccounts {
		require(accountUser.MatchString(user), fmt.Sprintf("%sexemptServiceAccounts[%d]", section, i), form)
	}

	user := p.ReconcilerServiceAccountFQDN
	account := p.ServiceAccountInfo
	require(user == "" || accountUser.MatchString(user), section+"reconcilerServiceAccountFQDN", form)
	require(account == ServiceAccount{} || accountUser.MatchString(account.user()),
		section+"serviceAccountInfo", "the name and namespace of a service account")
}
