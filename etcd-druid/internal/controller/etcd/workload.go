package etcd

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// workload is a cluster's StatefulSet, and its pods and claims by ordinal.
type workload struct {
	StatefulSet *appsv1.StatefulSet
	Pods        map[int]*corev1.Pod
	Claims      map[int]*corev1.PersistentVolumeClaim
}

func readWorkload(ctx context.Context, reader client.Reader, d design) (workload, error) {
	w := workload{StatefulSet: &appsv1.StatefulSet{}}
	err := reader.Get(ctx, client.ObjectKey{Namespace: d.Namespace, Name: d.Name}, w.StatefulSet)
	if client.IgnoreNotFound(err) != nil {
		return w, fmt.Errorf("reading the StatefulSet: %w", err)
	}

	if err != nil {
		w.StatefulSet = nil
	}

	var running corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	for _, list := range []client.ObjectList{&running, &claims} {
		if err := reader.List(ctx, list, client.InNamespace(d.Namespace), client.MatchingLabels(d.clusterLabels())); err != nil {
			return w, fmt.Errorf("listing pods and claims: %w", err)
		}
	}

	w.Pods = byOrdinal(running.Items, d.podPrefix())
	w.Claims = byOrdinal(claims.Items, d.claimPrefix())

	return w, nil
}

func byOrdinal[T any, P interface {
	*T
	GetName() string
}](items []T, prefix string) map[int]P {
	result := map[int]P{}
	for i := range items {
		if ordinal, ok := ordinalOf(P(&items[i]).GetName(), prefix); ok {
			result[ordinal] = &items[i]
		}
	}

	return result
}

func (w workload) acceptedCopy(etcd *v1alpha1.Etcd) string {
	if w.StatefulSet == nil || !metav1.IsControlledBy(w.StatefulSet, etcd) {
		return ""
	}

	return w.StatefulSet.Annotations[acceptedAnnotation]
}

// checkNotUpstreams is done unless the members run under Gardener's wrapper and sidecar. Those read
// another configuration and manage the membership themselves, so the two must never be mixed.
func (w workload) checkNotUpstreams(d design) outcome.Outcome {
	isUpstreams := func(pod corev1.PodSpec) bool {
		return hasContainer(pod.Containers, "backup-restore") && !hasContainer(pod.InitContainers, installContainer)
	}
	found := w.StatefulSet != nil && w.StatefulSet.Labels[managedByLabel] == OperatorName && isUpstreams(w.StatefulSet.Spec.Template.Spec)
	leaving := false
	for _, pod := range w.Pods {
		if isUpstreams(pod.Spec) {
			found = found || pod.DeletionTimestamp == nil
			leaving = true
		}
	}

	switch {
	case found:
		return outcome.Blocked("MigrationRequired", "the members were created by Gardener's etcd-druid, and are left as they are. "+
			"To migrate, join them with a new Etcd's spec.etcd.bootstrapWithExistingCluster; or, with a short outage: take a snapshot; delete this Etcd, which keeps the volumes; wait until StatefulSet %s and its pods are gone; "+
			"then apply the same manifest with spec.etcd.image set to a stock etcd 3.5 image", d.Name)
	case leaving:
		return outcome.Waiting("MemberStopping", "waiting for the members that Gardener's etcd-druid created to stop")
	}

	return outcome.Done()
}

func hasContainer(containers []corev1.Container, name string) bool {
	return slices.ContainsFunc(containers, func(c corev1.Container) bool { return c.Name == name })
}

// pollTarget is whom to poll. A change to it brings the next poll forward.
type pollTarget struct {
	agents quorum.Agents
	// readyPods is here because the kubelet notices a change of health sooner than a slow poll.
	readyPods int
}

// pollTarget leaves out the pods whose agent cannot be listening yet.
func (w workload) pollTarget() pollTarget {
	target := pollTarget{agents: quorum.Agents{}}
	for _, pod := range w.Pods {
		if address, ok := addressOf(pod, reportPort); ok && mayAnswer(pod) {
			target.agents[string(pod.UID)] = address
		}

		if pods.Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue {
			target.readyPods++
		}
	}

	return target
}

// addressOf takes the port from the pod, which may be of an earlier spec.
func addressOf(pod *corev1.Pod, portName string) (string, bool) {
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			if container.Name == etcdContainer && port.Name == portName && pod.Status.PodIP != "" {
				return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port.ContainerPort))), true
			}
		}
	}

	return "", false
}

// revision is the one that pods should have, or empty while the StatefulSet's controller has yet to say.
func (w workload) revision() string {
	set := w.StatefulSet
	if set != nil && set.DeletionTimestamp == nil && set.Status.ObservedGeneration == set.Generation {
		return set.Status.UpdateRevision
	}

	return ""
}
