package nodegroup

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

const (
	// DefaultToken is that of a meta service whose conf sets none. Doris's documentation gives it, so it is no secret.
	DefaultToken = "greedisgood9999"
	// TokenKey is the key of a token in a Secret.
	TokenKey = "token"

	tokenSetting = "http_token"
	// tokenAnnotation restarts pods that ran without the generated token.
	tokenAnnotation = "doris.quartet.dev/token"
)

// IsMetaService is true of the recycler too, which is the same program.
func (g Group) IsMetaService() bool {
	return g.Role == doris.MetaService || g.Role == doris.Recycler
}

// Token is the one that a meta service's own conf gives it.
func (g Group) Token() string { return cmp.Or(g.Settings.Conf[tokenSetting], DefaultToken) }

// UseToken gives a meta service that token, unless its conf has one of its own. Doris takes a key's last value, and
// the image's conf file sets nothing but defaults, so the copy may be the token alone.
func (g *Group) UseToken(token string) {
	text := g.ConfCopy[g.ConfFile()]
	if g.Token() == DefaultToken {
		text = fmt.Appendf(slices.Clone(text), "\n%s = %s\n", tokenSetting, token)
		g.RestartOn = labels.Merge(g.RestartOn, labels.Set{tokenAnnotation: "generated"})
	}

	g.ConfCopy = map[string][]byte{g.ConfFile(): text}
	g.HasGeneratedToken = true
}

// RenderNetworkPolicy returns the one for the meta service's pods, if there is to be one.
func (c Cluster) RenderNetworkPolicy(operatorNamespace string) []runtime.ApplyConfiguration {
	if c.NetworkPolicy == nil || c.NetworkPolicy.Disabled {
		return nil
	}

	own := map[string]string{ClusterLabel: c.Name, KindLabel: c.Kind}

	roles := metav1.LabelSelectorRequirement{
		Key:      RoleLabel,
		Operator: metav1.LabelSelectorOpIn,
		Values:   []string{string(doris.MetaService), string(doris.Recycler)},
	}

	peers := []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{MatchLabels: own}}}
	if c.Mode == doris.MetaOnly {
		peers = append(peers, c.sharingPeers(operatorNamespace)...)
	}

	spec := networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: own, MatchExpressions: []metav1.LabelSelectorRequirement{roles}},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: append(peers, c.NetworkPolicy.ClientsFrom...)}},
	}

	policy := networkingv1ac.NetworkPolicy(c.Name+"-"+c.Kind+"-ms", c.Namespace).
		WithLabels(own).
		WithSpec(convert[networkingv1ac.NetworkPolicySpecApplyConfiguration](spec))

	return []runtime.ApplyConfiguration{policy}
}

// sharingPeers are the pods of the clusters that may use a shared meta service, and the operator, which keeps
// their instances.
func (c Cluster) sharingPeers(operatorNamespace string) []networkingv1.NetworkPolicyPeer {
	namespaces := &metav1.LabelSelector{}
	if !slices.Contains(c.ClientNamespaces, "*") {
		namespaces.MatchExpressions = []metav1.LabelSelectorRequirement{
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: c.ClientNamespaces},
		}
	}

	clusters := networkingv1.NetworkPolicyPeer{
		NamespaceSelector: namespaces,
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{KindLabel: "ddc"}},
	}

	operator := networkingv1.NetworkPolicyPeer{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: operatorNamespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"app.kubernetes.io/name": OperatorName}},
	}

	return []networkingv1.NetworkPolicyPeer{clusters, operator}
}
