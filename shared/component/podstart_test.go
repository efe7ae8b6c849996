package component_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const quotaRefusal = `pods "web-0" is forbidden: exceeded quota: compute`

var webLabels = map[string]string{"app": "web"}

func webPod() *corev1ac.PodTemplateSpecApplyConfiguration {
	container := corev1ac.Container().WithName("server").WithImage("server")

	return corev1ac.PodTemplateSpec().WithLabels(webLabels).WithSpec(corev1ac.PodSpec().WithContainers(container))
}

func workload(kind client.Object, render func(namespace string) runtime.ApplyConfiguration) siteComponent {
	return siteComponent{
		Name: "web",
		Owns: kinds{{Object: kind}},
		Render: func(s site) (rendered, error) {
			return rendered{render(s.Namespace)}, nil
		},
	}
}

func webStatefulSet() siteComponent {
	return workload(&appsv1.StatefulSet{}, func(namespace string) runtime.ApplyConfiguration {
		return appsv1ac.StatefulSet("web", namespace).WithSpec(appsv1ac.StatefulSetSpec().
			WithSelector(metav1ac.LabelSelector().WithMatchLabels(webLabels)).WithTemplate(webPod()))
	})
}

// recordEvent creates an event about an object, at that Unix time.
func (h *harness) recordEvent(about client.Object, eventType, reason, message string, second int64) {
	h.create(&corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: h.key.Namespace, GenerateName: "event-"},
		InvolvedObject: corev1.ObjectReference{Namespace: h.key.Namespace, Name: about.GetName(), UID: about.GetUID()},
		Type:           eventType,
		Reason:         reason,
		Message:        message,
		LastTimestamp:  metav1.Unix(second, 0),
	})
}

// pendingPod creates the one pod of the StatefulSet, with that status.
func (h *harness) pendingPod(status corev1.PodStatus) *corev1.Pod {
	set := get[appsv1.StatefulSet](h, "web")
	set.Status.Replicas = 1
	h.Expect(h.admin.Status().Update(h.ctx, set)).To(Succeed())

	pod := &corev1.Pod{ObjectMeta: h.meta("web-0"), Spec: set.Spec.Template.Spec}
	pod.Labels = webLabels
	h.create(pod)

	pod.Status.Conditions = status.Conditions
	pod.Status.ContainerStatuses = status.ContainerStatuses
	h.Expect(h.admin.Status().Update(h.ctx, pod)).To(Succeed())

	return pod
}

func TestARefusedPodStallsUntilOneIsCreated(t *testing.T) {
	t.Parallel()

	health := outcome.Blocked("PodMissing", "there is no pod")
	h := newHarness(t, webStatefulSet(), actionWithOutcome("health", &health))
	h.pass()

	set := get[appsv1.StatefulSet](h, "web")
	h.recordEvent(set, corev1.EventTypeNormal, "SuccessfulCreate", "create Claim data-web-0", 100)
	h.recordEvent(set, corev1.EventTypeWarning, "FailedCreate", quotaRefusal, 100)

	h.requests.drain()
	h.Expect(h.stalledAfter(time.Second)).To(HavePrefix("True PodMissing"))
	h.Expect(h.requests.drain()).NotTo(ContainElement("GET events"),
		"a pod that starts in the usual time costs no request")

	refused := HavePrefix("True PodRefused: StatefulSet web cannot create a pod: " + quotaRefusal)
	h.Expect(h.stalledAfter(20 * time.Second)).To(refused)

	h.restart()
	h.Expect(h.stalledAfter(0)).To(refused)

	steps := h.definition.Tree(h.site())[0].Branches
	h.Expect(steps).To(ContainElement(HaveField("Text", HavePrefix(
		"✘ pod-start is blocked: StatefulSet web cannot create a pod"))))

	health = outcome.Done()
	h.recordEvent(set, corev1.EventTypeNormal, "SuccessfulCreate", "create Pod web-0", 101)
	h.Expect(h.stalledAfter(0)).To(HavePrefix("False"))
}

