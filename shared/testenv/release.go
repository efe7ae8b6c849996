package testenv

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Release is an installed chart, whose operator is for the test to run.
type Release struct {
	Namespace string
	// Account acts as the operator.
	Account *rest.Config
	// Args are those of the operator's container, and Files what is mounted into it, by name.
	Args  []string
	Files map[string]string

	objects []*unstructured.Unstructured
}

var (
	firstPort  = rand.Int32N(10000)
	portsGiven atomic.Int32
)

// FreeAddress is FindFreeAddress within a test.
func FreeAddress(t testing.TB) string {
	t.Helper()

	address, err := FindFreeAddress()
	if err != nil {
		t.Fatal(err)
	}

	return address
}

// FindFreeAddress returns a loopback address on which nothing listens.
func FindFreeAddress() (string, error) {
	// Ports below the ephemeral range are not taken by outgoing connections before the caller listens.
	for range 100 {
		address := fmt.Sprint("127.0.0.1:", 20000+(firstPort+portsGiven.Add(1))%10000)
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address, nil
		}
	}

	return "", errors.New("found no free port")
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
		kind := object.GetKind()
		switch {
		case kind == "Service":
			err = e.admin.Create(ctx, &corev1.Service{
				ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName()},
				Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: host},
			})
		case object.GroupVersionKind().Group == admissionregistrationv1.GroupName && strings.HasSuffix(kind, "WebhookConfiguration"):
			err = e.createCalling(ctx, object, port)
		case kind == "ConfigMap":
			release.Files, _, err = unstructured.NestedStringMap(object.Object, "data")
		case kind == "Deployment":
			var deployment appsv1.Deployment
			if err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment); err == nil {
				release.Args = deployment.Spec.Template.Spec.Containers[0].Args
			}
		}

		if err != nil {
			return nil, fmt.Errorf("installing %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}

	return release, nil
}

func (e *Env) createCalling(ctx context.Context, configuration *unstructured.Unstructured, port int64) error {
	webhooks, _ := configuration.Object["webhooks"].([]any)
	for _, webhook := range webhooks {
		if err := unstructured.SetNestedField(webhook.(map[string]any), port, "clientConfig", "service", "port"); err != nil {
			return err
		}
	}

	return e.admin.Create(ctx, configuration, client.FieldValidation(metav1.FieldValidationStrict))
}
