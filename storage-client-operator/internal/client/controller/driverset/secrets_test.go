package driverset

import (
	"testing"

	. "github.com/onsi/gomega"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

func TestEachKMSNamesItsSecret(t *testing.T) {
	secrets := map[string][]string{
		`{"encryptionKMSType": "metadata", "secretName": "a", "secretNamespace": "storage"}`: {"a"},
		`{"encryptionKMSType": "metadata", "secretName": "a", "secretNamespace": "shop"}`:    {},
		`{"encryptionKMSType": "metadata", "secretName": "a"}`:                               {},

		`{"KMS_PROVIDER": "aws-metadata"}`:                             {"ceph-csi-aws-credentials"},
		`{"KMS_PROVIDER": "kmip", "KMIP_SECRET_NAME": "b"}`:            {"b"},
		`{"encryptionKMSType": "aws-sts-metadata", "secretName": "c"}`: {"c"},
		`{"encryptionKMSType": "vaulttokens", "": "d"}`:                {},
		`{"encryptionKMSType": 7}`:                                     {},
		`"no object"`:                                                  {},
	}

	for settings, want := range secrets {
		g := NewWithT(t)
		state := stateOf(storage.DriverSetSpec{})

		state.kms = readKMSSettings(map[string]string{kmsConfigKey: `{"one": ` + settings + `}`}, nil)
		g.Expect(state.nodeSecrets()).To(Equal(want), settings)

		state.kms = readKMSSettings(nil, map[string]string{"one": settings})
		g.Expect(state.nodeSecrets()).To(Equal(want), settings)
	}
}

func TestWithoutSecretsThereIsNoRule(t *testing.T) {
	NewWithT(t).Expect(stateOf(storage.DriverSetSpec{}).secretRules()).To(BeEmpty())
}
