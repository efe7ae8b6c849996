package kubesim

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Containers is what runs in the pods.
type Containers interface {
	// Run gives a pod's containers a turn. Waiting, if set, is the reason why they cannot run.
	Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string)
	Stop(pod *corev1.Pod)
}

func (c *Cluster) runPods(ctx context.Context, now Snapshot) error {
	pods := OfType[*corev1.Pod](now)
	for uid, pod := range c.running {
		if !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return p.UID == uid && p.DeletionTimestamp == nil }) {
			c.Containers.Stop(pod)
			delete(c.running, uid)
		}
	}
	for _, pod := range pods {
		var err error
		if pod.DeletionTimestamp != nil {
			err = c.delete(ctx, pod, client.GracePeriodSeconds(0))
		} else if canMount(ctx, now, pod) {
			err = c.runPod(ctx, now, pod.DeepCopy())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) runPod(ctx context.Context, now Snapshot, pod *corev1.Pod) error {
	starting := pod.Status.PodIP == ""
	if earlier := c.running[pod.UID]; starting && earlier != nil {
		// The first status did not get through, or has not come back yet.
		pod.Status.PodIP = earlier.Status.PodIP
	} else if starting {
		pod.Status.PodIP = nextAddress()
	}
	if c.running == nil {
		c.running = map[types.UID]*corev1.Pod{}
	}
	c.running[pod.UID] = pod
	ready, waiting := c.Containers.Run(ctx, pod, now)
	if !starting && ready == isReady(pod) && waiting == waitingReason(pod) {
		return nil
	}
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}
	if ready {
		condition.Status = corev1.ConditionTrue
	}
	state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}}
	if waiting != "" {
		state = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: waiting}}
	}
	pod.Status.Phase, pod.Status.Conditions, pod.Status.ContainerStatuses = corev1.PodRunning, []corev1.PodCondition{condition}, nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: ready, State: state})
	}
	return c.Client.Status().Update(ctx, pod.DeepCopy())
}

var addresses atomic.Uint32

// nextAddress is on loopback, so that a model can listen there and a call never leaves the machine.
// Test programs run side by side, and each has a range of its own.
func nextAddress() string {
	n := addresses.Add(1)
	return fmt.Sprintf("127.%d.%d.%d", 1+os.Getpid()%250, n/250%256, 1+n%250)
}

// canMount is true of a pod that has started, or whose volumes all exist.
func canMount(ctx context.Context, now Snapshot, pod *corev1.Pod) bool {
	exists := func(name string, object client.Object) bool {
		return now.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name}, object) == nil
	}
	missing := func(volume corev1.Volume) bool {
		var claim corev1.PersistentVolumeClaim
		switch {
		case volume.PersistentVolumeClaim != nil:
			return !exists(volume.PersistentVolumeClaim.ClaimName, &claim) || claim.Status.Phase != corev1.ClaimBound
		case volume.ConfigMap != nil:
			return !exists(volume.ConfigMap.Name, &corev1.ConfigMap{})
		case volume.Secret != nil:
			return !exists(volume.Secret.SecretName, &corev1.Secret{})
		}
		return false
	}
	return pod.Status.PodIP != "" || !slices.ContainsFunc(pod.Spec.Volumes, missing)
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func waitingReason(pod *corev1.Pod) string {
	if statuses := pod.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].State.Waiting != nil {
		return statuses[0].State.Waiting.Reason
	}
	return ""
}
