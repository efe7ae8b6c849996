// Package copytask reconciles the EtcdCopyBackupsTask kind. Its registry, below, lists what it does.
package copytask

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	operatorName = "etcd-druid"
	// ControllerName names the controller in logs and metrics.
	ControllerName = "etcdcopybackupstask-controller"

	stepSpec    = "spec"
	stepOrphan  = "earlier-job"
	stepAccount = "service-account"
	stepJob     = "job"
)

// Definition describes the kind to the library.
type Definition = component.Definition[*v1alpha1.EtcdCopyBackupsTask, State]

// Define describes the EtcdCopyBackupsTask kind. A Job keeps the image that it was created with.
func Define(agentImage string, hostRoots storeaccess.HostRoots, pullSecrets pods.PullSecrets, workers int) Definition {
	type action = component.Action[State]
	return Definition{
		Operator:  operatorName,
		Finalizer: v1alpha1.Finalizer,
		New:       func() *v1alpha1.EtcdCopyBackupsTask { return &v1alpha1.EtcdCopyBackupsTask{} },
		Observe:   observer{agentImage, hostRoots, pullSecrets}.observe,
		Registry: component.Registry[State]{
			action{Name: "record", Run: recordEnding},
			action{Name: "sidecars", Run: stopSidecars},
			action{Name: stepSpec, Run: requireValidSpec},
			action{Name: stepOrphan, Needs: []string{stepSpec}, Run: removeOrphan, Plan: planOrphan},
			component.Component[State]{
				Name:   stepAccount,
				Needs:  []string{stepSpec},
				Owns:   []component.Kind{{Object: &corev1.ServiceAccount{}}},
				Render: renderAccount,
			},
			component.Component[State]{
				Name:   stepJob,
				Needs:  []string{stepOrphan, stepAccount},
				Owns:   []component.Kind{{Object: &batchv1.Job{}}},
				Render: renderJob,
			},
			action{Name: "copy", Needs: []string{stepJob}, Run: awaitCopy},
		},
		Status:     writeStatus,
		Review:     review,
		References: []client.Object{&corev1.Secret{}},
		Watches:    []component.Watch{{Object: &corev1.Pod{}, Resource: taskOf}},
		Workers:    workers,
	}
}

func taskOf(pod client.Object) client.ObjectKey {
	if pod.GetLabels()[componentLabel] != workerComponent {
		return client.ObjectKey{}
	}

	return client.ObjectKey{
		Namespace: pod.GetNamespace(),
		Name:      strings.TrimSuffix(pod.GetLabels()[nameLabel], jobSuffix),
	}
}
