package driverset

import (
	"testing"

	. "github.com/onsi/gomega"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

func TestEachKMSNamesItsSecret(t *testing.T) {
	secretsBySettings := map[string][]string{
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

	for settings, want := range secretsBySettings {
		g := NewWithT(t)
		state := newState(storage.DriverSetSpec{})

		config := map[string]string{kmsConfigKey: `{"one": ` + settings + `}`}
		state.kms = parseKMSSettings(config, nil)
		g.Expect(state.nodeSecrets()).To(Equal(want), settings)

		details := map[string]string{"one": settings}
		state.kms = parseKMSSettings(nil, details)
		g.Expect(state.nodeSecrets()).To(Equal(want), settings)
	}
}

func TestWithoutSecretsThereIsNoRule(t *testing.T) {
	state := newState(storage.DriverSetSpec{})

	NewWithT(t).Expect(state.secretRules()).To(BeEmpty())
}
