package etcd_test

import (
	"context"
	"fmt"
	"net"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const callerPod = `
apiVersion: v1
kind: Pod
metadata: {namespace: %s, name: caller}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: caller
      image: %s
      command: [etcd]
      args: [--data-dir=/data]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, emptyDir: {}}]
`

// startCaller runs a pod in the namespace, and returns a function that lists the ports of an address which it can
// connect to.
func startCaller(ctx context.Context, namespace, address string) func(context.Context) []string {
	GinkgoHelper()

	kind.Create(ctx, api, fmt.Sprintf(callerPod, namespace, image(etcd36)))
	kind.Run(ctx, "kubectl", "-n", namespace, "wait", "pod/caller", "--for", "condition=Ready", "--timeout=2m")
	pod := (&cluster{namespace: namespace}).pod(ctx, "caller")

	return func(ctx context.Context) []string {
		open := []string{}
		for _, port := range []string{"2379", "2380", "9095"} {
			if kind.Connects(ctx, pod, "caller", net.JoinHostPort(address, port)) {
				open = append(open, port)
			}
		}

		return open
	}
}

var _ = Describe("A new cluster", Label("network"), func() {
	It("admits only its namespace, and whom its spec lets in", Serial, func(ctx SpecContext) {
		kind.EnforceNetworkPolicies(ctx)

		etcd := readManifest(kind.Path("etcd-druid", "examples", "etcd.yaml"))
		c := newCluster(ctx, etcd.Name)
		c.submit(ctx, etcd)
		Eventually(ctx, c.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))

		address := c.pod(ctx, c.podName(0)).Status.PodIP
		elsewhere := kind.Namespace(ctx, api)
		openToNeighbour := startCaller(ctx, c.namespace, address)
		openToStranger := startCaller(ctx, elsewhere, address)

		Eventually(ctx, openToNeighbour).Should(ConsistOf("2379"))
		Expect(openToStranger(ctx)).To(BeEmpty())

		By("replacing a member, for which the operator and the peers need their ports")
		before := c.memberIDs(ctx)[c.podName(1)]
		c.wipe(ctx, c.podName(1))
		c.deletePod(ctx, c.podName(1))
		Eventually(ctx, c.memberIDs).Should(HaveKeyWithValue(c.podName(1), Not(BeElementOf("", before))))
		Eventually(ctx, c.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))

		By("letting the other namespace in")

		c.edit(ctx, func(spec *druid.EtcdSpec) {
			named := &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": elsewhere}}
			spec.NetworkPolicy = &druid.NetworkPolicy{ClientsFrom: []networkingv1.NetworkPolicyPeer{{NamespaceSelector: named}}}
		})

		Eventually(ctx, openToStranger).Should(ConsistOf("2379"))

		By("closing the namespace with a policy of its own")
		Expect(api.Create(ctx, &networkingv1.NetworkPolicy{ObjectMeta: c.meta("deny-all")})).To(Succeed())
		Eventually(ctx, openToNeighbour).Should(BeEmpty())
		Expect(openToStranger(ctx)).To(BeEmpty())
	})

	It("has TLS between its members, and each on a node of its own", Serial, func(ctx SpecContext) {
		c := create(ctx)
		Expect(c.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))

		nodes := kind.Run(ctx, "kubectl", "-n", c.namespace, "get", "pods", "-o", "jsonpath={.items[*].spec.nodeName}")
		Expect(strings.Fields(nodes)).To(ConsistOf(HaveSuffix("worker"), HaveSuffix("worker2"), HaveSuffix("worker3")))
	})
})
