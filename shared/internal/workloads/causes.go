package workloads

import (
	"context"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

// WhyPodsAreMissing says in Kubernetes' own words why a workload's pod is refused or does not start. It is done if
// no cause is known, and makes no request unless the workload lacks pods.
func WhyPodsAreMissing(ctx context.Context, live client.Reader, workload client.Object) (outcome.Outcome, error) {
	if !LacksPods(workload) {
		return outcome.Done(), nil
	}

	if cronJob, ok := workload.(*batchv1.CronJob); ok {
		return causeInActiveJob(ctx, live, cronJob)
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
	if err != nil {
		return outcome.Outcome{}, err
	}

	if len(pending) == 0 {
		return outcome.Done(), nil
	}

	return causeInPods(ctx, live, pending)
}

func causeInActiveJob(ctx context.Context, live client.Reader, cronJob *batchv1.CronJob) (outcome.Outcome, error) {
	var job batchv1.Job

	key := client.ObjectKey{Namespace: cronJob.Namespace, Name: cronJob.Status.Active[0].Name}

	err := live.Get(ctx, key, &job)
	if apierrors.IsNotFound(err) {
		return outcome.Done(), nil
	}
	if err != nil {
		return outcome.Outcome{}, err
	}

	return WhyPodsAreMissing(ctx, live, &job)
}

func pendingPods(
	ctx context.Context, live client.Reader, namespace string, selector *metav1.LabelSelector,
) ([]corev1.Pod, error) {
	matching, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, err
	}

	var list corev1.PodList

	err = live.List(ctx, &list,
		client.InNamespace(namespace),
		client.MatchingLabelsSelector{Selector: matching},
		client.MatchingFields{"status.phase": string(corev1.PodPending)},
	)
	if err != nil {
		return nil, fmt.Errorf("listing the pods that have not started: %w", err)
	}

	return list.Items, nil
}

func causeInPods(ctx context.Context, live client.Reader, pending []corev1.Pod) (outcome.Outcome, error) {
	var worst outcome.Outcome

	for i := range pending {
		worst = outcome.Worst(worst, causeInPodStatus(&pending[i]))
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

	waiting := outcome.Waiting(pods.ReasonNotRunning, "pod %s does not run: %s", pending[0].Name, warning)

	return waiting.Within(patienceWithKubelet), nil
}

func causeInPodStatus(pod *corev1.Pod) outcome.Outcome {
	trouble, fatal := pods.Trouble(pod)
	if trouble == "" {
		return outcome.Done()
	}

	if fatal {
		return outcome.Blocked(pods.ReasonNotRunning, "pod %s does not run: %s. %s", pod.Name, trouble, remedy)
	}

	waiting := outcome.Waiting(pods.ReasonNotRunning, "pod %s does not run: %s", pod.Name, trouble)

	return waiting.Within(patienceWithScheduler)
}
