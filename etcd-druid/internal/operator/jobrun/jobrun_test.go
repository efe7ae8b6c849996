package jobrun

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"
)

const (
	proxy       = "{name: proxy, state: {running: {}}}"
	killedProxy = "{name: proxy, state: {terminated: {exitCode: 137}}}"
	working     = "{name: work, state: {running: {}}}"
	succeeded   = "{name: work, state: {terminated: {exitCode: 0, message: stored}}}"
	failed      = "{name: work, state: {terminated: {exitCode: 1, message: refused}}}"
)

func runWith(spec, status string) Run {
	var pod corev1.Pod
	if err := yaml.UnmarshalStrict([]byte("{metadata: {name: a}, spec: {restartPolicy: Never, "+spec+"}, status: {"+status+"}}"), &pod); err != nil {
		panic(err)
	}

	return Run{Job: &batchv1.Job{}, Pods: []corev1.Pod{pod}, Own: []string{"work"}}
}

func statuses(first, second string) string {
	return "containerStatuses: [" + first + ", " + second + "]"
}

func TestARunIsJudgedByItsOwnContainer(t *testing.T) {
	const native = "initContainers: [{name: proxy, restartPolicy: Always}]"

	for name, c := range map[string]struct {
		run              Run
		success, failure string
		outlived         bool
	}{
		"at work": {run: runWith("", statuses(proxy, working))},
		"outlived": {
			run:      runWith("", statuses(proxy, succeeded)),
			success:  "stored",
			outlived: true,
		},
		"failed beside a sidecar": {run: runWith("", statuses(proxy, failed)), failure: "refused"},
		"only the sidecar has failed": {
			run:     runWith("", "phase: Failed, "+statuses(killedProxy, succeeded)),
			success: "stored",
		},
		"a native sidecar is stopping": {
			run:     runWith(native, "initContainerStatuses: ["+proxy+"], containerStatuses: ["+succeeded+"]"),
			success: "stored",
		},
		"a native sidecar was killed": {
			run:     runWith(native, "phase: Succeeded, initContainerStatuses: ["+killedProxy+"], containerStatuses: ["+succeeded+"]"),
			success: "stored",
		},
		"an injected init container has failed": {
			run:     runWith("initContainers: [{name: proxy}]", "phase: Failed, initContainerStatuses: ["+killedProxy+"]"),
			failure: "the container proxy ended with status 137 ()",
		},
		"evicted": {
			run:     runWith("", "phase: Failed, message: evicted, "+statuses(killedProxy, failed)),
			failure: "evicted",
		},
		"stopped": {
			run:     runWith("activeDeadlineSeconds: 1", "phase: Failed, message: late, "+statuses(killedProxy, failed)),
			failure: "refused",
		},
	} {
		g := NewWithT(t)

		g.Expect(c.run.Success()).To(Equal(c.success), name)
		g.Expect(c.run.Failure()).To(Equal(c.failure), name)
		g.Expect(c.run.Outlived() != nil).To(Equal(c.outlived), name)
	}
}

func TestOnlyAPodWhoseWorkHasFailedIsStopped(t *testing.T) {
	for work, isStopped := range map[string]bool{working: false, succeeded: false, failed: true} {
		g := NewWithT(t)
		run := runWith("", statuses(proxy, work))
		pod := &run.Pods[0]

		api := fake.NewClientBuilder().Build()
		g.Expect(api.Create(t.Context(), pod)).To(Succeed())

		run.Pods[0].Status = runWith("", statuses(proxy, work)).Pods[0].Status
		g.Expect(run.StopFailed(t.Context(), api)).To(Succeed())

		g.Expect(api.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)).To(Succeed())
		g.Expect(wasStopped(pod)).To(Equal(isStopped), work)
	}
}

func TestAPodThatCannotStartGivesKubernetesReason(t *testing.T) {
	g := NewWithT(t)

	unschedulable := runWith("",
		"conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no node has room}]").Obstacle()
	g.Expect(unschedulable.Message).To(HaveSuffix("Unschedulable: no node has room"))
	g.Expect(unschedulable.Patience).To(Equal(patienceWithScheduler))

	g.Expect(runWith("",
		"containerStatuses: [{name: work, state: {waiting: {reason: ErrImagePull}}}]").Obstacle().Blocked()).To(BeTrue())
	g.Expect(runWith("",
		"containerStatuses: [{name: work, state: {waiting: {reason: ContainerCreating}}}]").Obstacle().Done()).To(BeTrue())
}
