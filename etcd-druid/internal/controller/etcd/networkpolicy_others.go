package etcd

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/shared/component"
)

// readOtherPolicies returns the namespace's NetworkPolicies that restrict ingress and are not the operator's.
func readOtherPolicies(
	ctx context.Context, view *component.View, desired desiredCluster,
) ([]networkingv1.NetworkPolicy, error) {
	if !desired.hasNetworkPolicy() {
		return nil, nil
	}

	names, err := view.Names(ctx, desired.Namespace, &networkingv1.NetworkPolicy{})
	if err != nil {
		return nil, fmt.Errorf("listing the NetworkPolicies: %w", err)
	}

	var others []networkingv1.NetworkPolicy

	for _, name := range names {
		var policy networkingv1.NetworkPolicy

		err := view.Reference(ctx, desired.key(name), &policy)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return nil, fmt.Errorf("reading NetworkPolicy %s: %w", name, err)
		}

		if restrictsIngress(policy) && !isOperatorsPolicy(policy, desired) {
			others = append(others, policy)
		}
	}

	return others, nil
}

func restrictsIngress(policy networkingv1.NetworkPolicy) bool {
	policyTypes := policy.Spec.PolicyTypes

	return len(policyTypes) == 0 || slices.Contains(policyTypes, networkingv1.PolicyTypeIngress)
}

func isOperatorsPolicy(policy networkingv1.NetworkPolicy, desired desiredCluster) bool {
	if policy.Labels[operator.ComponentLabel] == networkPolicyComponent {
		return true
	}

	// Somebody may have removed the label from this cluster's policy.
	return policy.Name == desired.networkPolicyName() && len(policy.OwnerReferences) > 0
}

// podsSelectedByOtherPolicies names the members' pods that another policy selects, or would select if they existed.
func podsSelectedByOtherPolicies(state State) []string {
	var selected []string

	for ordinal := range maxReplicas {
		podLabels := actualOrFutureLabels(state, ordinal)

		isSelected := slices.ContainsFunc(state.OtherPolicies, func(policy networkingv1.NetworkPolicy) bool {
			return maySelect(policy, podLabels)
		})
		if isSelected {
			selected = append(selected, state.Desired.podName(ordinal))
		}
	}

	return selected
}

func actualOrFutureLabels(state State, ordinal int) labels.Set {
	if pod := state.Workload.Pods[ordinal]; pod != nil {
		return pod.Labels
	}

	desired := state.Desired

	future := labels.Merge(desired.Spec.Labels, desired.statefulSetLabels())
	future[appsv1.StatefulSetPodNameLabel] = desired.podName(ordinal)
	future[appsv1.PodIndexLabel] = strconv.Itoa(ordinal)

	return future
}

// maySelect reports whether the policy selects a pod with these labels. A selector that does not parse counts as a
// match, so that the operator opens nothing by mistake.
func maySelect(policy networkingv1.NetworkPolicy, podLabels labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	if err != nil {
		return true
	}

	return selector.Matches(podLabels)
}
