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

// ProtectionConfiguration says whether an Etcd's children are protected, and who may still change them.
type ProtectionConfiguration struct {
	Enabled bool `json:"enabled"`
	// ExemptServiceAccounts holds user names: system:serviceaccount:NAMESPACE:NAME.
	ExemptServiceAccounts []string `json:"exemptServiceAccounts"`
	// ServiceAccountInfo and ReconcilerServiceAccountFQDN are two ways to name the operator's account.
	// Neither is needed, since the operator asks the API server for its own user name.
	ServiceAccountInfo           ServiceAccount `json:"serviceAccountInfo"`
	ReconcilerServiceAccountFQDN string         `json:"reconcilerServiceAccountFQDN"`
}

// ServiceAccount identifies a Kubernetes ServiceAccount.
type ServiceAccount struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (a ServiceAccount) isSet() bool {
	return a != ServiceAccount{}
}

func (a ServiceAccount) userName() string {
	return "system:serviceaccount:" + a.Namespace + ":" + a.Name
}

// Users returns the user name of every account that the section mentions.
func (p ProtectionConfiguration) Users() []string {
	var users []string

	listed := append([]string{p.ReconcilerServiceAccountFQDN}, p.ExemptServiceAccounts...)
	for _, written := range listed {
		if user := strings.TrimSpace(written); user != "" {
			users = append(users, user)
		}
	}

	if p.ServiceAccountInfo.isSet() {
		users = append(users, p.ServiceAccountInfo.userName())
	}

	return users
}

var serviceAccountUser = regexp.MustCompile(`^\s*system:serviceaccount:[a-z0-9-]+:[a-z0-9.-]+\s*$`)

func (p ProtectionConfiguration) validate(v *validator) {
	const (
		section = "webhooks.etcdComponentProtection."
		form    = "system:serviceaccount:NAMESPACE:NAME, in lower case"
	)

	for i, user := range p.ExemptServiceAccounts {
		v.require(fmt.Sprintf("%sexemptServiceAccounts[%d]", section, i), form, serviceAccountUser.MatchString(user))
	}

	if user := p.ReconcilerServiceAccountFQDN; user != "" {
		v.require(section+"reconcilerServiceAccountFQDN", form, serviceAccountUser.MatchString(user))
	}

	if account := p.ServiceAccountInfo; account.isSet() {
		v.require(section+"serviceAccountInfo", "the name and namespace of a service account",
			serviceAccountUser.MatchString(account.userName()))
	}
}
