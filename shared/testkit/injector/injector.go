// Package injector is an admission webhook that changes pods as a service mesh and a registry policy do.
// The test kit and the suites on kind both use it.
package injector

import (
	"context"
	"encoding/json"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// The containers that come first in every new pod. The sidecar never ends.
const (
	Sidecar       = "mesh-proxy"
	InitContainer = "mesh-init"
)

// Injector is an admission.Handler.
type Injector struct {
	// Image is that of the injected containers, which get their own name as their one argument.
	Image string
	// Rewrite returns the image that an object of that kind gets. It must leave its own result as it is.
	Rewrite func(kind, image string) string
}

// Configuration has the API server call the injector for the pods and workloads of some namespaces.
func Configuration(
	name string, server registrationv1.WebhookClientConfig, namespaces *metav1.LabelSelector,
) *registrationv1.MutatingWebhookConfiguration {
	return &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:                    "injector.test.quartet.dev",
			ClientConfig:            server,
			NamespaceSelector:       namespaces,
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(registrationv1.SideEffectClassNone),
			FailurePolicy:           new(registrationv1.Fail),
			TimeoutSeconds:          new(int32(30)),
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule: registrationv1.Rule{
					APIGroups:   []string{"", "apps", "batch"},
					APIVersions: []string{"v1"},
					Resources:   []string{"pods", "statefulsets", "deployments", "daemonsets", "jobs", "cronjobs"},
				},
			}},
		}},
	}
}

// Handle implements admission.Handler.
func (i Injector) Handle(_ context.Context, request admission.Request) admission.Response {
	var object map[string]any
	if err := json.Unmarshal(request.Object.Raw, &object); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	kind := request.Kind.Kind
	isNewPod := kind == "Pod" && request.Operation == admissionv1.Create
	pod := podSpecOf(kind, object)

	for field, injected := range map[string]string{"containers": Sidecar, "initContainers": InitContainer} {
		containers, _ := pod[field].([]any)
		i.rewriteImages(kind, containers)

		if isNewPod {
			pod[field] = append([]any{i.container(injected)}, containers...)
		}
	}

	changed, err := json.Marshal(object)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	return admission.PatchResponseFromRaw(request.Object.Raw, changed)
}

func podSpecOf(kind string, object map[string]any) map[string]any {
	path := []string{"spec", "template", "spec"}

	switch kind {
	case "Pod":
		path = []string{"spec"}
	case "CronJob":
		path = []string{"spec", "jobTemplate", "spec", "template", "spec"}
	}

	spec, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	fields, _ := spec.(map[string]any)

	return fields
}

func (i Injector) rewriteImages(kind string, containers []any) {
	for _, item := range containers {
		container, _ := item.(map[string]any)

		if image, _ := container["image"].(string); image != "" && image != i.Image {
			container["image"] = i.Rewrite(kind, image)
		}
	}
}

// container meets a quota, a LimitRange and the restricted Pod Security level, as a real mesh's can.
func (i Injector) container(name string) corev1.Container {
	memory := resource.MustParse("128Mi")

	return corev1.Container{
		Name:  name,
		Image: i.Image,
		Args:  []string{name},
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: memory},
			Limits: corev1.ResourceList{
				corev1.ResourceCPU:    resource.MustParse("500m"),
				corev1.ResourceMemory: memory,
			},
		},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}
