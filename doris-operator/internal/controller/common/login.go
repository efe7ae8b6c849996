package common

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// RenderLogin returns the Secret from which the images' scripts read their login, if the pods need one.
func (s State) RenderLogin() ([]runtime.ApplyConfiguration, error) {
	if !s.Cluster.HasLogin() {
		return nil, nil
	}

	account := s.scriptLogin()

	secret := corev1ac.Secret(s.Cluster.AuthSecret(), s.Cluster.Namespace).
		WithType(corev1.SecretTypeBasicAuth).
		WithData(map[string][]byte{
			corev1.BasicAuthUsernameKey: []byte(account.User),
			corev1.BasicAuthPasswordKey: []byte(account.Password),
		})

	return []runtime.ApplyConfiguration{secret}, nil
}

// scriptLogin returns the account with which the scripts log in. Call it only if Cluster.HasLogin is true.
func (s State) scriptLogin() doris.Account {
	usesRoot := s.Cluster.Account == nil || s.Cluster.Account.User == doris.Root

	// The password that the operator gives root wins over one in the spec's account.
	if usesRoot && s.Cluster.RootPassword != nil {
		return rootAccount(*s.Cluster.RootPassword)
	}

	return *s.Cluster.Account
}

// podAccount returns the account that the operator has to provide in Doris for the pods. It is nil if the pods log
// in as root, or join through the meta service.
func (s State) podAccount() *doris.Account {
	account := s.Cluster.Account
	if account == nil || account.User == doris.Root {
		return nil
	}

	if s.Cluster.Mode == doris.Registered {
		return nil
	}

	return account
}

// loginsToTry returns the accounts with which the operator tries to log in to the FEs, in order.
//
// If the operator manages root's password, it tries all of root's possible passwords first, because only root can
// change that password. Otherwise the spec's account comes first. Root has no password in a new cluster.
func (s State) loginsToTry() []doris.Account {
	var accounts []doris.Account

	add := func(account doris.Account) {
		if !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
		}
	}

	if s.Cluster.RootPassword != nil {
		add(rootAccount(*s.Cluster.RootPassword))

		for _, password := range s.rootHistory {
			add(rootAccount(password))
		}

		add(rootAccount(""))
	}

	if s.Cluster.Account != nil {
		add(*s.Cluster.Account)
	}

	add(rootAccount(""))

	return accounts
}

func rootAccount(password string) doris.Account {
	return doris.Account{User: doris.Root, Password: password}
}
