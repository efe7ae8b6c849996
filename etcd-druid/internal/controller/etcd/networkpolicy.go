package etcd

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
)

func (d design) networkPolicy() string { return d.Name + "-members" }

func (d design) hasNetworkPolicy() bool {
	if own := d.Spec.NetworkPolicy; own != nil {
		return !own.Disabled
	}

	return d.Defaults.Edition > 0
}

// readOtherPolicies returns the namespace's own NetworkPolicies that restrict who may call pods.
func readOtherPolicies(ctx context.Context, view *component.View, d design) ([]networkingv1.NetworkPolicy, error) {
	if !d.hasNetworkPolicy() {
		return nil, nil
	}

	names, err := view.Names(ctx, d.Namespace, &networkingv1.NetworkPolicy{})
	if err != nil {
		return nil, fmt.Errorf("listing the NetworkPolicies: %w", err)
	}

	var others []networkingv1.NetworkPolicy
	for _, name := range names {
		var policy networkingv1.NetworkPolicy
		err := view.Reference(ctx, client.ObjectKey{Namespace: d.Namespace, Name: name}, &policy)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading NetworkPolicy %s: %w", name, err)
		}

		ours := policy.Labels[componentLabel] == policyComponent || name == d.networkPolicy() && len(policy.OwnerReferences) > 0
		ingress := len(policy.Spec.PolicyTypes) == 0 || slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress)
		if err == nil && !ours && ingress {
			others = append(others, policy)
		}
	}

	return others, nil
}

const policyComponent = "etcd-network-policy"

// governedPods are the members that another NetworkPolicy selects, or would. Policies only ever add to what
// each other allow, so ours could close nothing there, and might open what that one keeps closed.
func (s State) governedPods() []string {
	d := s.Design

	var governed []string
	for ordinal := range maxReplicas {
		name := d.podName(ordinal)

		own := labels.Merge(d.Spec.Labels, d.childLabels(d.Name, memberComponent))
		own[appsv1.StatefulSetPodNameLabel] = name
		own[appsv1.PodIndexLabel] = strconv.Itoa(ordinal)
		if pod := s.Workload.Pods[ordinal]; pod != nil {
			own = pod.Labels
		}

		selects := func(policy networkingv1.NetworkPolicy) bool {
			selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
			return err != nil || selector.Matches(own)
		}

		if slices.ContainsFunc(s.OtherPolicies, selects) {
			governed = append(governed, name)
		}
	}

	return governed
}

func renderNetworkPolicy(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	governed := s.governedPods()
	if !d.hasNetworkPolicy() || len(governed) == maxReplicas {
		return nil, nil
	}

	spec := networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: d.memberLabels()},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     s.ingressRules(),
	}

	if len(governed) > 0 {
		spec.PodSelector.MatchExpressions = []metav1.LabelSelectorRequirement{
			{Key: appsv1.StatefulSetPodNameLabel, Operator: metav1.LabelSelectorOpNotIn, Values: governed},
		}
	}

	return []runtime.ApplyConfiguration{
		networkingv1ac.NetworkPolicy(d.networkPolicy(), d.Namespace).
			WithLabels(d.childLabels(d.networkPolicy(), policyComponent)).
			WithSpec(convert[networkingv1ac.NetworkPolicySpecApplyConfiguration](spec)),
	}, nil
}

// ingressRules leave out the sources of a port that is open to all.
func (s State) ingressRules() []networkingv1.NetworkPolicyIngressRule {
	d := s.Design
	server := s.Design.Spec.Etcd

	members := networkingv1.NetworkPolicyPeer{PodSelector: &metav1.LabelSelector{MatchLabels: d.memberLabels()}}

	operator := networkingv1.NetworkPolicyPeer{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.OperatorNamespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{nameLabel: OperatorName}},
	}

	// Members that run elsewhere call from addresses that the spec does not give.
	peers := []networkingv1.NetworkPolicyPeer{members}
	if s.Cluster.Existing != nil || s.Intent.Move != nil || len(d.agentConfig().Peer.ExtraURLs) > 0 {
		peers = nil
	}

	var clients []networkingv1.NetworkPolicyPeer
	if s.servesPlainClients() {
		clients = []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}, operator}
		if own := d.Spec.NetworkPolicy; own != nil {
			clients = append(clients, own.ClientsFrom...)
		}
	}

	rules := []networkingv1.NetworkPolicyIngressRule{
		{Ports: s.policyPorts(clientPort, *server.ClientPort), From: clients},
		{Ports: s.policyPorts(peerPort, *server.ServerPort), From: peers},
		{
			Ports: s.policyPorts(reportPort, *server.WrapperPort),
			From:  []networkingv1.NetworkPolicyPeer{members, operator},
		},
	}

	if hasStore(d.Spec) {
		rules = append(rules, networkingv1.NetworkPolicyIngressRule{Ports: s.policyPorts(backupPort, *d.Spec.Backup.Port)})
	}

	return rules
}

// servesPlainClients stays true until a rollout has given every pod TLS.
func (s State) servesPlainClients() bool {
	for _, pod := range s.Workload.Pods {
		if !slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == clientTLS.ca }) {
			return true
		}
	}

	return s.Design.clientSecurity() == nil
}

// policyPorts include the numbers that pods of an earlier spec have for the port.
func (s State) policyPorts(name string, number int32) []networkingv1.NetworkPolicyPort {
	numbers := sets.New(number)
	for _, pod := range s.Workload.Pods {
		for _, container := range pod.Spec.Containers {
			for _, port := range container.Ports {
				if port.Name == name && (container.Name == etcdContainer || container.Name == backupContainer) {
					numbers.Insert(port.ContainerPort)
				}
			}
		}
	}

	var ports []networkingv1.NetworkPolicyPort
	for _, number := range sets.List(numbers) {
		ports = append(ports, networkingv1.NetworkPolicyPort{
			Protocol: new(corev1.ProtocolTCP),
			Port:     new(intstr.FromInt32(number)),
		})
	}

	return ports
}
