package common

import (
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// workload holds the StatefulSets, pods and claims that have a resource's tracking labels, each by its name.
type workload struct {
	sets   map[string]*appsv1.StatefulSet
	pods   map[string]*corev1.Pod
	claims map[string]*corev1.PersistentVolumeClaim

	// hasFEClaims is true if the FEs have claims, with or without the tracking labels. Only a refresh looks for
	// those, because the cache does not hold claims without the labels.
	hasFEClaims bool
}

func readWorkload(ctx context.Context, reader client.Reader, cluster nodegroup.Cluster) (workload, error) {
	var sets appsv1.StatefulSetList

	err := reader.List(ctx, &sets, client.InNamespace(cluster.Namespace), client.MatchingLabels(cluster.Selector()))
	if err != nil {
		return workload{}, fmt.Errorf("listing StatefulSets: %w", err)
	}

	podList, err := listPods(ctx, reader, cluster.Namespace, cluster.Selector())
	if err != nil {
		return workload{}, err
	}

	claims, err := listClaims(ctx, reader, cluster.Namespace, cluster.Selector())
	if err != nil {
		return workload{}, err
	}

	result := workload{
		sets:   map[string]*appsv1.StatefulSet{},
		pods:   map[string]*corev1.Pod{},
		claims: map[string]*corev1.PersistentVolumeClaim{},
	}

	for i := range sets.Items {
		result.sets[sets.Items[i].Name] = &sets.Items[i]
	}

	for i := range podList {
		result.pods[podList[i].Name] = &podList[i]
	}

	for i := range claims {
		result.claims[claims[i].Name] = &claims[i]
	}

	return result, nil
}

func listPods(
	ctx context.Context, reader client.Reader, namespace string, selector map[string]string,
) ([]corev1.Pod, error) {
	var list corev1.PodList
	if err := reader.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels(selector)); err != nil {
		return nil, fmt.Errorf("listing pods: %w", err)
	}

	return list.Items, nil
}

func listClaims(
	ctx context.Context, reader client.Reader, namespace string, selector map[string]string,
) ([]corev1.PersistentVolumeClaim, error) {
	var list corev1.PersistentVolumeClaimList
	if err := reader.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabels(selector)); err != nil {
		return nil, fmt.Errorf("listing PersistentVolumeClaims: %w", err)
	}

	return list.Items, nil
}

// groupNameOf returns the name of the StatefulSet that a pod or a claim belongs to.
func groupNameOf(object client.Object) string {
	return object.GetLabels()[nodegroup.GroupLabel]
}

// replicasOf returns how many pods a StatefulSet is set to have.
func replicasOf(set *appsv1.StatefulSet) int32 {
	return ptr.Deref(set.Spec.Replicas, 0)
}

// setOf returns a pod's StatefulSet, or nil if that does not exist.
func (w workload) setOf(pod *corev1.Pod) *appsv1.StatefulSet {
	return w.sets[groupNameOf(pod)]
}

// podsOf returns a group's pods by ordinal.
func (w workload) podsOf(groupName string) map[int]*corev1.Pod {
	byOrdinal := map[int]*corev1.Pod{}

	for name, pod := range w.pods {
		ordinal, hasOrdinal := doris.Ordinal(name, groupName)
		if hasOrdinal && groupNameOf(pod) == groupName {
			byOrdinal[ordinal] = pod
		}
	}

	return byOrdinal
}

// sortedPods returns all pods, ordered by name.
func (w workload) sortedPods() []*corev1.Pod {
	var sorted []*corev1.Pod
	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		sorted = append(sorted, w.pods[name])
	}

	return sorted
}

func (w workload) readyPodCount() int {
	count := 0
	for _, pod := range w.pods {
		if pods.IsReady(pod) {
			count++
		}
	}

	return count
}

// live returns what exists of a group, in the form that package nodegroup takes.
func (w workload) live(group nodegroup.Group) nodegroup.Live {
	live := nodegroup.Live{StatefulSet: w.sets[group.Name]}
	byOrdinal := w.podsOf(group.Name)

	for _, ordinal := range slices.Sorted(maps.Keys(byOrdinal)) {
		pod := byOrdinal[ordinal]

		if live.Pod == nil {
			live.Pod = pod
		}

		if len(group.EphemeralDirs(pod)) > 0 {
			live.HasEphemeralData = true
		}
	}

	return live
}
