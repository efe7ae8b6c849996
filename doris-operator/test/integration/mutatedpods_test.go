package integration_test

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/injector"
)

// mirrorImage rewrites an image as a registry mirror would, so that nothing of the original name is left.
func mirrorImage(_, image string) string {
	const mirror = "mirror.test/x:"

	if strings.HasPrefix(image, mirror) {
		return image
	}

	return fmt.Sprintf("%s%.8x", mirror, sha256.Sum256([]byte(image)))
}

// newWorldWithInjector returns an empty world whose namespace has a webhook that adds a sidecar to each pod and
// rewrites its images. Unlike in the kit's search Mutations, the simulator also gets the mutated pods.
func newWorldWithInjector(t *testing.T) classicWorld {
	t.Helper()

	w := newWorld(t, newClassicSuite())

	handler := injector.Injector{Image: "proxy:1", Rewrite: mirrorImage}
	server := httptest.NewTLSServer(&admission.Webhook{Handler: handler})
	t.Cleanup(server.Close)

	clientConfig := registrationv1.WebhookClientConfig{
		URL:      &server.URL,
		CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
	}

	namespace := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: w.Namespace}}
	configuration := injector.Configuration(w.Namespace, clientConfig, namespace)

	w.Expect(w.Client.Create(t.Context(), configuration)).To(Succeed())

	t.Cleanup(func() {
		w.Expect(w.Client.Delete(context.WithoutCancel(t.Context()), configuration)).To(Succeed())
	})

	// The API server reads webhook configurations from a cache, so it takes a moment to call the new one.
	admittedContainers := func() ([]corev1.Container, error) {
		pod := testkit.FromYAML[corev1.Pod](
			"{metadata: {name: probe}, spec: {containers: [{name: probe, image: probe}]}}")
		pod.Namespace = w.Namespace

		err := w.Client.Create(t.Context(), pod, client.DryRunAll)

		return pod.Spec.Containers, err
	}

	w.Eventually(admittedContainers, 30*time.Second).Should(HaveLen(2))

	return w
}

func TestABackendBehindASidecarRestartsWithNoWarningOfDataLoss(t *testing.T) {
	t.Parallel()

	w := newWorldWithInjector(t)
	w.start(newCluster(replicas{fe: 1, be: 1}))
	restarts := w.trackRestarts()

	w.edit("{beSpec: {envVars: [{name: TZ, value: UTC}]}}")
	w.expectReady()

	w.Expect(restarts()).To(HaveExactElements("db-be-0"))
}

func TestApachesClusterWithMirroredImagesIsAdoptedWithNoRestart(t *testing.T) {
	t.Parallel()

	w := newWorldWithInjector(t)
	startAsApache(w, replicas{fe: 3, be: 3})
	restarts := w.trackRestarts()

	w.resume()
	w.expectReady()
	w.Expect(restarts()).To(BeEmpty())

	w.edit(newImages)
	w.expectReady()
	w.Expect(restarts()).To(HaveLen(6))
	w.Expect(restarts()[:3]).To(HaveEach(HavePrefix("db-be-")))
}

func TestPodsOfTheFirstReleaseWithMirroredImagesAreCurrentAndUpgradeInOrder(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1, be: 2}))
	restarts := w.trackRestarts()

	// Release 0.1.0 did not annotate a pod with its image.
	for _, name := range []string{"db-fe-0", "db-be-0", "db-be-1"} {
		pod := w.pod(name)
		pod.Spec.Containers[0].Image = "mirror.invalid/x:0123abcd"
		delete(pod.Annotations, imageAnnotation)
		w.apply(pod)
	}

	w.expectReady()
	w.Expect(restarts()).To(BeEmpty())
	w.Expect(w.resource().Status.BEStatus.ComponentCondition.Phase).To(Equal("available"))

	w.edit(newImages)
	w.expectReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-1", "db-be-0", "db-fe-0"))
}
