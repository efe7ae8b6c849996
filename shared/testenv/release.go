package testenv

import (
	"context"
	"fmt"
	"net"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/convert"
)

// Release is an installed chart. No pod runs, so the test must run the operator itself.
type Release struct {
	Namespace string
	// Account acts as the operator.
	Account *rest.Config
	// Args are those of the operator's container, and Files what is mounted into it, by name.
	Args  []string
	Files map[string]string

	objects []*unstructured.Unstructured
}

// InstallChartWebhooks is InstallChartRBAC with the chart's webhook configurations too. Their Service
// leads to a loopback address, so the API server checks the same name in the certificate as in a cluster.
func (e *Env) InstallChartWebhooks(chartDir, address string, helmArgs ...string) (*Release, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()

	host, digits, _ := net.SplitHostPort(address)
	port, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%q is not a host and a port", address)
	}

	release, err := e.installRBAC(ctx, chartDir, helmArgs)
	if err != nil {
		return nil, err
	}

	for _, object := range release.objects {
		if err := e.installForWebhooks(ctx, release, object, host, port); err != nil {
			return nil, fmt.Errorf("installing %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}

	return release, nil
}

// installForWebhooks creates what the API server needs to call the operator, and notes how the chart would start it.
func (e *Env) installForWebhooks(
	ctx context.Context, release *Release, object *unstructured.Unstructured, host string, port int64,
) error {
	switch object.GetKind() {
	case "Service":
		return e.admin.Create(ctx, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()},
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: host},
		})
	case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration":
		return e.createWithPort(ctx, object, port)
	case "ConfigMap":
		release.Files = convert.Must[corev1.ConfigMap](object).Data
	case "Deployment":
		release.Args = convert.Must[appsv1.Deployment](object).Spec.Template.Spec.Containers[0].Args
	}

	return nil
}

func (e *Env) createWithPort(ctx context.Context, configuration *unstructured.Unstructured, port int64) error {
	webhooks, _ := configuration.Object["webhooks"].([]any)
	for _, webhook := range webhooks {
		err := unstructured.SetNestedField(webhook.(map[string]any), port, "clientConfig", "service", "port")
		if err != nil {
			return err
		}
	}

	return e.admin.Create(ctx, configuration, client.FieldValidation(metav1.FieldValidationStrict))
}
