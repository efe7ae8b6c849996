package etcd_test

import (
	"context"
	"fmt"
	"net"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

// startCaller starts a pod in the namespace. It returns a function that lists the ports of an address to which that
// pod can connect.
func startCaller(ctx context.Context, namespace, address string) func(context.Context) []string {
	GinkgoHelper()

	kind.Create(ctx, api, fmt.Sprintf(callerPod, namespace, etcdImage(etcd36)))
	kind.Kubectl(ctx, namespace, "wait", "pod/caller", "--for", "condition=Ready", "--timeout=2m")

	pod := &corev1.Pod{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "caller"}, pod)).To(Succeed())

	return func(ctx context.Context) []string {
		open := []string{}
		for _, port := range []string{"2379", "2380", "9095"} {
			if kind.CanConnect(ctx, pod, "caller", net.JoinHostPort(address, port)) {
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
		cluster := newCluster(ctx, etcd.Name)
		cluster.createEtcd(ctx, etcd)
		Eventually(ctx, cluster.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))

		address := cluster.pod(ctx, cluster.podName(0)).Status.PodIP
		elsewhere := kind.CreateNamespace(ctx, api)
		openFromInside := startCaller(ctx, cluster.namespace, address)
		openFromOutside := startCaller(ctx, elsewhere, address)

		Eventually(ctx, openFromInside).Should(ConsistOf("2379"))
		Expect(openFromOutside(ctx)).To(BeEmpty())

		By("replacing a member, for which the operator and the peers need their ports")
		before := cluster.memberIDs(ctx)[cluster.podName(1)]
		cluster.wipeVolume(ctx, cluster.podName(1))
		cluster.deletePod(ctx, cluster.podName(1))
		Eventually(ctx, cluster.memberIDs).Should(HaveKeyWithValue(cluster.podName(1), Not(BeElementOf("", before))))
		Eventually(ctx, cluster.condition(druid.ConditionAllMembersReady)).Should(HavePrefix("True"))

		By("letting the other namespace in")

		cluster.edit(ctx, func(spec *druid.EtcdSpec) {
			named := &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": elsewhere}}
			peer := networkingv1.NetworkPolicyPeer{NamespaceSelector: named}
			spec.NetworkPolicy = &druid.NetworkPolicy{ClientsFrom: []networkingv1.NetworkPolicyPeer{peer}}
		})

		Eventually(ctx, openFromOutside).Should(ConsistOf("2379"))

		By("closing the namespace with a policy of its own")
		Expect(api.Create(ctx, &networkingv1.NetworkPolicy{ObjectMeta: cluster.meta("deny-all")})).To(Succeed())
		Eventually(ctx, openFromInside).Should(BeEmpty())
		Expect(openFromOutside(ctx)).To(BeEmpty())
	})

	It("has TLS between its members, and each on a node of its own", Serial, func(ctx SpecContext) {
		cluster := createCluster(ctx)
		Expect(cluster.members(ctx)).To(HaveEach(HaveField("PeerURLs", HaveEach(HavePrefix("https://")))))

		nodes := cluster.kubectl(ctx, "get", "pods", "-o", "jsonpath={.items[*].spec.nodeName}")
		Expect(strings.Fields(nodes)).To(ConsistOf(HaveSuffix("worker"), HaveSuffix("worker2"), HaveSuffix("worker3")))
	})
})
