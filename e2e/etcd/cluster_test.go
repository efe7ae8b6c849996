package etcd_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// testCluster is one Etcd in a namespace of its own, as its owner and its clients see it.
type testCluster struct {
	namespace, name string
	// addresses reach the members, by ordinal. They also reach a member that is not ready, so that the history
	// shows any wrong answer from it.
	addresses []string
	tls       *tls.Config
	traffic   *traffic.Traffic
	// id is the cluster ID from when the traffic began.
	id string
}

func readManifest(path string) *druid.Etcd {
	GinkgoHelper()

	content, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())

	etcd := &druid.Etcd{}
	Expect(yaml.UnmarshalStrict(content, etcd)).To(Succeed())

	return etcd
}

// admitNodePorts opens the NetworkPolicy to the suite's clients, which connect from outside the Kubernetes cluster.
func admitNodePorts(spec *druid.EtcdSpec) {
	anywhere := networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0"}}
	spec.NetworkPolicy = &druid.NetworkPolicy{ClientsFrom: []networkingv1.NetworkPolicyPeer{anywhere}}
}

// exampleEtcd reads one of the operator's example Etcds, and opens it to the suite's clients.
func exampleEtcd(name string) *druid.Etcd {
	etcd := readManifest(kind.Path("etcd-druid", "examples", name))
	admitNodePorts(&etcd.Spec)

	return etcd
}

// newCluster prepares a namespace for an Etcd of that name, and deletes the Etcd after the spec.
func newCluster(ctx context.Context, name string) *testCluster {
	GinkgoHelper()

	cluster := &testCluster{namespace: kind.CreateNamespace(ctx, api), name: name}
	for ordinal := range kind.PortsPerSpec {
		cluster.addresses = append(cluster.addresses, cluster.exposeMember(ctx, ordinal))
	}

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, cluster.namespace, "etcds,etcdopstasks,etcdcopybackupstasks")
		}

		cluster.deleteEtcd(ctx)
	})

	return cluster
}

// exposeMember creates the Service direct-<ordinal> for one member's pod, and returns its address.
func (c *testCluster) exposeMember(ctx context.Context, ordinal int) string {
	GinkgoHelper()

	port, address := kind.NodePort(ctx, ordinal)
	service := &corev1.Service{
		ObjectMeta: c.meta(fmt.Sprint("direct-", ordinal)),
		Spec: corev1.ServiceSpec{
			Type:                     corev1.ServiceTypeNodePort,
			Selector:                 map[string]string{appsv1.StatefulSetPodNameLabel: c.podName(ordinal)},
			PublishNotReadyAddresses: true,
			Ports: []corev1.ServicePort{{
				Port:       2379,
				TargetPort: intstr.FromInt32(2379),
				NodePort:   port,
			}},
		},
	}

	Expect(api.Create(ctx, service)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, service)).To(Succeed()) })

	return address
}

// createCluster creates the Etcd of examples/etcd.yaml, with any changes, and returns once clients are writing to it.
func createCluster(ctx context.Context, changes ...func(*druid.EtcdSpec)) *testCluster {
	GinkgoHelper()

	etcd := exampleEtcd("etcd.yaml")
	for _, change := range changes {
		change(&etcd.Spec)
	}

	cluster := newCluster(ctx, etcd.Name)
	cluster.createEtcd(ctx, etcd)
	cluster.startTraffic(ctx)

	return cluster
}

func (c *testCluster) createEtcd(ctx context.Context, etcd *druid.Etcd) {
	GinkgoHelper()

	By(fmt.Sprintf("creating %s/%s with %d members", c.namespace, c.name, etcd.Spec.Replicas))
	etcd.Namespace = c.namespace
	Expect(api.Create(ctx, etcd)).To(Succeed())
}

// deleteEtcd deletes the Etcd and waits for its pods to go, because the next spec uses the same node ports.
func (c *testCluster) deleteEtcd(ctx context.Context) {
	GinkgoHelper()

	c.kubectl(ctx, "delete", "etcd", c.name, "--ignore-not-found", "--timeout=3m")
	Eventually(ctx, c.pods).Should(BeEmpty())
}

// kubectl runs kubectl in the cluster's namespace, and returns its output.
func (c *testCluster) kubectl(ctx context.Context, args ...string) string {
	GinkgoHelper()

	return kind.Kubectl(ctx, c.namespace, args...)
}

// tryKubectl runs kubectl in the cluster's namespace, and returns only its error.
func (c *testCluster) tryKubectl(ctx context.Context, args ...string) error {
	_, err := kind.TryKubectl(ctx, c.namespace, args...)

	return err
}

func (c *testCluster) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.namespace, Name: name}
}

func (c *testCluster) podName(ordinal int) string { return fmt.Sprintf("%s-%d", c.name, ordinal) }

func (c *testCluster) claimName(pod string) string { return c.name + "-" + pod }

func (c *testCluster) selector() []client.ListOption {
	return []client.ListOption{
		client.InNamespace(c.namespace),
		client.MatchingLabels{"app.kubernetes.io/managed-by": "etcd-druid", "app.kubernetes.io/part-of": c.name},
	}
}

func (c *testCluster) getEtcd(ctx context.Context) *druid.Etcd {
	GinkgoHelper()

	etcd := &druid.Etcd{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: c.name}, etcd)).To(Succeed())

	return etcd
}

func (c *testCluster) edit(ctx context.Context, change func(*druid.EtcdSpec)) {
	GinkgoHelper()

	etcd := c.getEtcd(ctx)
	patch := client.MergeFrom(etcd.DeepCopy())
	change(&etcd.Spec)
	Expect(api.Patch(ctx, etcd, patch)).To(Succeed())
}

func (c *testCluster) scale(ctx context.Context, replicas int) {
	GinkgoHelper()

	c.kubectl(ctx, "scale", "etcd", c.name, fmt.Sprint("--replicas=", replicas))
}

func (c *testCluster) pods(ctx context.Context) []corev1.Pod {
	GinkgoHelper()

	var pods corev1.PodList
	Expect(api.List(ctx, &pods, c.selector()...)).To(Succeed())

	return pods.Items
}

func (c *testCluster) pod(ctx context.Context, name string) *corev1.Pod {
	GinkgoHelper()

	pod := &corev1.Pod{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: name}, pod)).To(Succeed())

	return pod
}

// uids returns the UID of each object of a core kind in the namespace, such as Pod, by name.
func (c *testCluster) uids(ctx context.Context, kindName string) map[string]string {
	GinkgoHelper()

	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kindName + "List"}}
	Expect(api.List(ctx, list, client.InNamespace(c.namespace))).To(Succeed())

	uids := map[string]string{}
	for _, object := range list.Items {
		uids[object.Name] = string(object.UID)
	}

	return uids
}

// condition returns a function that reads a condition as "Status Reason: message".
func (c *testCluster) condition(name string) func(context.Context) string {
	return func(ctx context.Context) string { return conditionOf(c.getEtcd(ctx), name) }
}

func conditionOf(etcd *druid.Etcd, name string) string {
	condition := meta.FindStatusCondition(etcd.GetConditions(), name)
	if condition == nil {
		return "absent"
	}

	return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
}
