package etcd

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

// caller is a pod that opens a connection.
type caller struct {
	namespace string
	labels    labels.Set
}

func (w *world) selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	w.Expect(err).NotTo(HaveOccurred())

	return parsed.Matches(set)
}

func (w *world) admits(rule networkingv1.NetworkPolicyIngressRule, from caller, port int32) bool {
	isPort := func(p networkingv1.NetworkPolicyPort) bool { return p.Port.IntVal == port }

	isCaller := func(peer networkingv1.NetworkPolicyPeer) bool {
		inNamespace := from.namespace == w.Namespace
		if peer.NamespaceSelector != nil {
			inNamespace = w.selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: from.namespace})
		}

		return inNamespace && (peer.PodSelector == nil || w.selects(peer.PodSelector, from.labels))
	}

	return (len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, isPort)) && (len(rule.From) == 0 || slices.ContainsFunc(rule.From, isCaller))
}

// openPorts applies Kubernetes' rules: a pod that no policy selects is open, and policies add up.
func (w *world) openPorts(pod string, from caller) []int32 {
	var policies networkingv1.NetworkPolicyList
	w.Expect(w.Client.List(w.t.Context(), &policies, client.InNamespace(w.Namespace))).To(Succeed())

	isolated := false
	var rules []networkingv1.NetworkPolicyIngressRule

	for _, policy := range policies.Items {
		ingress := slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
		if ingress && w.selects(&policy.Spec.PodSelector, get[corev1.Pod](w, pod).Labels) {
			isolated = true
			rules = append(rules, policy.Spec.Ingress...)
		}
	}

	return slices.DeleteFunc([]int32{2379, 2380, 9095}, func(port int32) bool {
		return isolated && !slices.ContainsFunc(rules, func(rule networkingv1.NetworkPolicyIngressRule) bool { return w.admits(rule, from, port) })
	})
}

var (
	stranger    = caller{namespace: "elsewhere"}
	theOperator = caller{
		namespace: config.Default().Controllers.OperatorNamespace,
		labels:    labels.Set{nameLabel: OperatorName},
	}
)

func TestTheNetworkPolicyKeepsEachPortToItsCallers(t *testing.T) {
	w := newWorld(t, "{replicas: 2}")
	peer := caller{namespace: w.Namespace, labels: get[corev1.Pod](w, "db-1").Labels}

	w.Expect(w.openPorts("db-0", peer)).To(BeEquivalentTo([]int32{2379, 2380, 9095}))
	w.Expect(w.openPorts("db-0", theOperator)).To(BeEquivalentTo([]int32{2379, 9095}))
	w.Expect(w.openPorts("db-0", caller{namespace: w.Namespace})).To(BeEquivalentTo([]int32{2379}))
	w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())
	w.Expect(w.openPorts("db-0", caller{namespace: "elsewhere", labels: peer.labels})).To(BeEmpty())
	w.Expect(w.openPorts("db-0", caller{namespace: "elsewhere", labels: theOperator.labels})).To(BeEmpty())

	writes := w.edit(setting(
		"{networkPolicy: {clientsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: " +
			"elsewhere}}}]}}"))
	w.Expect(restarts(writes)).To(BeEmpty())
	w.Expect(w.openPorts("db-0", stranger)).To(BeEquivalentTo([]int32{2379}))
	w.Expect(w.openPorts("db-0", caller{namespace: "third"})).To(BeEmpty())
}

func TestTheClientPortOpensOnlyOnceEveryMemberAsksForACertificate(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	plain := get[corev1.Pod](w, "db-0").UID
	w.Expect(w.Edit(setting("{certificates: {client: true}}"))).To(Succeed())

	for pod := get[corev1.Pod](w, "db-0"); pod.UID == plain && pod.DeletionTimestamp == nil; pod = get[corev1.Pod](w, "db-0") {
		w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
	}

	w.settle()
	w.Expect(w.openPorts("db-0", stranger)).To(BeEquivalentTo([]int32{2379}))
}

func TestTheNetworkPolicyOpensNothingThatTheNamespacesOwnCloses(t *testing.T) {
	w := newWorld(t, "{replicas: 2}")
	neighbour := caller{namespace: w.Namespace}

	theirs := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "deny"}}
	theirs.Spec.PodSelector.MatchLabels = map[string]string{"statefulset.kubernetes.io/pod-name": "db-0"}
	w.Expect(w.Client.Create(t.Context(), theirs)).To(Succeed())
	w.settle()

	w.Expect(w.openPorts("db-0", neighbour)).To(BeEmpty())
	w.Expect(w.openPorts("db-1", neighbour)).To(BeEquivalentTo([]int32{2379}))

	theirs.Spec.PodSelector.MatchLabels = nil
	w.Expect(w.Client.Update(t.Context(), theirs)).To(Succeed())
	w.settle()
	w.Expect(w.openPorts("db-1", neighbour)).To(BeEmpty())

	w.Expect(w.Client.Delete(t.Context(), theirs)).To(Succeed())
	w.settle()
	w.Expect(w.openPorts("db-0", stranger)).To(BeEmpty())
}
