package copytask

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/component"
)

// ControllerName names the controller in logs and metrics.
const ControllerName = "etcdcopybackupstask-controller"

// The names of the steps, as status.pendingSteps shows them.
const (
	stepRecord         = "record"
	stepSidecars       = "sidecars"
	stepSpec           = "spec"
	stepEarlierJob     = "earlier-job"
	stepServiceAccount = "service-account"
	stepJob            = "job"
	stepCopy           = "copy"
)

// Definition describes the EtcdCopyBackupsTask kind to the library.
type Definition = component.Definition[*v1alpha1.EtcdCopyBackupsTask, State]

// Define describes the EtcdCopyBackupsTask kind. A Job keeps the image that it was created with.
func Define(settings config.ControllerConfiguration, agentImage string) Definition {
	return Definition{
		Operator:   operator.Name,
		Finalizer:  v1alpha1.Finalizer,
		New:        func() *v1alpha1.EtcdCopyBackupsTask { return &v1alpha1.EtcdCopyBackupsTask{} },
		Observe:    observer{settings: settings, agentImage: agentImage}.observe,
		Registry:   registry(),
		Status:     writeStatus,
		Review:     review,
		References: []client.Object{&corev1.Secret{}},
		Watches:    []component.Watch{{Object: &corev1.Pod{}, Resource: taskOf}},
		Workers:    settings.EtcdCopyBackupsTask.ConcurrentSyncs,
	}
}

func registry() component.Registry[State] {
	return component.Registry[State]{
		// Records how the task has ended, so that it never runs again.
		component.Action[State]{
			Name: stepRecord,
			Run:  recordResult,
		},
		// Stops a failed pod that an injected sidecar keeps running.
		component.Action[State]{
			Name: stepSidecars,
			Run:  stopSidecars,
		},
		component.Action[State]{
			Name: stepSpec,
			Run:  requireValidSpec,
		},
		// Deletes the Job that an earlier task of this name has left behind.
		component.Action[State]{
			Name:  stepEarlierJob,
			Needs: []string{stepSpec},
			Run:   deleteEarlierJob,
			Plan:  planEarlierJob,
		},
		component.Component[State]{
			Name:   stepServiceAccount,
			Needs:  []string{stepSpec},
			Owns:   []component.Kind{{Object: &corev1.ServiceAccount{}}},
			Render: renderServiceAccount,
		},
		component.Component[State]{
			Name:   stepJob,
			Needs:  []string{stepEarlierJob, stepServiceAccount},
			Owns:   []component.Kind{{Object: &batchv1.Job{}}},
			Render: renderJob,
		},
		// Reports how far the Job has come.
		component.Action[State]{
			Name:  stepCopy,
			Needs: []string{stepJob},
			Run:   awaitCopy,
		},
	}
}

// taskOf names the task that a pod works for. For any other pod, the key is empty.
func taskOf(pod client.Object) client.ObjectKey {
	podLabels := pod.GetLabels()
	if podLabels[operator.ComponentLabel] != workerComponent {
		return client.ObjectKey{}
	}

	taskName := strings.TrimSuffix(podLabels[operator.NameLabel], jobSuffix)

	return client.ObjectKey{Namespace: pod.GetNamespace(), Name: taskName}
}
