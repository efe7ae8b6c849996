package kind

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// EnforceNetworkPolicies makes the nodes enforce NetworkPolicies until the spec ends. The spec must be Serial.
// kind's own network always enforces them. The network of hack/offline-kind does not, so there this function starts
// kube-network-policies on each node.
func EnforceNetworkPolicies(ctx context.Context) {
	GinkgoHelper()

	if _, err := Try(ctx, Path("hack", "offline-kind", "offline-kind"), "running"); err != nil {
		// This is an ordinary kind cluster.
		return
	}

	const account = "network-policies"
	Kubectl(ctx, "kube-system", "create", "serviceaccount", account)
	Run(ctx, "kubectl", "create", "clusterrolebinding", account,
		"--clusterrole=view", "--serviceaccount=kube-system:"+account)
	DeferCleanup(func(ctx SpecContext) {
		Kubectl(ctx, "kube-system", "delete", "serviceaccount/"+account, "clusterrolebinding/"+account)
	})

	token := Kubectl(ctx, "kube-system", "create", "token", account)
	for _, node := range nodeNames(ctx) {
		enforceOn(ctx, node, token)
	}
}

// enforceOn starts kube-network-policies on a node, and sends each new TCP connection to it for a verdict.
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

	queues := func() string { return OnNode(ctx, node, "cat", "/proc/net/netfilter/nfnetlink_queue") }
	Eventually(ctx, queues).Should(HavePrefix("100"))

	// The program's own rules need nftables' queue statement, which some kernels lack.
	rule := []string{"FORWARD", "-p", "tcp", "--syn", "-j", "NFQUEUE", "--queue-num", "100"}
	OnNode(ctx, node, append([]string{"iptables", "-t", "mangle", "-I"}, rule...)...)
	DeferCleanup(func(ctx SpecContext) {
		OnNode(ctx, node, append([]string{"iptables", "-t", "mangle", "-D"}, rule...)...)
	})
}
