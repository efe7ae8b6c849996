package copytask

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// State is all that is known of one task.
type State struct {
	HostRoots      storeaccess.HostRoots
	PullSecrets    pods.PullSecrets
	AssignsUserIDs bool

	Task  *v1alpha1.EtcdCopyBackupsTask
	Mode  component.Mode
	Image string
	// Ending is nil until the task's end is on record. From then on, no Secret is read.
	Ending *Ending
	// SourceSecret and TargetSecret are nil if none is named or found.
	SourceSecret, TargetSecret *corev1.Secret
	// Job is nil unless it was made for this very task. Run has it with its pods, until the task has ended.
	Job *batchv1.Job
	Run jobrun.Run
	// Orphan is a Job that an earlier task of this name has left behind.
	Orphan *batchv1.Job
}

type observer struct {
	image       string
	hostRoots   storeaccess.HostRoots
	pullSecrets pods.PullSecrets
}

func (o observer) observe(
	ctx context.Context, view *component.View, task *v1alpha1.EtcdCopyBackupsTask,
) (s State, err error) {
	s = State{Task: task, Mode: view.Mode, Image: o.image, HostRoots: o.hostRoots, Ending: endingOnRecord(task)}
	s.AssignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return s, err
	}

	s.PullSecrets, err = view.PresentPullSecrets(ctx, task.Namespace, o.pullSecrets)
	if err != nil {
		return s, err
	}

	s.Job, s.Orphan, err = readJob(ctx, view, task)
	if err != nil || s.Ending != nil {
		return s, err
	}

	s.SourceSecret, err = readSecret(ctx, view, task.Namespace, task.Spec.SourceStore)
	if err != nil {
		return s, err
	}

	s.TargetSecret, err = readSecret(ctx, view, task.Namespace, task.Spec.TargetStore)
	if err != nil || s.Job == nil {
		return s, err
	}

	s.Run, err = readRun(ctx, view, s.Job)

	return s, err
}

func readJob(
	ctx context.Context, reader client.Reader, task *v1alpha1.EtcdCopyBackupsTask,
) (own, orphan *batchv1.Job, err error) {
	job := &batchv1.Job{}
	if err := reader.Get(ctx, client.ObjectKey{
		Namespace: task.Namespace,
		Name:      jobName(task),
	}, job); apierrors.IsNotFound(err) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("reading the Job: %w", err)
	}

	madeFor := job.Spec.Template.Annotations[taskAnnotation]
	switch {
	case madeFor == "":
	case madeFor == string(task.UID):
		return job, nil, nil
	case metav1.GetControllerOf(job) == nil:
		return nil, job, nil
	}

	return nil, nil, nil
}

func readRun(ctx context.Context, reader client.Reader, job *batchv1.Job) (jobrun.Run, error) {
	var list corev1.PodList
	if err := reader.List(ctx, &list, client.InNamespace(job.Namespace), client.MatchingLabels(workerLabels(job.Name))); err != nil {
		return jobrun.Run{}, fmt.Errorf("listing the Job's pods: %w", err)
	}

	return jobrun.New(job, list.Items, copyContainer), nil
}

// readSecret never looks in another namespace, whatever the reference says.
func readSecret(
	ctx context.Context, view *component.View, namespace string, spec v1alpha1.StoreSpec,
) (*corev1.Secret, error) {
	if spec.SecretRef == nil || len(validation.IsDNS1123Subdomain(spec.SecretRef.Name)) > 0 {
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
