// Package workloads finds out why a StatefulSet, Deployment, DaemonSet, Job or CronJob lacks pods, so that a
// resource's status can show Kubernetes' own reason. It reads pods, Jobs and events, and writes nothing.
package workloads

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// counts are a workload's pods, as its status has them.
type counts struct {
	kind     string
	selector *metav1.LabelSelector

	wanted  int32
	created int32
	ready   int32
}

// LacksPods reports whether WhyPodsAreMissing could find anything. It is false of an object that is no workload.
func LacksPods(object client.Object) bool {
	if cronJob, ok := object.(*batchv1.CronJob); ok {
		return len(cronJob.Status.Active) > 0
	}

	pods := countsOf(object)

	return pods.ready < max(pods.wanted, pods.created) || refusalOfDeployment(object) != ""
}

func countsOf(object client.Object) counts {
	switch workload := object.(type) {
	case *appsv1.StatefulSet:
		return counts{
			kind:     "StatefulSet",
			selector: workload.Spec.Selector,
			wanted:   ptr.Deref(workload.Spec.Replicas, 1),
			created:  workload.Status.Replicas,
			ready:    workload.Status.ReadyReplicas,
		}
	case *appsv1.Deployment:
		return counts{
			kind:     "Deployment",
			selector: workload.Spec.Selector,
			wanted:   ptr.Deref(workload.Spec.Replicas, 1),
			created:  workload.Status.Replicas,
			ready:    workload.Status.ReadyReplicas,
		}
	case *appsv1.DaemonSet:
		return counts{
			kind:     "DaemonSet",
			selector: workload.Spec.Selector,
			wanted:   workload.Status.DesiredNumberScheduled,
			created:  workload.Status.CurrentNumberScheduled,
			ready:    workload.Status.NumberReady,
		}
	case *batchv1.Job:
		if !wantsPod(workload) {
			return counts{}
		}

		return counts{
			kind:     "Job",
			selector: workload.Spec.Selector,
			wanted:   1,
			created:  workload.Status.Active,
			ready:    ptr.Deref(workload.Status.Ready, 0),
		}
	}

	return counts{}
}

func wantsPod(job *batchv1.Job) bool {
	// Each of a Job's conditions means that it is suspended, ending or over.
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue {
			return false
		}
	}

	return !ptr.Deref(job.Spec.Suspend, false) && job.DeletionTimestamp == nil
}

// refusalOfDeployment needs no event, since a Deployment is the one workload whose status has the reason.
func refusalOfDeployment(object client.Object) string {
	deployment, ok := object.(*appsv1.Deployment)
	if !ok {
		return ""
	}

	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
			return condition.Message
		}
	}

	return ""
}
