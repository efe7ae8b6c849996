package jobrun

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"
)

// Container statuses, in YAML.
const (
	proxy       = "{name: proxy, state: {running: {}}}"
	killedProxy = "{name: proxy, state: {terminated: {exitCode: 137}}}"
	working     = "{name: work, state: {running: {}}}"
	succeeded   = "{name: work, state: {terminated: {exitCode: 0, message: stored}}}"
	failed      = "{name: work, state: {terminated: {exitCode: 1, message: refused}}}"
)

// runWith returns a run of one pod. The arguments are fields of the pod's spec and status, in YAML.
func runWith(spec, status string) Run {
	text := fmt.Sprintf("{metadata: {name: a}, spec: {restartPolicy: Never, %s}, status: {%s}}", spec, status)

	var pod corev1.Pod
	if err := yaml.UnmarshalStrict([]byte(text), &pod); err != nil {
		panic(err)
	}

	return Run{Job: &batchv1.Job{}, Pods: []corev1.Pod{pod}, MainContainers: []string{"work"}}
}

func containers(statuses ...string) string {
	return "containerStatuses: [" + strings.Join(statuses, ", ") + "]"
}

func initContainer(status string) string {
	return "initContainerStatuses: [" + status + "]"
}

func TestARunIsJudgedByItsMainContainer(t *testing.T) {
	const nativeSidecar = "initContainers: [{name: proxy, restartPolicy: Always}]"

	cases := map[string]struct {
		spec, status     string
		success, failure string
		isHeldBySidecar  bool
	}{
		"at work": {
			status: containers(proxy, working),
		},
		"succeeded beside a sidecar": {
			status:          containers(proxy, succeeded),
			success:         "stored",
			isHeldBySidecar: true,
		},
		"failed beside a sidecar": {
			status:  containers(proxy, failed),
			failure: "refused",
		},
		"only the sidecar has failed": {
			status:  "phase: Failed, " + containers(killedProxy, succeeded),
			success: "stored",
		},
		"a native sidecar is stopping": {
			spec:    nativeSidecar,
			status:  initContainer(proxy) + ", " + containers(succeeded),
			success: "stored",
		},
		"a native sidecar was killed": {
			spec:    nativeSidecar,
			status:  "phase: Succeeded, " + initContainer(killedProxy) + ", " + containers(succeeded),
			success: "stored",
		},
		"an injected init container has failed": {
			spec:    "initContainers: [{name: proxy}]",
			status:  "phase: Failed, " + initContainer(killedProxy),
			failure: "the container proxy ended with status 137 ()",
		},
		"evicted": {
			status:  "phase: Failed, message: evicted, " + containers(killedProxy, failed),
			failure: "evicted",
		},
		"stopped": {
			spec:    "activeDeadlineSeconds: 1",
			status:  "phase: Failed, message: late, " + containers(killedProxy, failed),
			failure: "refused",
		},
	}

	for name, c := range cases {
		g := NewWithT(t)
		run := runWith(c.spec, c.status)

		g.Expect(run.SuccessMessage()).To(Equal(c.success), name)
		g.Expect(run.FailureMessage()).To(Equal(c.failure), name)
		g.Expect(run.SuccessHeldBySidecar() != nil).To(Equal(c.isHeldBySidecar), name)
	}
}

func TestOnlyAPodWhoseWorkHasFailedIsStopped(t *testing.T) {
	isStopped := map[string]bool{working: false, succeeded: false, failed: true}

	for work, expected := range isStopped {
		g := NewWithT(t)
		run := runWith("", containers(proxy, work))
		pod := &run.Pods[0]

		// Creating a pod may clear its status.
		status := *pod.Status.DeepCopy()
		api := fake.NewClientBuilder().Build()
		g.Expect(api.Create(t.Context(), pod)).To(Succeed())
		pod.Status = status

		g.Expect(run.StopFailedPods(t.Context(), api)).To(Succeed())

		g.Expect(api.Get(t.Context(), client.ObjectKeyFromObject(pod), pod)).To(Succeed())
		g.Expect(wasStopped(pod)).To(Equal(expected), work)
	}
}

func TestAPodThatCannotStartGivesKubernetesReason(t *testing.T) {
	g := NewWithT(t)
	waitingFor := func(reason string) Run {
		return runWith("", containers("{name: work, state: {waiting: {reason: "+reason+"}}}"))
	}

	const noRoom = "{type: PodScheduled, status: 'False', reason: Unschedulable, message: no node has room}"

	unschedulable := runWith("", "conditions: ["+noRoom+"]").StartProblem()
	g.Expect(unschedulable.Message).To(HaveSuffix("Unschedulable: no node has room"))
	g.Expect(unschedulable.Patience).To(Equal(schedulingPatience))

	g.Expect(waitingFor("ErrImagePull").StartProblem().Blocked()).To(BeTrue())
	g.Expect(waitingFor("ContainerCreating").StartProblem().Done()).To(BeTrue())
}
