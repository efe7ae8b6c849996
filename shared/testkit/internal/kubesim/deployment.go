package kubesim

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// manageStateless gives Deployments and DaemonSets a status. It creates no pods. It asks the Containers whether a
// pod from the template would be ready, and counts all replicas the same.
func (c *Cluster) manageStateless(ctx context.Context, now Snapshot) error {
	for _, deployment := range OfType[*appsv1.Deployment](now) {
		if err := c.manageDeployment(ctx, now, deployment); err != nil {
			return err
		}
	}

	for _, daemonSet := range OfType[*appsv1.DaemonSet](now) {
		if err := c.manageDaemonSet(ctx, now, daemonSet); err != nil {
			return err
		}
	}

	return nil
}

func (c *Cluster) manageDeployment(ctx context.Context, now Snapshot, before *appsv1.Deployment) error {
	created, ready, err := c.countPods(ctx, now, before, before.Spec.Template, ptr.Deref(before.Spec.Replicas, 1))
	if err != nil {
		return err
	}

	after := before.DeepCopy()
	after.Status = appsv1.DeploymentStatus{
		ObservedGeneration: before.Generation,
		Replicas:           created,
		UpdatedReplicas:    created,
		ReadyReplicas:      ready,
		AvailableReplicas:  ready,
	}

	if refusal := c.refusals[before.UID]; refusal != "" {
		after.Status.Conditions = []appsv1.DeploymentCondition{{
			Type:    appsv1.DeploymentReplicaFailure,
			Status:  corev1.ConditionTrue,
			Reason:  "FailedCreate",
			Message: refusal,
		}}
	}

	if equality.Semantic.DeepEqual(before.Status, after.Status) {
		return nil
	}

	return c.Client.Status().Update(ctx, after)
}

func (c *Cluster) manageDaemonSet(ctx context.Context, now Snapshot, before *appsv1.DaemonSet) error {
	created, ready, err := c.countPods(ctx, now, before, before.Spec.Template, 1)
	if err != nil {
		return err
	}

	after := before.DeepCopy()
	after.Status = appsv1.DaemonSetStatus{
		ObservedGeneration:     before.Generation,
		DesiredNumberScheduled: 1,
		CurrentNumberScheduled: created,
		UpdatedNumberScheduled: created,
		NumberReady:            ready,
		NumberAvailable:        ready,
	}

	if equality.Semantic.DeepEqual(before.Status, after.Status) {
		return nil
	}

	return c.Client.Status().Update(ctx, after)
}

func (c *Cluster) countPods(
	ctx context.Context, now Snapshot, owner client.Object, template corev1.PodTemplateSpec, wanted int32,
) (created, ready int32, err error) {
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace = owner.GetNamespace()
	pod.Name = owner.GetName()

	admitted, err := c.wouldAdmit(ctx, owner, pod)
	if err != nil || !admitted {
		return 0, 0, err
	}

	if running, _ := c.Containers.Run(ctx, c.asWritten(pod), now); !running {
		return wanted, 0, nil
	}

	return wanted, wanted, nil
}

// wouldAdmit tries a workload's pod in a dry run. Once one has passed, that generation is not tried again.
func (c *Cluster) wouldAdmit(ctx context.Context, owner client.Object, pod *corev1.Pod) (bool, error) {
	if c.Admission == nil || c.admitted[owner.GetUID()] == owner.GetGeneration() {
		return true, nil
	}

	admitted, err := c.submitPod(ctx, owner, pod.DeepCopy(), client.DryRunAll)
	if err != nil || !admitted {
		return false, err
	}

	if c.admitted == nil {
		c.admitted = map[types.UID]int64{}
	}

	c.admitted[owner.GetUID()] = owner.GetGeneration()

	return true, nil
}
