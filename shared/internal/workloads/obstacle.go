package workloads

import (
	"context"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// patienceWithScheduler lets a volume be provisioned, or a pod that is in the way stop.
	patienceWithScheduler = 2 * time.Minute
	// patienceWithKubelet lets a volume be detached from a node that has failed.
	patienceWithKubelet = 7 * time.Minute

	remedy = "Remove the cause, or revert the edit that brought it"
)

// Obstacle says in Kubernetes' own words why a workload's pod is refused or does not start. It is done if
// nothing is known to be in the way, and makes no request unless the workload lacks pods.
func Obstacle(ctx context.Context, live client.Reader, workload client.Object) (outcome.Outcome, error) {
	if !LacksPods(workload) {
		return outcome.Done(), nil
	}

	if cronJob, ok := workload.(*batchv1.CronJob); ok {
		return obstacleOfRun(ctx, live, cronJob)
	}

	counted := countsOf(workload)

	refusal := refusalOfDeployment(workload)
	if refusal == "" && counted.created < counted.wanted {
		events, err := pods.EventsOf(ctx, live, workload)
		if err != nil {
			return outcome.Outcome{}, err
		}

		refusal = pods.Refusal(events)
	}

	if refusal != "" {
		return outcome.Blocked(pods.ReasonRefused, "%s %s cannot create a pod: %s. %s",
			counted.kind, workload.GetName(), strings.TrimSuffix(refusal, "."), remedy), nil
	}

	pending, err := pendingPods(ctx, live, workload.GetNamespace(), counted.selector)
	if err != nil || len(pending) == 0 {
		return outcome.Done(), err
	}

	return obstacleOfPods(ctx, live, pending)
}

func obstacleOfRun(ctx context.Context, live client.Reader, cronJob *batchv1.CronJob) (outcome.Outcome, error) {
	var job batchv1.Job

	key := client.ObjectKey{Namespace: cronJob.Namespace, Name: cronJob.Status.Active[0].Name}
	if err := live.Get(ctx, key, &job); err != nil {
		if err := client.IgnoreNotFound(err); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	return Obstacle(ctx, live, &job)
}

func pendingPods(
	ctx context.Context, live client.Reader, namespace string, selector *metav1.LabelSelector,
) ([]corev1.Pod, error) {
	matching, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, err
	}

	var list corev1.PodList

	err = live.List(ctx, &list, client.InNamespace(namespace),
		client.MatchingLabelsSelector{Selector: matching}, client.MatchingFields{"status.phase": string(corev1.PodPending)})
	if err != nil {
		return nil, fmt.Errorf("listing the pods that have not started: %w", err)
	}

	return list.Items, nil
}

func obstacleOfPods(ctx context.Context, live client.Reader, pending []corev1.Pod) (outcome.Outcome, error) {
	var worst outcome.Outcome

	for i := range pending {
		worst = outcome.Worst(worst, troubleOf(&pending[i]))
	}

	if !worst.Done() {
		return worst, nil
	}

	// A volume that cannot be mounted shows in no status. One pod stands for all, to bound the requests.
	events, err := pods.EventsOf(ctx, live, &pending[0])
	if err != nil {
		return outcome.Outcome{}, err
	}

	warning := pods.Warning(events)
	if warning == "" {
		return outcome.Done(), nil
	}

	return outcome.Waiting(pods.ReasonNotRunning, "pod %s does not run: %s", pending[0].Name, warning).Within(patienceWithKubelet), nil
}

func troubleOf(pod *corev1.Pod) outcome.Outcome {
	trouble, fatal := pods.Trouble(pod)
	if trouble == "" {
		return outcome.Done()
	}

	if fatal {
		return outcome.Blocked(pods.ReasonNotRunning, "pod %s does not run: %s. %s", pod.Name, trouble, remedy)
	}

	return outcome.Waiting(pods.ReasonNotRunning, "pod %s does not run: %s", pod.Name, trouble).Within(patienceWithScheduler)
}
