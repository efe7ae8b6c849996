package common

import (
	"maps"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const root = doris.Root

// logins are in the order to try. Root with no password comes last, as it is in a new cluster.
func (s State[X]) logins() (accounts []doris.Account) {
	add := func(account doris.Account) {
		if !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
		}
	}

	if s.Cluster.RootPassword != nil {
		add(doris.Account{User: root, Password: *s.Cluster.RootPassword})
	}

	for _, password := range s.history {
		add(doris.Account{User: root, Password: password})
	}

	if account := s.Cluster.Account; account != nil && s.Cluster.RootPassword == nil {
		add(*account)
	}

	add(doris.Account{User: root})

	if account := s.Cluster.Account; account != nil {
		add(*account)
	}

	return accounts
}

// podAccount is nil if the pods use root, or join through the meta service.
func (s State[X]) podAccount() *doris.Account {
	account := s.Cluster.Account
	if account == nil || account.User == root || s.Cluster.Mode == doris.Registered {
		return nil
	}

	return account
}

// target calls the resource's own FEs at their pods' addresses.
func (s State[X]) target(w workload) doris.Target {
	target := doris.Target{
		Accounts:   s.logins(),
		TLS:        s.Cluster.TLS,
		ClusterID:  s.intent.ClusterID,
		PodAccount: s.podAccount(),
		TryRoot:    s.Cluster.RootPassword == nil && rootMayBeOpen(s.Resource),
		Settings:   s.Cluster.Mode == doris.Classic,
	}

	for _, address := range s.Cluster.External {
		host, _, _ := net.SplitHostPort(address)
		target.Endpoints = append(target.Endpoints, doris.Endpoint{Name: host, Address: address})
	}

	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		pod := w.pods[name]
		if pods.IsReady(pod) {
			target.Stirred++
		}

		fe := s.Cluster.FE()
		if fe != nil && pod.Labels[nodegroup.GroupLabel] == fe.Name && pod.Status.PodIP != "" && pod.DeletionTimestamp == nil {
			target.Endpoints = append(target.Endpoints, doris.Endpoint{
				Name:    name,
				Address: net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(queryPort(pod, fe.QueryPort)))),
			})
		}
	}

	return target
}

// queryPort takes the pod's own, which may be of an earlier conf.
func queryPort(pod *corev1.Pod, otherwise int32) int32 {
	for _, port := range nodegroup.DorisContainer(pod.Spec).Ports {
		if port.Name == nodegroup.QueryPortName {
			return port.ContainerPort
		}
	}

	return otherwise
}

// checkExternal keeps a resource from having the operator send a login to an address of its choosing.
func checkExternal(cluster nodegroup.Cluster, allowed []string) outcome.Outcome {
	for _, address := range cluster.External {
		host, _, _ := net.SplitHostPort(address)
		if !slices.ContainsFunc(allowed, func(pattern string) bool {
			matches, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)), strings.ToLower(host))
			return matches
		}) {
			return outcome.Blocked("ExternalFENotAllowed",
				"the operator may not log in to the FE %s, so it removes and restarts no node. "+
					"An administrator can add the host to --allowed-fe-hosts", host)
		}
	}

	return outcome.Done()
}

func renderLogin[X any](s State[X]) ([]runtime.ApplyConfiguration, error) {
	if !s.Cluster.HasLogin() {
		return nil, nil
	}

	account := s.Cluster.Account
	if password := s.Cluster.RootPassword; password != nil && (account == nil || account.User == root) {
		account = &doris.Account{User: root, Password: *password}
	}

	return []runtime.ApplyConfiguration{corev1ac.Secret(s.Cluster.AuthSecret(), s.Cluster.Namespace).WithType(corev1.SecretTypeBasicAuth).
		WithData(map[string][]byte{
			corev1.BasicAuthUsernameKey: []byte(account.User),
			corev1.BasicAuthPasswordKey: []byte(account.Password),
		})}, nil
}
