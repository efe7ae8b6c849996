package integration_test

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/injector"
)

func toMirror(_, image string) string {
	const mirror = "mirror.test/x:"

	if strings.HasPrefix(image, mirror) {
		return image
	}

	return fmt.Sprintf("%s%.8x", mirror, sha256.Sum256([]byte(image)))
}

// behindInjector differs from the search Mutations in that the simulator, too, gets the pods as they come back.
func behindInjector(t *testing.T) classicWorld {
	t.Helper()
	t.Parallel()

	w := newWorld(t, classicSuite())

	server := httptest.NewTLSServer(&admission.Webhook{Handler: injector.Injector{Image: "proxy:1", Rewrite: toMirror}})
	t.Cleanup(server.Close)

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	namespace := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: w.Namespace}}
	configuration := injector.Configuration(w.Namespace, registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: authority}, namespace)

	w.Expect(w.Client.Create(t.Context(), configuration)).To(Succeed())
	t.Cleanup(func() { w.Expect(w.Client.Delete(context.WithoutCancel(t.Context()), configuration)).To(Succeed()) })

	// Admission works from a cache.
	w.Eventually(func() ([]corev1.Container, error) {
		probe := testkit.FromYAML[corev1.Pod](
			"{metadata: {name: probe}, spec: {containers: [{name: probe, image: probe}]}}")
		probe.Namespace = w.Namespace
		err := w.Client.Create(t.Context(), probe, client.DryRunAll)

		return probe.Spec.Containers, err
	}, "30s").Should(HaveLen(2))

	return w
}

func TestABackendBehindASidecarRestartsWithNoWarningOfDataLoss(t *testing.T) {
	w := behindInjector(t)
	w.start(cluster(1, 1))
	restarts := w.restarts()

	w.edit("{beSpec: {envVars: [{name: TZ, value: UTC}]}}")
	w.becomesReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-0"))
}

func TestApachesClusterWithMirroredImagesIsAdoptedWithNoRestart(t *testing.T) {
	w := leftByApache(behindInjector(t), 3)
	restarts := w.restarts()

	w.resume()
	w.becomesReady()
	w.Expect(restarts()).To(BeEmpty())

	w.edit(upgrade)
	w.becomesReady()
	w.Expect(restarts()).To(HaveLen(6))
	w.Expect(restarts()[:3]).To(HaveEach(HavePrefix("db-be-")))
}
