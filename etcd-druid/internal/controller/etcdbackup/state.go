package etcdbackup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// State is all that is known of one backup.
type State struct {
	HostRoots      storeaccess.HostRoots
	PullSecrets    pods.PullSecrets
	AssignsUserIDs bool

	Backup *v1beta1.EtcdBackup
	Mode   component.Mode
	Image  string
	Now    time.Time
	// Cluster and Etcd are what spec.clusterName has found.
	Cluster *v1beta1.EtcdCluster
	Etcd    *v1alpha1.Etcd
	// Secrets are those referred to that exist, by name.
	Secrets map[string]*corev1.Secret
	// CronJob is nil unless it is this backup's. Jobs are sorted oldest first. Pods are the agent's alone.
	CronJob *batchv1.CronJob
	Jobs    []batchv1.Job
	Pods    []corev1.Pod
	// Outlived is the last success whose Job had to be deleted, if there was one.
	Outlived *outlivedRun
}

// byAgent is true unless the user's own Job runs.
func (s State) byAgent() bool { return s.Backup.Spec.Job.JobTemplate == nil }

func (s State) jobTemplate() (*batchv1ac.JobTemplateSpecApplyConfiguration, error) {
	return shortway.Decode[batchv1ac.JobTemplateSpecApplyConfiguration]("spec.job.jobTemplate", s.Backup.Spec.Job.JobTemplate)
}

type observer struct {
	image       string
	hostRoots   storeaccess.HostRoots
	pullSecrets pods.PullSecrets
}

func (o observer) observe(ctx context.Context, view *component.View, backup *v1beta1.EtcdBackup) (State, error) {
	s := State{
		Backup:    backup,
		Mode:      view.Mode,
		Image:     o.image,
		HostRoots: o.hostRoots,
		Now:       time.Now(),
		Secrets:   map[string]*corev1.Secret{},
	}

	var err error
	s.PullSecrets, err = view.PresentPullSecrets(ctx, backup.Namespace, o.pullSecrets)
	if err != nil {
		return s, err
	}

	var platformErr, clusterErr, etcdErr error
	s.AssignsUserIDs, platformErr = view.AssignsUserIDs()
	s.Cluster, clusterErr = refer(ctx, view, backup.Namespace, backup.Spec.ClusterName, &v1beta1.EtcdCluster{})
	s.Etcd, etcdErr = refer(ctx, view, backup.Namespace, backup.Spec.ClusterName, &v1alpha1.Etcd{})
	if err := errors.Join(platformErr, clusterErr, etcdErr); err != nil {
		return s, err
	}

	names := []string{storeSecretName(s)}
	if s.byAgent() {
		names = append(names, originOf(s).caSecret, originOf(s).clientSecret)
	}

	for _, name := range names {
		var err error
		s.Secrets[name], err = refer(ctx, view, backup.Namespace, name, &corev1.Secret{})
		if err != nil {
			return s, err
		}
	}

	return s, s.readRuns(ctx, view)
}

// refer never looks in another namespace. It returns nil for what is not there.
func refer[T client.Object](
	ctx context.Context, view *component.View, namespace, name string, into T,
) (none T, err error) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return none, nil
	}

	if err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into); client.IgnoreNotFound(err) != nil {
		return none, fmt.Errorf("reading %s: %w", name, err)
	} else if err != nil {
		return none, nil
	}

	return into, nil
}

func (s *State) readRuns(ctx context.Context, reader client.Reader) error {
	cronJob := &batchv1.CronJob{}
	if err := reader.Get(ctx, client.ObjectKeyFromObject(s.Backup), cronJob); err != nil || !metav1.IsControlledBy(cronJob, s.Backup) {
		return client.IgnoreNotFound(err)
	}

	var jobs batchv1.JobList
	var running corev1.PodList
	for _, list := range []client.ObjectList{&jobs, &running} {
		if err := reader.List(ctx, list, client.InNamespace(s.Backup.Namespace), client.MatchingLabels(runLabels(s.Backup))); err != nil {
			return fmt.Errorf("listing the runs: %w", err)
		}
	}

	s.CronJob = cronJob
	s.Pods = running.Items
	s.Outlived = recordedRun(s.Backup, cronJob)
	s.Jobs = slices.DeleteFunc(jobs.Items, func(job batchv1.Job) bool {
		return metav1.GetControllerOf(&job) != nil && !metav1.IsControlledBy(&job, cronJob)
	})
	slices.SortFunc(s.Jobs, func(a, b batchv1.Job) int { return jobrun.CompareAge(a.ObjectMeta, b.ObjectMeta) })

	return nil
}
