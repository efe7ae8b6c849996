package copytask

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// State is all that a pass knows about one task.
type State struct {
	Task *v1alpha1.EtcdCopyBackupsTask
	Mode component.Mode

	AgentImage string
	HostRoots  storeaccess.HostRoots
	// PullSecrets are the operator's default image pull Secrets that exist in the task's namespace.
	PullSecrets pods.PullSecrets
	// AssignsUserIDs is true on a platform that chooses a pod's user, as OpenShift does.
	AssignsUserIDs bool

	// Result is nil until the end of the task has been recorded.
	Result *Result
	// Job is nil unless it was created for this very task.
	Job *batchv1.Job
	// EarlierJob is one that an earlier task of this name has left behind.
	EarlierJob *batchv1.Job

	// The remaining fields are read only until there is a Result. A Secret is nil if none is named or found.
	SourceSecret *corev1.Secret
	TargetSecret *corev1.Secret
	Run          jobrun.Run
}

type observer struct {
	settings   config.ControllerConfiguration
	agentImage string
}

func (o observer) observe(
	ctx context.Context, view *component.View, task *v1alpha1.EtcdCopyBackupsTask,
) (State, error) {
	state := State{
		Task:       task,
		Mode:       view.Mode,
		AgentImage: o.agentImage,
		HostRoots:  o.settings.HostPathRoots,
		Result:     knownResult(task),
	}

	var err error

	state.AssignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return State{}, err
	}

	state.PullSecrets, err = view.PresentPullSecrets(ctx, task.Namespace, o.settings.PullSecrets)
	if err != nil {
		return State{}, err
	}

	if err := state.observeJob(ctx, view); err != nil {
		return State{}, err
	}

	if state.Result != nil {
		return state, nil
	}

	state.SourceSecret, err = readSecret(ctx, view, task.Namespace, task.Spec.SourceStore)
	if err != nil {
		return State{}, err
	}

	state.TargetSecret, err = readSecret(ctx, view, task.Namespace, task.Spec.TargetStore)
	if err != nil {
		return State{}, err
	}

	if state.Job != nil {
		state.Run, err = readRun(ctx, view, state.Job)
		if err != nil {
			return State{}, err
		}
	}

	return state, nil
}

// observeJob sets Job or EarlierJob. It sets neither for a Job that belongs to somebody else.
func (s *State) observeJob(ctx context.Context, reader client.Reader) error {
	job := &batchv1.Job{}

	err := reader.Get(ctx, client.ObjectKey{Namespace: s.Task.Namespace, Name: jobName(s.Task)}, job)
	if apierrors.IsNotFound(err) {
		return nil
	}

	if err != nil {
		return fmt.Errorf("reading the Job: %w", err)
	}

	createdFor := job.Spec.Template.Annotations[taskUIDAnnotation]
	if createdFor == "" {
		return nil
	}

	if createdFor == string(s.Task.UID) {
		s.Job = job
	} else if metav1.GetControllerOf(job) == nil {
		s.EarlierJob = job
	}

	return nil
}

func readRun(ctx context.Context, reader client.Reader, job *batchv1.Job) (jobrun.Run, error) {
	var list corev1.PodList

	err := reader.List(ctx, &list, client.InNamespace(job.Namespace), client.MatchingLabels(workerLabels(job.Name)))
	if err != nil {
		return jobrun.Run{}, fmt.Errorf("listing the Job's pods: %w", err)
	}

	return jobrun.New(job, list.Items, copyContainer), nil
}

// readSecret reads only in the given namespace, whatever namespace the reference names.
func readSecret(
	ctx context.Context, view *component.View, namespace string, spec v1alpha1.StoreSpec,
) (*corev1.Secret, error) {
	if spec.SecretRef == nil || !operator.IsObjectName(spec.SecretRef.Name) {
		return nil, nil
	}

	secret := &corev1.Secret{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: spec.SecretRef.Name}, secret)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}

	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", spec.SecretRef.Name, err)
	}

	return secret, nil
}
