package copytask

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// endingAnnotation holds an Ending as JSON. It outlasts both the Job and the task's status.
const endingAnnotation = "etcd.quartet.dev/copy-ended"

// Ending is how a task has ended.
type Ending struct {
	Succeeded bool   `json:"succeeded"`
	Message   string `json:"message"`
	// Of sums up the task's name and stores, so that a new task made from this one's manifest still runs.
	Of string `json:"of"`
}

func fingerprint(task *v1alpha1.EtcdCopyBackupsTask) string {
	// Only what says which copy this is, so that a field which a later release adds changes nothing.
	var text []string
	for _, spec := range []v1alpha1.StoreSpec{task.Spec.SourceStore, task.Spec.TargetStore} {
		text = append(text, string(ptr.Deref(spec.Provider, "")), ptr.Deref(spec.EndpointOverride, ""), ptr.Deref(spec.Container, ""), spec.Prefix)
	}
	sum := sha256.Sum256([]byte(strings.Join(append(text, task.Name), "\n")))
	return hex.EncodeToString(sum[:8])
}

func annotatedEnding(task *v1alpha1.EtcdCopyBackupsTask) *Ending {
	var ending Ending
	if json.Unmarshal([]byte(task.Annotations[endingAnnotation]), &ending) != nil || ending.Of != fingerprint(task) {
		return nil
	}
	return &ending
}

// endingOnRecord falls back on the status, which is all that a task has that Gardener's operator ran.
func endingOnRecord(task *v1alpha1.EtcdCopyBackupsTask) *Ending {
	if ending := annotatedEnding(task); ending != nil {
		return ending
	}
	for _, name := range []string{v1alpha1.EtcdCopyBackupsTaskSucceeded, v1alpha1.EtcdCopyBackupsTaskFailed} {
		if found := meta.FindStatusCondition(task.GetConditions(), name); found != nil && found.Status == metav1.ConditionTrue {
			return &Ending{Succeeded: name == v1alpha1.EtcdCopyBackupsTaskSucceeded, Message: found.Message}
		}
	}
	return nil
}

func recordEnding(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	ending := s.Ending
	switch verdict := verdictOf(s.Job); {
	case annotatedEnding(s.Task) != nil || ending == nil && verdict == nil:
		return outcome.Done(), nil
	case ending == nil:
		// The cache may have the Job's end, and not yet its pod's last words.
		pods, err := readPods(ctx, pass.Live, s.Job)
		if err != nil {
			return outcome.Done(), err
		}
		ending = endingOf(*verdict, pods)
	}
	text, err := json.Marshal(Ending{Succeeded: ending.Succeeded, Message: ending.Message, Of: fingerprint(s.Task)})
	if err != nil {
		return outcome.Done(), err
	}
	return outcome.Done(), pass.Record(ctx, map[string]string{endingAnnotation: string(text)})
}

// verdictOf is nil while there is no Job, or it may yet start a pod.
func verdictOf(job *batchv1.Job) *batchv1.JobCondition {
	if job == nil {
		return nil
	}
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return &condition
		}
	}
	return nil
}

func endingOf(verdict batchv1.JobCondition, pods []corev1.Pod) *Ending {
	if verdict.Type == batchv1.JobComplete {
		return &Ending{Succeeded: true, Message: cmp.Or(lastWords(pods, corev1.PodSucceeded), "the backups have been copied")}
	}
	return &Ending{Message: cmp.Or(lastWords(pods, corev1.PodFailed), verdict.Message, "the Job has failed")}
}

// lastWords are those of the newest pod that has ended in the given phase.
func lastWords(pods []corev1.Pod, phase corev1.PodPhase) string {
	for _, pod := range slices.Backward(pods) {
		if pod.Status.Phase != phase {
			continue
		}
		// An eviction is the cause of whatever the container then said.
		if phase == corev1.PodFailed && pod.Status.Message != "" {
			return pod.Status.Message
		}
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			switch ended := container.State.Terminated; {
			case ended == nil:
			case ended.ExitCode != 0:
				return cmp.Or(strings.TrimSpace(ended.Message), fmt.Sprintf("the container %s ended with status %d (%s)", container.Name, ended.ExitCode, ended.Reason))
			case phase == corev1.PodSucceeded && container.Name == copyContainer:
				return strings.TrimSpace(ended.Message)
			}
		}
	}
	return ""
}
