package kubesim

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// manageStatefulSets starts pods in parallel, whatever the pod management policy.
func (c *Cluster) manageStatefulSets(ctx context.Context, now Snapshot) error {
	for _, set := range OfType[*appsv1.StatefulSet](now) {
		if set.DeletionTimestamp != nil {
			continue
		}

		pods := slices.DeleteFunc(OfType[*corev1.Pod](now), func(pod *corev1.Pod) bool {
			orphan := metav1.GetControllerOf(pod) == nil && pod.Name == set.Name+"-"+pod.Labels[appsv1.PodIndexLabel]
			return !orphan && !metav1.IsControlledBy(pod, set)
		})
		if err := c.managePods(ctx, now, set, pods); err != nil {
			return fmt.Errorf("StatefulSet %s: %w", set.Name, err)
		}

		updated := set.DeepCopy()
		updated.Status = statusOf(set, pods)
		if !equality.Semantic.DeepEqual(updated.Status, set.Status) {
			if err := c.Client.Status().Update(ctx, updated); err != nil {
				return err
			}
		}
	}

	return nil
}

func (c *Cluster) managePods(ctx context.Context, now Snapshot, set *appsv1.StatefulSet, pods []*corev1.Pod) error {
	for ordinal := range int(*set.Spec.Replicas) {
		if !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return ordinalOf(pod) == ordinal }) {
			if err := c.createPod(ctx, now, set, ordinal); err != nil {
				return err
			}
		}
	}

	// A rolling update replaces one pod at a time, from the highest ordinal, while all are ready.
	allAreReady := statusOf(set, pods).ReadyReplicas == *set.Spec.Replicas
	mayRoll := allAreReady && set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType

	for _, pod := range slices.Backward(pods) {
		var err error
		switch {
		case metav1.GetControllerOf(pod) == nil:
			err = change(ctx, c.Client, pod, func(p *corev1.Pod) { p.OwnerReferences = controlledBy(set) })
		case ordinalOf(pod) >= int(*set.Spec.Replicas):
			err = c.delete(ctx, pod)
		case mayRoll && pod.Labels[appsv1.StatefulSetRevisionLabel] != revisionOf(set):
			mayRoll = false
			err = c.delete(ctx, pod)
		}

		if err != nil {
			return err
		}
	}

	return nil
}

func (c *Cluster) createPod(ctx context.Context, now Snapshot, set *appsv1.StatefulSet, ordinal int) error {
	template := set.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name = set.Name + "-" + strconv.Itoa(ordinal)
	pod.Namespace = set.Namespace
	pod.OwnerReferences = controlledBy(set)
	pod.Labels = labels.Merge(pod.Labels, labels.Set{
		appsv1.StatefulSetRevisionLabel: revisionOf(set),
		appsv1.StatefulSetPodNameLabel:  pod.Name,
		appsv1.PodIndexLabel:            strconv.Itoa(ordinal),
	})

	pod.Spec.NodeName = "node-" + strconv.Itoa(ordinal)
	pod.Spec.Hostname = pod.Name
	pod.Spec.Subdomain = set.Spec.ServiceName
	for _, template := range set.Spec.VolumeClaimTemplates {
		claim := &corev1.PersistentVolumeClaim{}
		key := client.ObjectKey{Namespace: set.Namespace, Name: template.Name + "-" + pod.Name}
		if now.Get(ctx, key, claim) != nil {
			claim = template.DeepCopy()
			claim.Name = key.Name
			claim.Namespace = key.Namespace
			claim.Labels = labels.Merge(claim.Labels, set.Spec.Selector.MatchLabels)
			if err := c.Client.Create(ctx, claim); err != nil {
				return err
			}
		} else if claim.DeletionTimestamp != nil {
			return nil
		}

		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: key.Name}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: template.Name, VolumeSource: source})
	}

	_, err := c.submitPod(ctx, set, pod)

	// The name may still be taken by a pod of an earlier StatefulSet.
	return client.IgnoreAlreadyExists(err)
}

func statusOf(set *appsv1.StatefulSet, pods []*corev1.Pod) appsv1.StatefulSetStatus {
	status := appsv1.StatefulSetStatus{ObservedGeneration: set.Generation, UpdateRevision: revisionOf(set)}
	for _, pod := range pods {
		status.Replicas++

		if isReady(pod) && pod.DeletionTimestamp == nil {
			status.ReadyReplicas++
		}

		if pod.Labels[appsv1.StatefulSetRevisionLabel] == status.UpdateRevision {
			status.UpdatedReplicas++
		}
	}

	return status
}

func revisionOf(set *appsv1.StatefulSet) string {
	template, _ := json.Marshal(set.Spec.Template) // It has just come from the API server.
	sum := sha256.Sum256(template)

	return fmt.Sprintf("%s-%x", set.Name, sum[:5])
}

func ordinalOf(pod *corev1.Pod) int {
	ordinal, _ := strconv.Atoi(pod.Labels[appsv1.PodIndexLabel])
	return ordinal
}

func controlledBy(set *appsv1.StatefulSet) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))}
}
