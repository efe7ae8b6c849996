package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/shared/convert"
)

// networkPolicyComponent is the component label of the operator's NetworkPolicies.
const networkPolicyComponent = "etcd-network-policy"

func (d desiredCluster) hasNetworkPolicy() bool {
	if settings := d.Spec.NetworkPolicy; settings != nil {
		return !settings.Disabled
	}

	return !d.Defaults.isLegacy()
}

func renderNetworkPolicy(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired
	if !desired.hasNetworkPolicy() {
		return nil, nil
	}

	// A pod accepts whatever any of its NetworkPolicies allows. For a pod that another policy selects, ours could
	// close nothing, and might open what the other keeps closed.
	excluded := podsSelectedByOtherPolicies(state)
	if len(excluded) == maxReplicas {
		return nil, nil
	}

	spec := networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: desired.memberLabels()},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     ingressRules(state),
	}

	if len(excluded) > 0 {
		spec.PodSelector.MatchExpressions = []metav1.LabelSelectorRequirement{
			{Key: appsv1.StatefulSetPodNameLabel, Operator: metav1.LabelSelectorOpNotIn, Values: excluded},
		}
	}

	name := desired.networkPolicyName()

	policy := networkingv1ac.NetworkPolicy(name, desired.Namespace).
		WithLabels(desired.childLabels(name, networkPolicyComponent)).
		WithSpec(convert.Must[*networkingv1ac.NetworkPolicySpecApplyConfiguration](spec))

	return []runtime.ApplyConfiguration{policy}, nil
}

// ingressRules has one rule for each port. A rule with no sources opens its port to everybody.
func ingressRules(state State) []networkingv1.NetworkPolicyIngressRule {
	spec := state.Desired.Spec

	rules := []networkingv1.NetworkPolicyIngressRule{
		{
			Ports: policyPorts(state.Workload, clientPortName, *spec.Etcd.ClientPort),
			From:  clientPortSources(state),
		},
		{
			Ports: policyPorts(state.Workload, peerPortName, *spec.Etcd.ServerPort),
			From:  peerPortSources(state),
		},
		{
			Ports: policyPorts(state.Workload, agentPortName, *spec.Etcd.WrapperPort),
			From:  []networkingv1.NetworkPolicyPeer{memberPods(state), operatorPods(state)},
		},
	}

	if hasStore(spec) {
		rules = append(rules, networkingv1.NetworkPolicyIngressRule{
			Ports: policyPorts(state.Workload, backupPortName, *spec.Backup.Port),
		})
	}

	return rules
}

func clientPortSources(state State) []networkingv1.NetworkPolicyPeer {
	if allMembersRequireClientCertificate(state) {
		return nil
	}

	ownNamespace := networkingv1.NetworkPolicyPeer{PodSelector: &metav1.LabelSelector{}}
	sources := []networkingv1.NetworkPolicyPeer{ownNamespace, operatorPods(state)}

	if settings := state.Desired.Spec.NetworkPolicy; settings != nil {
		sources = append(sources, settings.ClientsFrom...)
	}

	return sources
}

// allMembersRequireClientCertificate stays false until a rollout has given every pod TLS.
func allMembersRequireClientCertificate(state State) bool {
	for _, pod := range state.Workload.Pods {
		if !hasVolume(pod.Spec.Volumes, clientCAVolume) {
			return false
		}
	}

	return state.Desired.clientTLS() != nil
}

func peerPortSources(state State) []networkingv1.NetworkPolicyPeer {
	// Peers that run elsewhere, or that call through another address, come from addresses that the spec does not give.
	hasExtraPeerURLs := len(state.Desired.agentConfig().Peer.ExtraURLs) > 0
	if state.hasMembersElsewhere() || hasExtraPeerURLs {
		return nil
	}

	return []networkingv1.NetworkPolicyPeer{memberPods(state)}
}

func memberPods(state State) networkingv1.NetworkPolicyPeer {
	return networkingv1.NetworkPolicyPeer{
		PodSelector: &metav1.LabelSelector{MatchLabels: state.Desired.memberLabels()},
	}
}

func operatorPods(state State) networkingv1.NetworkPolicyPeer {
	return networkingv1.NetworkPolicyPeer{
		NamespaceSelector: &metav1.LabelSelector{
			MatchLabels: map[string]string{corev1.LabelMetadataName: state.Settings.OperatorNamespace},
		},
		PodSelector: &metav1.LabelSelector{
			MatchLabels: map[string]string{operator.NameLabel: operator.Name},
		},
	}
}

// policyPorts returns the desired number of a port, and the numbers that pods of an earlier spec have for it.
func policyPorts(running workload, portName string, desiredNumber int32) []networkingv1.NetworkPolicyPort {
	numbers := sets.New(desiredNumber)
	for _, pod := range running.Pods {
		numbers.Insert(ownPortNumbers(pod, portName)...)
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

// ownPortNumbers ignores injected containers, which may have a port of the same name.
func ownPortNumbers(pod *corev1.Pod, portName string) []int32 {
	var numbers []int32

	for _, container := range pod.Spec.Containers {
		if container.Name != etcdContainer && container.Name != backupContainer {
			continue
		}

		for _, port := range container.Ports {
			if port.Name == portName {
				numbers = append(numbers, port.ContainerPort)
			}
		}
	}

	return numbers
}
