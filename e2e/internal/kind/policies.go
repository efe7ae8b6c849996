package kind

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// EnforceNetworkPolicies has the nodes do that until the spec ends, which must be Serial. kind's own network
// always does. The offline engine's does not, so there kube-network-policies judges each new connection.
func EnforceNetworkPolicies(ctx context.Context) {
	GinkgoHelper()

	if _, err := Try(ctx, Path("hack", "offline-kind", "offline-kind"), "running"); err != nil {
		return
	}

	const account = "network-policies"
	Run(ctx, "kubectl", "-n", "kube-system", "create", "serviceaccount", account)
	Run(ctx, "kubectl", "create", "clusterrolebinding", account,
		"--clusterrole=view", "--serviceaccount=kube-system:"+account)
	DeferCleanup(func(ctx SpecContext) {
		Run(ctx, "kubectl", "-n", "kube-system", "delete", "serviceaccount/"+account, "clusterrolebinding/"+account)
	})

	token := Run(ctx, "kubectl", "-n", "kube-system", "create", "token", account)
	for node := range strings.FieldsSeq(Run(ctx, "kind", "get", "nodes", "--name", Name())) {
		enforceOn(ctx, node, token)
	}
}

func enforceOn(ctx context.Context, node, token string) {
	GinkgoHelper()

	const start = `
		account=/var/run/secrets/kubernetes.io/serviceaccount
		mkdir -p $account
		printf %s "$1" >$account/token
		cp /etc/kubernetes/pki/ca.crt $account/
		KUBERNETES_SERVICE_HOST=$2 KUBERNETES_SERVICE_PORT=6443 \
			/usr/local/bin/kube-network-policies --disable-nri --nfqueue-id=100 >/var/log/network-policies.log 2>&1 &
		echo $!`

	Run(ctx, "docker", "cp", Path(".cache", "bin", "kube-network-policies"), node+":/usr/local/bin/")
	pid := OnNode(ctx, node, "sh", "-ec", start, "sh", token, controlPlane())
	DeferCleanup(func(ctx SpecContext) { OnNode(ctx, node, "kill", pid) })

	Eventually(ctx, func() string { return OnNode(ctx, node, "cat", "/proc/net/netfilter/nfnetlink_queue") }).
		Should(HavePrefix("100"))

	// The program's own rules need nftables' queue statement, which some kernels lack.
	rule := []string{"FORWARD", "-p", "tcp", "--syn", "-j", "NFQUEUE", "--queue-num", "100"}
	OnNode(ctx, node, append([]string{"iptables", "-t", "mangle", "-I"}, rule...)...)
	DeferCleanup(func(ctx SpecContext) {
		OnNode(ctx, node, append([]string{"iptables", "-t", "mangle", "-D"}, rule...)...)
	})
}
