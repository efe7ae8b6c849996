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

// cluster is one Etcd in a namespace of its own, as its owner and its clients see it.
type cluster struct {
	namespace, name string
	// addresses lead to the members by ordinal, ready or not, so that a member that strays is heard.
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

// admitNodePorts lets the tests' clients in, which call from outside the cluster.
func admitNodePorts(spec *druid.EtcdSpec) {
	anywhere := networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0"}}
	spec.NetworkPolicy = &druid.NetworkPolicy{ClientsFrom: []networkingv1.NetworkPolicyPeer{anywhere}}
}

func example(name string) *druid.Etcd {
	etcd := readManifest(kind.Path("etcd-druid", "examples", name))
	admitNodePorts(&etcd.Spec)

	return etcd
}

// newCluster prepares a namespace for an Etcd of that name, and deletes the Etcd after the spec.
func newCluster(ctx context.Context, name string) *cluster {
	GinkgoHelper()

	c := &cluster{namespace: kind.Namespace(ctx, api), name: name}
	for i := range kind.PortsPerSpec {
		port, address := kind.NodePort(ctx, i)
		service := &corev1.Service{
			ObjectMeta: c.meta(fmt.Sprint("direct-", i)),
			Spec: corev1.ServiceSpec{
				Type:                     corev1.ServiceTypeNodePort,
				Selector:                 map[string]string{appsv1.StatefulSetPodNameLabel: c.podName(i)},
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
		c.addresses = append(c.addresses, address)
	}

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			operator.Dump(ctx, c.namespace, "etcds,etcdopstasks,etcdcopybackupstasks")
		}

		c.delete(ctx)
	})

	return c
}

// create makes the example's cluster, with any changes, and returns once clients are writing to it.
func create(ctx context.Context, changes ...func(*druid.EtcdSpec)) *cluster {
	GinkgoHelper()

	etcd := example("etcd.yaml")
	for _, change := range changes {
		change(&etcd.Spec)
	}

	c := newCluster(ctx, etcd.Name)
	c.submit(ctx, etcd)
	c.startTraffic(ctx)

	return c
}

func (c *cluster) submit(ctx context.Context, etcd *druid.Etcd) {
	GinkgoHelper()
	By(fmt.Sprintf("creating %s/%s with %d members", c.namespace, c.name, etcd.Spec.Replicas))
	etcd.Namespace = c.namespace
	Expect(api.Create(ctx, etcd)).To(Succeed())
}

// delete waits for the pods too: the next spec inherits the node ports.
func (c *cluster) delete(ctx context.Context) {
	GinkgoHelper()
	kind.Run(ctx, "kubectl", "-n", c.namespace, "delete", "etcd", c.name, "--ignore-not-found", "--timeout=3m")
	Eventually(ctx, c.pods).Should(BeEmpty())
}

func (c *cluster) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.namespace, Name: name}
}

func (c *cluster) podName(ordinal int) string { return fmt.Sprintf("%s-%d", c.name, ordinal) }

func (c *cluster) claimName(pod string) string { return c.name + "-" + pod }

func (c *cluster) selector() []client.ListOption {
	return []client.ListOption{
		client.InNamespace(c.namespace),
		client.MatchingLabels{"app.kubernetes.io/managed-by": "etcd-druid", "app.kubernetes.io/part-of": c.name},
	}
}

func (c *cluster) get(ctx context.Context) *druid.Etcd {
	GinkgoHelper()
	etcd := &druid.Etcd{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: c.name}, etcd)).To(Succeed())

	return etcd
}

func (c *cluster) edit(ctx context.Context, change func(*druid.EtcdSpec)) {
	GinkgoHelper()
	etcd := c.get(ctx)
	patch := client.MergeFrom(etcd.DeepCopy())
	change(&etcd.Spec)
	Expect(api.Patch(ctx, etcd, patch)).To(Succeed())
}

func (c *cluster) scale(ctx context.Context, replicas int) {
	GinkgoHelper()
	kind.Run(ctx, "kubectl", "-n", c.namespace, "scale", "etcd", c.name, fmt.Sprint("--replicas=", replicas))
}

func (c *cluster) pods(ctx context.Context) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(api.List(ctx, &pods, c.selector()...)).To(Succeed())

	return pods.Items
}

func (c *cluster) pod(ctx context.Context, name string) *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{}
	Expect(api.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: name}, pod)).To(Succeed())

	return pod
}

// uids returns the UID of each pod or each claim, by name.
func (c *cluster) uids(ctx context.Context, kindName string) map[string]string {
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
func (c *cluster) condition(name string) func(context.Context) string {
	return func(ctx context.Context) string { return conditionOf(c.get(ctx), name) }
}

func conditionOf(etcd *druid.Etcd, name string) string {
	condition := meta.FindStatusCondition(etcd.GetConditions(), name)
	if condition == nil {
		return "absent"
	}

	return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
}
