package driverset

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The user describes key management services (KMS) to ceph-csi in one of two ConfigMaps.
const (
	// kmsConfigMap has all services in one JSON object, under kmsConfigKey.
	kmsConfigMap = "ceph-csi-kms-config"
	kmsConfigKey = "config.json"

	// kmsDetailsConfigMap has one key for each service. ceph-csi reads it only if there is no kmsConfigKey.
	kmsDetailsConfigMap = "csi-kms-connection-details"
)

// kmsSecret says how a type of KMS names the Secret with its credentials.
type kmsSecret struct {
	// setting is the KMS's setting that has the Secret's name.
	setting     string
	defaultName string
}

// kmsSecrets has each type of KMS whose Secret can be in the driver's namespace. Vault's Secrets are in the
// namespaces of the volumes instead.
var kmsSecrets = map[string]kmsSecret{
	"metadata":         {setting: "secretName"},
	"aws-metadata":     {setting: "KMS_SECRET_NAME", defaultName: "ceph-csi-aws-credentials"},
	"aws-sts-metadata": {setting: "secretName", defaultName: "ceph-csi-aws-credentials"},
	"azure-kv":         {setting: "AZURE_CERT_SECRET_NAME", defaultName: "ceph-csi-azure-credentials"},
	"ibmkeyprotect":    {setting: "IBM_KP_SECRET_NAME", defaultName: "ceph-csi-kp-credentials"},
	"kmip":             {setting: "KMIP_SECRET_NAME", defaultName: "ceph-csi-kmip-credentials"},
}

// kmsSettings are the settings of one KMS.
type kmsSettings map[string]any

// text returns a setting, or "" if it is missing or is not a string.
func (k kmsSettings) text(name string) string {
	value, _ := k[name].(string)

	return value
}

// secretIn returns the name of the Secret that the KMS needs in a namespace, or "" if it needs none there.
func (k kmsSettings) secretIn(namespace string) string {
	kmsType := cmp.Or(k.text("encryptionKMSType"), k.text("KMS_PROVIDER"))

	// Only this type chooses its Secret's namespace.
	if kmsType == "metadata" && k.text("secretNamespace") != namespace {
		return ""
	}

	secret, hasSecret := kmsSecrets[kmsType]
	if !hasSecret {
		return ""
	}

	return cmp.Or(k.text(secret.setting), secret.defaultName)
}

// CheckKMS is done if the driver can encrypt a volume with a claim's encryption method.
func CheckKMS(ctx context.Context, view *component.View, namespace, method string) (outcome.Outcome, error) {
	// For "default", ceph-csi takes the passphrase from the class's own Secret.
	if method == "" || method == "default" {
		return outcome.Done(), nil
	}

	configured, err := observeKMS(ctx, view, namespace)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if _, isConfigured := configured[method]; !isConfigured {
		const message = "spec.encryptionMethod: %s of ConfigMap %s/%s has no readable entry %q. Add one"

		return outcome.Blocked("KMSUnknown", message, kmsConfigKey, namespace, kmsConfigMap, method), nil
	}

	return outcome.Done(), nil
}

// observeKMS returns the settings of each KMS, by its ID.
func observeKMS(ctx context.Context, view *component.View, namespace string) (map[string]kmsSettings, error) {
	config, err := observeConfigMap(ctx, view, namespace, kmsConfigMap)
	if err != nil {
		return nil, err
	}

	details, err := observeConfigMap(ctx, view, namespace, kmsDetailsConfigMap)
	if err != nil {
		return nil, err
	}

	return parseKMSSettings(config.Data, details.Data), nil
}

// parseKMSSettings reads the data of the two ConfigMaps. It skips what is not valid JSON. The driver cannot use that
// either, and reports it for each volume.
func parseKMSSettings(config, details map[string]string) map[string]kmsSettings {
	entries := map[string]json.RawMessage{}

	if text, hasConfig := config[kmsConfigKey]; hasConfig {
		_ = json.Unmarshal([]byte(text), &entries)
	} else {
		for id, text := range details {
			entries[id] = json.RawMessage(text)
		}
	}

	settingsByID := map[string]kmsSettings{}
	for id, entry := range entries {
		var settings kmsSettings
		if err := json.Unmarshal(entry, &settings); err != nil {
			continue
		}

		settingsByID[id] = settings
	}

	return settingsByID
}
