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
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Containers is what runs in the pods.
type Containers interface {
	// Run gives a pod's containers a turn. Waiting, if set, is the reason why they cannot run.
	Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string)
	Stop(pod *corev1.Pod)
}

// Finisher is for Containers that can end by themselves, as those of a Job do.
type Finisher interface {
	// Exit is asked after each turn of a pod that is never restarted. The message is its termination message.
	Exit(pod *corev1.Pod) (code int32, message string, exited bool)
}

func (c *Cluster) runPods(ctx context.Context, now Snapshot) error {
	pods := OfType[*corev1.Pod](now)
	for uid, pod := range c.running {
		if !slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return p.UID == uid && p.DeletionTimestamp == nil }) {
			c.Containers.Stop(c.asWritten(pod))
			delete(c.running, uid)
		}
	}

	for _, pod := range pods {
		var err error
		if pod.DeletionTimestamp != nil {
			err = c.delete(ctx, pod, client.GracePeriodSeconds(0))
		} else if !hasEnded(pod) && canMount(ctx, now, pod) {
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

	written := c.asWritten(pod)
	ready, waiting := c.Containers.Run(ctx, written, now)
	ended := c.endOf(written, waiting)

	isUnchanged := ended == nil && ready == isReady(pod) && waiting == waitingReason(pod)
	if isUnchanged && !starting {
		return nil
	}

	setStatus(pod, written.Spec.Containers, ready && ended == nil, waiting, ended)

	return c.Client.Status().Update(ctx, pod.DeepCopy())
}

// setStatus gives the pod's own containers one state. Any that were injected run for ever, and so does their pod.
func setStatus(
	pod *corev1.Pod, own []corev1.Container, ready bool, waiting string, ended *corev1.ContainerStateTerminated,
) {
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}}
	phase := corev1.PodRunning
	state := running

	switch {
	case waiting != "":
		state = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: waiting}}
	case ended != nil && ended.ExitCode == 0:
		phase = corev1.PodSucceeded
		state = corev1.ContainerState{Terminated: ended}
	case ended != nil:
		phase = corev1.PodFailed
		state = corev1.ContainerState{Terminated: ended}
	}

	pod.Status.ContainerStatuses = nil

	for _, container := range pod.Spec.Containers {
		status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: ready, State: state}

		if !slices.ContainsFunc(own, func(c corev1.Container) bool { return c.Name == container.Name }) {
			status.Ready = true
			status.State = running
			phase = corev1.PodRunning
		}

		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
	}

	condition := corev1.PodCondition{
		Type:               corev1.PodReady,
		Status:             corev1.ConditionFalse,
		LastTransitionTime: metav1.Now(),
	}

	if ready {
		condition.Status = corev1.ConditionTrue
	}

	pod.Status.Phase = phase
	pod.Status.Conditions = []corev1.PodCondition{condition}
}

// hasEnded is also true of a pod in which only an injected sidecar still runs.
func hasEnded(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
		return true
	}

	hasTerminated := func(status corev1.ContainerStatus) bool { return status.State.Terminated != nil }

	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever &&
		slices.ContainsFunc(pod.Status.ContainerStatuses, hasTerminated)
}

func (c *Cluster) endOf(pod *corev1.Pod, waiting string) *corev1.ContainerStateTerminated {
	finisher, ok := c.Containers.(Finisher)
	if ok && waiting == "" && pod.Spec.RestartPolicy == corev1.RestartPolicyNever {
		if code, message, exited := finisher.Exit(pod); exited {
			return &corev1.ContainerStateTerminated{ExitCode: code, Message: message}
		}
	}

	return nil
}

var addresses atomic.Uint32

// nextAddress is on loopback, so that a model can listen there and a call never leaves the machine.
// Test programs run side by side, and each has a range of its own.
func nextAddress() string {
	n := addresses.Add(1)
	return fmt.Sprintf("127.%d.%d.%d", 1+os.Getpid()%250, n/250%256, 1+n%250)
}

// canMount is true of a pod that has started, or whose required volumes all exist.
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
			return !ptr.Deref(volume.Secret.Optional, false) && !exists(volume.Secret.SecretName, &corev1.Secret{})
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
	for _, status := range pod.Status.ContainerStatuses {
		if status.State.Waiting != nil {
			return status.State.Waiting.Reason
		}
	}

	return ""
}
