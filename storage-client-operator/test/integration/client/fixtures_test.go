package client_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// These are YAML to merge into a resource.
const (
	withDefaultClaims = "{metadata: {annotations: {" + ocs.ClaimsMadeAnnotation + ": 'false'}}}"
	withEraseConsent  = "{metadata: {annotations: {" + ocs.EraseAnnotation + ": 'true'}}}"
	abandoned         = "{metadata: {annotations: {" + ocs.AbandonAnnotation + ": 'true'}}}"

	withoutTrustOnFirstUse = "{spec: {tls: {trustOnFirstUse: false}}}"
)

func withTicket(text string) string {
	return fmt.Sprintf("{spec: {onboardingTicket: %q}}", text)
}

func withEndpoint(endpoint string) string {
	return fmt.Sprintf("{spec: {storageProviderEndpoint: %q}}", endpoint)
}

func withPin(pin string) string {
	return fmt.Sprintf("{spec: {tls: {pin: %q}}}", pin)
}

// newTicket returns a valid ticket with that ID, and no pin.
func newTicket(id string) string {
	return odfprovider.Ticket(ticket.Ticket{ID: id})
}

// newClient returns a client of the first provider, with the overlays merged into it. Its ticket's ID is its name.
// It creates no claims unless it is given withDefaultClaims.
func newClient(name string, overlays ...string) *storageClient {
	const manifest = `
metadata:
  name: %s
  annotations: {%s: "true"}
spec:
  storageProviderEndpoint: "provider-1.test:50051"
  onboardingTicket: %q
  tls: {trustOnFirstUse: true}`

	base := fmt.Sprintf(manifest, name, ocs.ClaimsMadeAnnotation, newTicket(name))

	return testkit.FromYAML[storageClient](append([]string{base}, overlays...)...)
}

func newClaim(name, spec string, overlays ...string) *storageClaim {
	base := fmt.Sprintf("{metadata: {name: %s}, spec: %s}", name, spec)

	return testkit.FromYAML[storageClaim](append([]string{base}, overlays...)...)
}

func newDriverSet(spec string) *driverSet {
	return testkit.FromYAML[driverSet](fmt.Sprintf("{metadata: {name: %s}, spec: %s}", driverset.Name, spec))
}

func newSecret(name string, values map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{}}
	for key, value := range values {
		secret.Data[key] = []byte(value)
	}

	return secret
}

// externalDriversConfig returns the operator's ConfigMap for a cluster in which no pods run. Without it, a claim
// would wait for its driver.
func externalDriversConfig(namespace string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: driverset.Name},
		Data:       map[string]string{"DEPLOY_CSI": "false"},
	}
}
