package etcdbackup

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// State is all that a pass knows about one EtcdBackup.
type State struct {
	Backup *v1beta1.EtcdBackup
	Mode   component.Mode
	Now    time.Time

	AgentImage string
	HostRoots  storeaccess.HostRoots
	// PullSecrets are the operator's default image pull Secrets that exist in the backup's namespace.
	PullSecrets pods.PullSecrets
	// AssignsUserIDs is true on a platform that chooses a pod's user, as OpenShift does.
	AssignsUserIDs bool

	// Cluster and Etcd have the name in spec.clusterName. Either may be nil, and a managed EtcdCluster has both.
	Cluster *v1beta1.EtcdCluster
	Etcd    *v1alpha1.Etcd
	// Secrets are those that the backup refers to, by name. One that does not exist is nil.
	Secrets map[string]*corev1.Secret

	// CronJob is nil unless this backup controls it. The remaining fields are empty without it.
	CronJob *batchv1.CronJob
	// Jobs are sorted oldest first.
	Jobs []batchv1.Job
	// Pods are only those that run the agent.
	Pods []corev1.Pod
	// RecordedSuccess is the last success whose Job had to be deleted, if there was one.
	RecordedSuccess *recordedSuccess
}

// usesAgent reports whether the runs are the agent's, and not those of the user's own Job.
func (s State) usesAgent() bool {
	return s.Backup.Spec.Job.JobTemplate == nil
}

func (s State) isSuspended() bool {
	return ptr.Deref(s.Backup.Spec.Job.Suspend, false)
}

type observer struct {
	settings   config.ControllerConfiguration
	agentImage string
}

func (o observer) observe(ctx context.Context, view *component.View, backup *v1beta1.EtcdBackup) (State, error) {
	state := State{
		Backup:     backup,
		Mode:       view.Mode,
		Now:        time.Now(),
		AgentImage: o.agentImage,
		HostRoots:  o.settings.HostPathRoots,
	}

	var err error

	state.PullSecrets, err = view.PresentPullSecrets(ctx, backup.Namespace, o.settings.PullSecrets)
	if err != nil {
		return State{}, err
	}

	state.AssignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return State{}, err
	}

	state.Cluster, err = readReference(ctx, view, backup.Namespace, backup.Spec.ClusterName, &v1beta1.EtcdCluster{})
	if err != nil {
		return State{}, err
	}

	state.Etcd, err = readReference(ctx, view, backup.Namespace, backup.Spec.ClusterName, &v1alpha1.Etcd{})
	if err != nil {
		return State{}, err
	}

	// Which Secrets are needed depends on the cluster, so they are read after it.
	state.Secrets, err = readSecrets(ctx, view, state)
	if err != nil {
		return State{}, err
	}

	if err := state.observeRuns(ctx, view); err != nil {
		return State{}, err
	}

	return state, nil
}

func readSecrets(ctx context.Context, view *component.View, state State) (map[string]*corev1.Secret, error) {
	names := []string{state.storeSecretName()}

	if state.usesAgent() {
		conn := state.connection()
		names = append(names, conn.caSecret, conn.clientSecret)
	}

	secrets := map[string]*corev1.Secret{}

	for _, name := range names {
		secret, err := readReference(ctx, view, state.Backup.Namespace, name, &corev1.Secret{})
		if err != nil {
			return nil, err
		}

		secrets[name] = secret
	}

	return secrets, nil
}

// readReference returns nil for an object that does not exist, and for a name that is empty or invalid.
func readReference[Object client.Object](
	ctx context.Context, view *component.View, namespace, name string, into Object,
) (Object, error) {
	var none Object

	if !operator.IsObjectName(name) {
		return none, nil
	}

	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return none, nil
	}

	if err != nil {
		return none, fmt.Errorf("reading %s: %w", name, err)
	}

	return into, nil
}

func (s *State) observeRuns(ctx context.Context, reader client.Reader) error {
	cronJob := &batchv1.CronJob{}

	err := reader.Get(ctx, client.ObjectKeyFromObject(s.Backup), cronJob)
	if apierrors.IsNotFound(err) {
		return nil
	}

	if err != nil {
		return fmt.Errorf("reading the CronJob: %w", err)
	}

	if !metav1.IsControlledBy(cronJob, s.Backup) {
		return nil
	}

	inNamespace := client.InNamespace(s.Backup.Namespace)
	ofBackup := client.MatchingLabels(runLabels(s.Backup))

	var jobList batchv1.JobList
	if err := reader.List(ctx, &jobList, inNamespace, ofBackup); err != nil {
		return fmt.Errorf("listing the Jobs: %w", err)
	}

	var podList corev1.PodList
	if err := reader.List(ctx, &podList, inNamespace, ofBackup); err != nil {
		return fmt.Errorf("listing the pods: %w", err)
	}

	s.CronJob = cronJob
	s.Jobs = jobsOf(cronJob, jobList.Items)
	s.Pods = podList.Items
	s.RecordedSuccess = readRecordedSuccess(s.Backup, cronJob)

	return nil
}

// jobsOf returns the CronJob's Jobs, oldest first. It includes those with no controller, which were started by hand.
func jobsOf(cronJob *batchv1.CronJob, candidates []batchv1.Job) []batchv1.Job {
	var jobs []batchv1.Job

	for _, job := range candidates {
		if metav1.GetControllerOf(&job) == nil || metav1.IsControlledBy(&job, cronJob) {
			jobs = append(jobs, job)
		}
	}

	slices.SortFunc(jobs, func(a, b batchv1.Job) int {
		return jobrun.CompareAge(a.ObjectMeta, b.ObjectMeta)
	})

	return jobs
}
