package etcd

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// workload is a cluster's StatefulSet, with its pods and claims by ordinal.
type workload struct {
	// StatefulSet is nil if there is none.
	StatefulSet *appsv1.StatefulSet
	Pods        map[int]*corev1.Pod
	Claims      map[int]*corev1.PersistentVolumeClaim
}

func readWorkload(ctx context.Context, reader client.Reader, desired desiredCluster) (workload, error) {
	found := workload{
		StatefulSet: &appsv1.StatefulSet{},
		Pods:        map[int]*corev1.Pod{},
		Claims:      map[int]*corev1.PersistentVolumeClaim{},
	}

	err := reader.Get(ctx, desired.key(desired.Name), found.StatefulSet)
	if apierrors.IsNotFound(err) {
		found.StatefulSet = nil
	} else if err != nil {
		return workload{}, fmt.Errorf("reading the StatefulSet: %w", err)
	}

	inNamespace := client.InNamespace(desired.Namespace)
	ofCluster := client.MatchingLabels(desired.clusterLabels())

	var podList corev1.PodList
	if err := reader.List(ctx, &podList, inNamespace, ofCluster); err != nil {
		return workload{}, fmt.Errorf("listing the pods: %w", err)
	}

	for i := range podList.Items {
		pod := &podList.Items[i]
		if ordinal, isMember := ordinalOf(pod.Name, desired.podPrefix()); isMember {
			found.Pods[ordinal] = pod
		}
	}

	var claimList corev1.PersistentVolumeClaimList
	if err := reader.List(ctx, &claimList, inNamespace, ofCluster); err != nil {
		return workload{}, fmt.Errorf("listing the claims: %w", err)
	}

	for i := range claimList.Items {
		claim := &claimList.Items[i]
		if ordinal, isMember := ordinalOf(claim.Name, desired.claimPrefix()); isMember {
			found.Claims[ordinal] = claim
		}
	}

	return found, nil
}

// acceptedCopy returns the StatefulSet's copy of the accepted spec, or "" unless this very Etcd controls it.
func (w workload) acceptedCopy(etcd *v1alpha1.Etcd) string {
	if w.StatefulSet == nil || !metav1.IsControlledBy(w.StatefulSet, etcd) {
		return ""
	}

	return w.StatefulSet.Annotations[acceptedCopyAnnotation]
}

// updateRevision returns the revision that pods should have. It is "" until the StatefulSet's controller has
// processed the latest change.
func (w workload) updateRevision() string {
	set := w.StatefulSet
	if set == nil || set.DeletionTimestamp != nil {
		return ""
	}

	if set.Status.ObservedGeneration != set.Generation {
		return ""
	}

	return set.Status.UpdateRevision
}

// largestClaim returns the size below which spec.storageCapacity cannot go, or nil if there is no claim.
func (w workload) largestClaim() *resource.Quantity {
	var largest *resource.Quantity

	// Equal sizes can be spelt differently. Going by ordinal keeps the status from changing between passes.
	for _, ordinal := range slices.Sorted(maps.Keys(w.Claims)) {
		size := w.Claims[ordinal].Spec.Resources.Requests.Storage()
		if largest == nil || size.Cmp(*largest) > 0 {
			largest = size
		}
	}

	return largest
}

// checkNoGardenerMembers holds all work back while members run under Gardener's wrapper and sidecar. Those read
// another configuration and manage the membership themselves, so they must never be mixed with ours.
func (w workload) checkNoGardenerMembers(desired desiredCluster) outcome.Outcome {
	areRunning := w.hasGardenerStatefulSet()
	areStopping := false

	for _, pod := range w.Pods {
		if !isGardenerPod(pod.Spec) {
			continue
		}

		if pod.DeletionTimestamp == nil {
			areRunning = true
		} else {
			areStopping = true
		}
	}

	switch {
	case areRunning:
		return outcome.Blocked("MigrationRequired",
			"the members were created by Gardener's etcd-druid, and are left as they are. "+
				"To migrate, join them with a new Etcd's spec.etcd.bootstrapWithExistingCluster; "+
				"or, with a short outage: take a snapshot; delete this Etcd, which keeps the volumes; "+
				"wait until StatefulSet %s and its pods are gone; "+
				"then apply the same manifest with spec.etcd.image set to a stock etcd 3.5 image",
			desired.Name)
	case areStopping:
		return outcome.Waiting("MemberStopping", "waiting for the members that Gardener's etcd-druid created to stop")
	default:
		return outcome.Done()
	}
}

func (w workload) hasGardenerStatefulSet() bool {
	set := w.StatefulSet
	if set == nil {
		return false
	}

	// Gardener's operator uses the same label as this one.
	return set.Labels[operator.ManagedByLabel] == operator.Name && isGardenerPod(set.Spec.Template.Spec)
}

func isGardenerPod(pod corev1.PodSpec) bool {
	return hasContainer(pod.Containers, backupContainer) && !hasContainer(pod.InitContainers, installContainer)
}

func hasContainer(containers []corev1.Container, name string) bool {
	return slices.ContainsFunc(containers, func(container corev1.Container) bool {
		return container.Name == name
	})
}

// pollTarget says which agents to poll. Any change to it makes the poller ask again at once.
type pollTarget struct {
	agents quorum.Agents
	// readyPods only triggers a poll. The kubelet notices a change of health sooner than a slow poll does.
	readyPods int
}

// pollTarget leaves out the pods whose agent cannot be listening yet.
func (w workload) pollTarget() pollTarget {
	target := pollTarget{agents: quorum.Agents{}}

	for _, pod := range w.Pods {
		if address := addressOf(pod, agentPortName); address != "" && agentMayAnswer(pod) {
			target.agents[string(pod.UID)] = address
		}

		if pods.Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue {
			target.readyPods++
		}
	}

	return target
}

// addressOf returns host:port for a port of the etcd container, or "" if the pod has no such address. The number
// comes from the pod, which may have been created from an earlier spec.
func addressOf(pod *corev1.Pod, portName string) string {
	container := pods.Container(&pod.Spec, etcdContainer)
	if container == nil || pod.Status.PodIP == "" {
		return ""
	}

	for _, port := range container.Ports {
		if port.Name == portName {
			return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port.ContainerPort)))
		}
	}

	return ""
}
