package kitmodel

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Check returns an error if the operator has broken one of its safety rules. Beside the rules of the member model,
// these are: no restart costs the quorum, every member has a pod, and no claim is deleted.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	if err := m.Violations(); err != nil {
		return err
	}

	var pods corev1.PodList
	if err := objects.List(ctx, &pods); err != nil {
		return fmt.Errorf("listing pods: %w", err)
	}

	var sets appsv1.StatefulSetList
	if err := objects.List(ctx, &sets); err != nil {
		return fmt.Errorf("listing StatefulSets: %w", err)
	}

	var claims corev1.PersistentVolumeClaimList
	if err := objects.List(ctx, &claims); err != nil {
		return fmt.Errorf("listing claims: %w", err)
	}

	if err := m.stopDeletedPods(pods.Items); err != nil {
		return err
	}

	for i := range sets.Items {
		if err := m.checkMembersHavePods(&sets.Items[i], len(claims.Items)); err != nil {
			return err
		}
	}

	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			return fmt.Errorf("claim %s has been deleted", claim.Name)
		}
	}

	return nil
}

// stopDeletedPods stops the pods that the operator has deleted. It returns an error if that takes a second voter down.
func (m *Model) stopDeletedPods(pods []corev1.Pod) error {
	voters, upBefore := m.Voters()

	for i := range pods {
		pod := &pods[i]
		if pod.DeletionTimestamp == nil {
			continue
		}

		m.Stop(pod)

		// A cluster of one or two voters cannot restart a member without a pause.
		if voters < 3 {
			continue
		}

		_, upAfter := m.Voters()
		if upAfter < upBefore && upAfter < voters-1 {
			return fmt.Errorf("restarting pod %s leaves %d of %d voters up", pod.Name, upAfter, voters)
		}
	}

	return nil
}

// checkMembersHavePods returns an error if a listed member has an ordinal for which the StatefulSet runs no pod.
func (m *Model) checkMembersHavePods(set *appsv1.StatefulSet, claims int) error {
	replicas := int(*set.Spec.Replicas)
	if replicas == 0 {
		// The members of a hibernated cluster stay listed.
		return nil
	}

	members := m.Members()

	// No member can have an ordinal as high as this.
	ordinalLimit := len(members) + claims

	for _, peer := range members {
		urls := strings.Join(peer.PeerURLs, " ")

		for ordinal := replicas; ordinal < ordinalLimit; ordinal++ {
			podHost := fmt.Sprintf("//%s-%d.", set.Name, ordinal)
			if strings.Contains(urls, podHost) {
				return fmt.Errorf("member %d is still listed, and the StatefulSet has %d replicas", ordinal, replicas)
			}
		}
	}

	return nil
}
