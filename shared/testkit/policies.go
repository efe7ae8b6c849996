package testkit

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/testkit/injector"
)

const mirrorRegistry = "mirror.invalid/"

// policy is a namespace's LimitRange and ResourceQuota, which the API server's own plug-ins enforce.
type policy struct {
	name string
	// limits is YAML for the items of the LimitRange, and quota for the quota's hard limits.
	limits, quota string
	// refusal is part of the answer to a pod that asks for no resources, or empty if it is admitted.
	refusal string
}

const (
	floor = "min: {cpu: 10m, memory: 128Mi}"
	// The quota is huge, because no controller runs here that would give back what a deleted pod has used.
	ample = "{requests.cpu: 1M, requests.memory: 1Ei, limits.cpu: 1M, limits.memory: 1Ei}"
)

var (
	noPolicy     = policy{name: "no policy", limits: "[]", quota: "{}"}
	withDefaults = policy{
		name:   "a LimitRange with defaults",
		limits: "[{type: Container, " + floor + ", default: {cpu: 500m, memory: 512Mi}}]",
		quota:  ample,
	}
	noDefaults = policy{
		name:    "a quota that demands limits",
		limits:  "[{type: Container, " + floor + "}]",
		quota:   ample,
		refusal: "must specify",
	}
	noPods = policy{name: "a quota that is used up", limits: "[]", quota: "{pods: '0'}", refusal: "exceeded quota"}
)

// probePod meets the restricted Pod Security level, which an operator may give a namespace of its own.
const probePod = `
metadata: {name: probe}
spec:
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
    - {name: probe, image: probe, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
`

// admissionControl is a real mutating webhook, and a policy for each namespace in which a pod is created.
type admissionControl struct {
	admin   client.Client
	policy  policy
	inForce map[string]policy

	// images holds each original image by its digest.
	images sync.Map
}

// install starts the webhook. The function that it returns leaves the API server as it was.
func (a *admissionControl) install(
	ctx context.Context, home string, namespaces *metav1.LabelSelector,
) (uninstall func() error, err error) {
	server := httptest.NewTLSServer(&admission.Webhook{Handler: injector.Injector{
		Image:   "mesh.invalid/proxy:1",
		Rewrite: a.rewrite,
	}})

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	endpoint := registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority}
	configuration := injector.Configuration("injector-"+home, endpoint, namespaces)

	if err := a.admin.Create(ctx, configuration); err != nil {
		server.Close()
		return nil, err
	}

	uninstall = func() error {
		defer server.Close()

		a.policy = noPolicy

		var failures []error
		for namespace := range a.inForce {
			failures = append(failures, a.prepareUnlessGone(ctx, namespace))
		}

		failures = append(failures, a.admin.Delete(ctx, configuration), a.awaitInjection(ctx, home, false))

		return errors.Join(failures...)
	}

	return uninstall, a.awaitInjection(ctx, home, true)
}

// rewrite replaces an image with a digest, as a registry mirror's webhook does. A pod gets another name than its
// workload, so that an operator which compares the two is caught.
func (a *admissionControl) rewrite(kind, image string) string {
	original := a.original(image)
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(original)))
	a.images.Store(digest, original)

	repository := "workloads"
	if kind == "Pod" {
		repository = "pods"
	}

	return mirrorRegistry + repository + "@sha256:" + digest
}

func (a *admissionControl) original(image string) string {
	_, digest, _ := strings.Cut(image, "@sha256:")
	if original, known := a.images.Load(digest); known {
		return original.(string)
	}

	return image
}

// AsWritten implements kubesim.Admission.
func (a *admissionControl) AsWritten(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()

	for _, containers := range []*[]corev1.Container{&pod.Spec.InitContainers, &pod.Spec.Containers} {
		*containers = slices.DeleteFunc(*containers, func(container corev1.Container) bool {
			return container.Name == injector.Sidecar || container.Name == injector.InitContainer
		})

		for i, container := range *containers {
			(*containers)[i].Image = a.original(container.Image)
		}
	}

	return pod
}

// Prepare implements kubesim.Admission. It edits the policy's objects and never deletes them, since the
// plug-ins remember a deleted one for half a minute.
func (a *admissionControl) Prepare(ctx context.Context, namespace string) error {
	if a.inForce[namespace] == a.policy {
		return nil
	}

	name := metav1.ObjectMeta{Namespace: namespace, Name: "policy"}
	limits := &corev1.LimitRange{ObjectMeta: name}
	quota := &corev1.ResourceQuota{ObjectMeta: name}

	_, err := controllerutil.CreateOrPatch(ctx, a.admin, limits, func() error {
		limits.Spec = FromYAML[corev1.LimitRange]("spec: {limits: " + a.policy.limits + "}").Spec
		return nil
	})
	if err != nil {
		return err
	}

	if err := a.setQuota(ctx, quota); err != nil {
		return err
	}

	a.inForce[namespace] = a.policy

	return a.await(ctx, namespace, func(pod *corev1.Pod, refusal error) bool {
		if a.policy.refusal != "" {
			return refusal != nil && strings.Contains(refusal.Error(), a.policy.refusal)
		}

		if refusal != nil {
			return false
		}

		hasDefaults := len(a.AsWritten(pod).Spec.Containers[0].Resources.Requests) > 0

		return hasDefaults == (a.policy == withDefaults)
	})
}

// prepareUnlessGone passes over a namespace that a scenario has deleted.
func (a *admissionControl) prepareUnlessGone(ctx context.Context, name string) error {
	var namespace corev1.Namespace

	if err := a.admin.Get(ctx, client.ObjectKey{Name: name}, &namespace); err != nil {
		return client.IgnoreNotFound(err)
	}

	if namespace.DeletionTimestamp != nil {
		return nil
	}

	return a.Prepare(ctx, name)
}

// setQuota also plays the quota's controller, without whose status nothing is enforced.
func (a *admissionControl) setQuota(ctx context.Context, quota *corev1.ResourceQuota) error {
	hard := FromYAML[corev1.ResourceQuota]("spec: {hard: " + a.policy.quota + "}").Spec.Hard

	_, err := controllerutil.CreateOrPatch(ctx, a.admin, quota, func() error {
		quota.Spec.Hard = hard
		return nil
	})
	if err != nil {
		return err
	}

	quota.Status = corev1.ResourceQuotaStatus{Hard: hard, Used: corev1.ResourceList{}}
	for name := range hard {
		quota.Status.Used[name] = resource.Quantity{}
	}

	return a.admin.Status().Update(ctx, quota)
}

func (a *admissionControl) awaitInjection(ctx context.Context, namespace string, injected bool) error {
	return a.await(ctx, namespace, func(pod *corev1.Pod, refusal error) bool {
		return refusal == nil && (pod.Spec.Containers[0].Name == injector.Sidecar) == injected
	})
}

// await tries a pod until the answer is the expected one, since admission works from caches.
func (a *admissionControl) await(ctx context.Context, namespace string, expected func(*corev1.Pod, error) bool) error {
	var refusal error

	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, restDeadline, true, func(ctx context.Context) (bool, error) {
		pod := FromYAML[corev1.Pod](probePod)
		pod.Namespace = namespace
		refusal = a.admin.Create(ctx, pod, client.DryRunAll)

		return expected(pod, refusal), nil
	})
	if err != nil {
		return fmt.Errorf(
			"waiting for admission with %s in namespace %s: %w",
			a.policy.name, namespace, errors.Join(err, refusal))
	}

	return nil
}
