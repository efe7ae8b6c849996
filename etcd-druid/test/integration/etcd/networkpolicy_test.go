package etcd_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
)

const (
	clientPort int32 = 2379
	peerPort   int32 = 2380
	agentPort  int32 = 9095
)

// caller is a pod that opens a connection.
type caller struct {
	namespace string
	labels    labels.Set
}

var (
	stranger    = caller{namespace: "elsewhere"}
	theOperator = caller{
		namespace: config.Default().Controllers.OperatorNamespace,
		labels:    labels.Set{"app.kubernetes.io/name": "etcd-druid"},
	}
)

// openPorts applies Kubernetes' rules: a pod that no policy selects is open, and policies add up.
func (w *world) openPorts(podName string, from caller) []int32 {
	w.t.Helper()

	var policies networkingv1.NetworkPolicyList
	w.Expect(w.Client.List(w.t.Context(), &policies, client.InNamespace(w.Namespace))).To(Succeed())

	isIsolated := false

	var rules []networkingv1.NetworkPolicyIngressRule

	for _, policy := range policies.Items {
		restrictsIngress := slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
		if restrictsIngress && w.selects(&policy.Spec.PodSelector, w.pod(podName).Labels) {
			isIsolated = true
			rules = append(rules, policy.Spec.Ingress...)
		}
	}

	var open []int32

	for _, port := range []int32{clientPort, peerPort, agentPort} {
		isAllowed := slices.ContainsFunc(rules, func(rule networkingv1.NetworkPolicyIngressRule) bool {
			return coversPort(rule, port) && w.coversCaller(rule, from)
		})

		if isAllowed || !isIsolated {
			open = append(open, port)
		}
	}

	return open
}

func coversPort(rule networkingv1.NetworkPolicyIngressRule, number int32) bool {
	if len(rule.Ports) == 0 {
		return true
	}

	return slices.ContainsFunc(rule.Ports, func(port networkingv1.NetworkPolicyPort) bool {
		return port.Port.IntVal == number
	})
}

func (w *world) coversCaller(rule networkingv1.NetworkPolicyIngressRule, from caller) bool {
	if len(rule.From) == 0 {
		return true
	}

	return slices.ContainsFunc(rule.From, func(peer networkingv1.NetworkPolicyPeer) bool {
		coversNamespace := from.namespace == w.Namespace
		if peer.NamespaceSelector != nil {
			coversNamespace = w.selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: from.namespace})
		}

		coversPod := peer.PodSelector == nil || w.selects(peer.PodSelector, from.labels)

		return coversNamespace && coversPod
	})
}

func (w *world) selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	w.Expect(err).NotTo(HaveOccurred())

	return parsed.Matches(set)
}

func TestTheNetworkPolicyKeepsEachPortToItsCallers(t *testing.T) {
	w := newWorld(t, "{replicas: 2}")
	peer := caller{namespace: w.Namespace, labels: w.pod("db-1").Labels}
	neighbour := caller{namespace: w.Namespace}

	w.Expect(w.openPorts("db-0", peer)).To(ConsistOf(clientPort, peerPort, agentPort))
	w.Expect(w.openPorts("db-0", theOperator)).To(ConsistOf(clientPort, agentPort))
	w.Expect(w.openPorts("db-0", neighbour)).To(ConsistOf(clientPort))
	w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())

	// The right labels do not help in another namespace.
	w.Expect(w.openPorts("db-0", caller{namespace: "elsewhere", labels: peer.labels})).To(BeEmpty())
	w.Expect(w.openPorts("db-0", caller{namespace: "elsewhere", labels: theOperator.labels})).To(BeEmpty())

	writes := w.edit(setting(`{networkPolicy: {clientsFrom: [
		{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: elsewhere}}}]}}`))

	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(w.openPorts("db-0", stranger)).To(ConsistOf(clientPort))
	w.Expect(w.openPorts("db-0", caller{namespace: "third"})).To(BeEmpty())
}

func TestTheClientPortOpensOnlyOnceEveryMemberAsksForACertificate(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	withoutTLS := w.pod("db-0").UID

	stillServesWithoutTLS := func() bool {
		pod := w.pod("db-0")

		return pod.UID == withoutTLS && pod.DeletionTimestamp == nil
	}

	w.Expect(w.Edit(setting("{certificates: {client: true}}"))).To(Succeed())

	for stillServesWithoutTLS() {
		w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())
		w.round()
	}

	w.settle()
	w.Expect(w.openPorts("db-0", stranger)).To(ConsistOf(clientPort))
}

func TestTheNetworkPolicyOpensNothingThatTheNamespacesOwnCloses(t *testing.T) {
	w := newWorld(t, "{replicas: 2}")
	neighbour := caller{namespace: w.Namespace}

	deny := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "deny"}}
	deny.Spec.PodSelector.MatchLabels = map[string]string{"statefulset.kubernetes.io/pod-name": "db-0"}
	w.Expect(w.Client.Create(t.Context(), deny)).To(Succeed())
	w.settle()

	w.Expect(w.openPorts("db-0", neighbour)).To(BeEmpty())
	w.Expect(w.openPorts("db-1", neighbour)).To(ConsistOf(clientPort))

	// An empty selector covers every pod.
	deny.Spec.PodSelector.MatchLabels = nil
	w.update(deny)

	w.Expect(w.openPorts("db-1", neighbour)).To(BeEmpty())

	w.Expect(w.Client.Delete(t.Context(), deny)).To(Succeed())
	w.settle()

	w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())
}