func TestARefusedPodOfADeploymentStalls(t *testing.T) {
	t.Parallel()

	h := newHarness(t, workload(&appsv1.Deployment{}, func(namespace string) runtime.ApplyConfiguration {
		return appsv1ac.Deployment("web", namespace).WithSpec(appsv1ac.DeploymentSpec().
			WithSelector(metav1ac.LabelSelector().WithMatchLabels(webLabels)).WithTemplate(webPod()))
	}))

	result, err := h.tryPass()
	h.Expect(err).NotTo(HaveOccurred())
	h.Expect(result.RequeueAfter).To(Equal(10*time.Second), "no watch tells of a refusal")

	deployment := get[appsv1.Deployment](h, "web")
	deployment.Status.Conditions = []appsv1.DeploymentCondition{{
		Type:    appsv1.DeploymentReplicaFailure,
		Status:  corev1.ConditionTrue,
		Message: quotaRefusal,
	}}

	h.Expect(h.admin.Status().Update(h.ctx, deployment)).To(Succeed())

	h.Expect(h.stalledAfter(20 * time.Second)).
		To(HavePrefix("True PodRefused: Deployment web cannot create a pod: " + quotaRefusal))
}

func TestARefusedPodOfACronJobStalls(t *testing.T) {
	t.Parallel()

	h := newHarness(t, workload(&batchv1.CronJob{}, func(namespace string) runtime.ApplyConfiguration {
		pod := webPod()
		pod.Spec.WithRestartPolicy(corev1.RestartPolicyNever)

		return batchv1ac.CronJob("web", namespace).WithSpec(batchv1ac.CronJobSpec().WithSchedule("@daily").
			WithJobTemplate(batchv1ac.JobTemplateSpec().WithSpec(batchv1ac.JobSpec().WithTemplate(pod))))
	}))

	h.pass()

	cronJob := get[batchv1.CronJob](h, "web")
	job := &batchv1.Job{ObjectMeta: h.meta("web-1"), Spec: cronJob.Spec.JobTemplate.Spec}
	h.create(job)
	h.recordEvent(job, corev1.EventTypeWarning, "FailedCreate", "(combined from similar events): "+quotaRefusal, 100)

	cronJob.Status.Active = []corev1.ObjectReference{{Name: job.Name}}
	h.Expect(h.admin.Status().Update(h.ctx, cronJob)).To(Succeed())
	h.pass()

	h.Expect(h.stalledAfter(20 * time.Second)).
		To(HavePrefix("True PodRefused: Job web-1 cannot create a pod: " + quotaRefusal))
}

func TestAPodThatCannotPullStalls(t *testing.T) {
	t.Parallel()

	h := newHarness(t, webStatefulSet())
	h.pass()

	waiting := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}
	h.pendingPod(corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
		Name:  "server",
		Image: "server",
		State: waiting,
	}}})

	h.Expect(h.stalledAfter(20 * time.Second)).To(HavePrefix(
		"True PodNotRunning: pod web-0 does not run: image server cannot be pulled"))
}

func TestAnUnschedulablePodIsNamedAndThenStalls(t *testing.T) {
	t.Parallel()

	const cause = "pod web-0 does not run: Unschedulable: 0/3 nodes are available"

	h := newHarness(t, webStatefulSet())
	h.pass()

	h.pendingPod(corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type:    corev1.PodScheduled,
		Status:  corev1.ConditionFalse,
		Reason:  "Unschedulable",
		Message: "0/3 nodes are available.",
	}}})

	h.Expect(h.stalledAfter(20 * time.Second)).To(HavePrefix("False"))
	h.Expect(h.condition(component.ConditionReconciling)).To(HaveSuffix(cause))
	h.Expect(h.stalledAfter(3 * time.Minute)).To(HavePrefix("True PodNotRunning: " + cause))
}

func TestAVolumeThatCannotBeMountedIsNamedAndThenStalls(t *testing.T) {
	t.Parallel()

	h := newHarness(t, webStatefulSet())
	h.pass()

	pod := h.pendingPod(corev1.PodStatus{})
	h.recordEvent(pod, corev1.EventTypeWarning, "FailedMount", `secret "tls" not found`, 100)

	h.Expect(h.stalledAfter(20 * time.Second)).To(HavePrefix("False"))
	h.Expect(h.stalledAfter(8 * time.Minute)).
		To(HavePrefix(`True PodNotRunning: pod web-0 does not run: FailedMount: secret "tls" not found`))
}
