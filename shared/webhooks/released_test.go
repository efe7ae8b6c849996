package webhooks

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
)

// During an upgrade, old and new replicas serve side by side from one Secret.
func TestAReleasedSecretKeepsItsKeys(t *testing.T) {
	secret := golden.Sample[corev1.Secret](t, "testdata/v1/secret.yaml")

	golden.Whole(t, secret.Data["keyring.json"], keysIn(secret, pki.Keyring{}))
}
