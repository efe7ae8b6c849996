package nodegroup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/convert"
)

// HasNetworkPolicy reports whether the meta service's pods get a NetworkPolicy.
func (c Cluster) HasNetworkPolicy() bool {
	return c.NetworkPolicy != nil && !c.NetworkPolicy.Disabled
}

// RenderNetworkPolicy returns the NetworkPolicy for the meta service's pods. Call it only if HasNetworkPolicy is
// true.
func (c Cluster) RenderNetworkPolicy(operatorNamespace string) runtime.ApplyConfiguration {
	metaServicePods := metav1.LabelSelector{
		MatchLabels: c.Selector(),
		MatchExpressions: []metav1.LabelSelectorRequirement{{
			Key:      RoleLabel,
			Operator: metav1.LabelSelectorOpIn,
			Values:   []string{string(doris.MetaService), string(doris.Recycler)},
		}},
	}

	ownPods := networkingv1.NetworkPolicyPeer{PodSelector: matchLabels(c.Selector())}

	clients := []networkingv1.NetworkPolicyPeer{ownPods}
	if c.Mode == doris.MetaOnly {
		// A shared meta service also admits the clusters that use it, and the operator, which manages their instances.
		clients = append(clients, c.clientClusterPods(), operatorPods(operatorNamespace))
	}

	clients = append(clients, c.NetworkPolicy.ClientsFrom...)

	spec := networkingv1.NetworkPolicySpec{
		PodSelector: metaServicePods,
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: clients}},
	}

	return networkingv1ac.NetworkPolicy(c.ObjectName("ms"), c.Namespace).
		WithLabels(c.Selector()).
		WithSpec(convert.Must[*networkingv1ac.NetworkPolicySpecApplyConfiguration](spec))
}

// clientClusterPods selects the pods of the disaggregated clusters in ClientNamespaces.
func (c Cluster) clientClusterPods() networkingv1.NetworkPolicyPeer {
	// An empty selector matches every namespace.
	namespaces := &metav1.LabelSelector{}
	if !slices.Contains(c.ClientNamespaces, AllNamespaces) {
		namespaces.MatchExpressions = []metav1.LabelSelectorRequirement{{
			Key:      corev1.LabelMetadataName,
			Operator: metav1.LabelSelectorOpIn,
			Values:   c.ClientNamespaces,
		}}
	}

	return networkingv1.NetworkPolicyPeer{
		NamespaceSelector: namespaces,
		PodSelector:       matchLabels(map[string]string{KindLabel: KindDisaggregated}),
	}
}

func operatorPods(namespace string) networkingv1.NetworkPolicyPeer {
	return networkingv1.NetworkPolicyPeer{
		NamespaceSelector: matchLabels(map[string]string{corev1.LabelMetadataName: namespace}),
		PodSelector:       matchLabels(map[string]string{"app.kubernetes.io/name": OperatorName}),
	}
}

func matchLabels(labels map[string]string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: labels}
}
