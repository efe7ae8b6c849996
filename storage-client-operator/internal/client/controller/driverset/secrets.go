package driverset

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// secretsRole comes with the chart, empty and bound to the RBD node plugin. The operator writes its rules.
	secretsRole = "ocs-client-operator-csi-rbd-plugin-secrets"
	// kmsDetailsConfigMap has one key for each KMS. ceph-csi reads it if kmsConfigMap has no kmsConfigKey.
	kmsDetailsConfigMap = "csi-kms-connection-details"
	kmsConfigKey        = "config.json"
)

// kmsCredentials say, for each type of KMS, which setting names its Secret in the driver's namespace, and
// what that is called by default. Vault's Secrets are in the tenants' namespaces instead.
var kmsCredentials = map[string]struct{ setting, otherwise string }{
	"metadata":         {setting: "secretName"},
	"aws-metadata":     {setting: "KMS_SECRET_NAME", otherwise: "ceph-csi-aws-credentials"},
	"aws-sts-metadata": {setting: "secretName", otherwise: "ceph-csi-aws-credentials"},
	"azure-kv":         {setting: "AZURE_CERT_SECRET_NAME", otherwise: "ceph-csi-azure-credentials"},
	"ibmkeyprotect":    {setting: "IBM_KP_SECRET_NAME", otherwise: "ceph-csi-kp-credentials"},
	"kmip":             {setting: "KMIP_SECRET_NAME", otherwise: "ceph-csi-kmip-credentials"},
}

// kmsSettings are those of one KMS.
type kmsSettings map[string]any

func (k kmsSettings) text(name string) string {
	value, _ := k[name].(string)
	return value
}

// secretIn is empty if the KMS needs no Secret of that namespace.
func (k kmsSettings) secretIn(namespace string) string {
	kind := cmp.Or(k.text("encryptionKMSType"), k.text("KMS_PROVIDER"))
	if kind == "metadata" && k.text("secretNamespace") != namespace {
		return ""
	}

	credentials, known := kmsCredentials[kind]
	if !known {
		return ""
	}

	return cmp.Or(k.text(credentials.setting), credentials.otherwise)
}

// observeKMS returns the settings of each KMS, by its ID.
func observeKMS(ctx context.Context, view *component.View, namespace string) (map[string]kmsSettings, error) {
	found := map[string]*corev1.ConfigMap{kmsConfigMap: {}, kmsDetailsConfigMap: {}}
	for name, into := range found {
		err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading ConfigMap %s: %w", name, err)
		}
	}

	return readKMSSettings(found[kmsConfigMap].Data, found[kmsDetailsConfigMap].Data), nil
}

// CheckKMS is done if the driver can encrypt a volume with that method.
func CheckKMS(ctx context.Context, view *component.View, namespace, method string) (outcome.Outcome, error) {
	// For "default", ceph-csi takes the passphrase from the class's own Secret.
	if method == "" || method == "default" {
		return outcome.Done(), nil
	}

	configured, err := observeKMS(ctx, view, namespace)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if _, known := configured[method]; !known {
		return outcome.Blocked("KMSUnknown",
			"spec.encryptionMethod: %s of ConfigMap %s/%s has no readable entry %q. Add one",
			kmsConfigKey, namespace, kmsConfigMap, method), nil
	}

	return outcome.Done(), nil
}

// readKMSSettings takes the data of the two ConfigMaps. It skips what is damaged, as the driver cannot use
// that either, and says so on each volume.
func readKMSSettings(config, details map[string]string) map[string]kmsSettings {
	entries := map[string]json.RawMessage{}
	if text, present := config[kmsConfigKey]; present {
		_ = json.Unmarshal([]byte(text), &entries)
	} else {
		for id, text := range details {
			entries[id] = json.RawMessage(text)
		}
	}

	all := map[string]kmsSettings{}
	for id, entry := range entries {
		var settings kmsSettings
		if json.Unmarshal(entry, &settings) == nil {
			all[id] = settings
		}
	}

	return all
}

// nodeSecrets are what the block driver reads on a node: a KMS's credentials to open an encrypted volume,
// and a claim's node key to reclaim space.
func (s State) nodeSecrets() []string {
	names := sets.New[string]()
	for _, settings := range s.kms {
		names.Insert(settings.secretIn(s.set.Namespace))
	}

	for _, claim := range s.claims {
		if claim.Spec.IsBlock() && claim.Status.Location != nil {
			names.Insert(claim.Status.Location.NodeSecretName)
		}
	}

	return sets.List(names.Delete(""))
}

// secretRules grant those Secrets by name, because their namespace also holds the consumer's ID.
func (s State) secretRules() []rbacv1.PolicyRule {
	names := s.nodeSecrets()

	// A rule without names would grant every Secret.
	if s.set.Spec.External || len(names) == 0 {
		return nil
	}

	return []rbacv1.PolicyRule{{
		APIGroups:     []string{""},
		Resources:     []string{"secrets"},
		Verbs:         []string{"get"},
		ResourceNames: names,
	}}
}

// grantSecrets is no component, so that the operator needs no right to create roles or to bind them.
func grantSecrets(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	rules := s.secretRules()
	role := &rbacv1.Role{}

	err := pass.Live.Get(ctx, client.ObjectKey{Namespace: s.set.Namespace, Name: secretsRole}, role)
	if client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, fmt.Errorf("reading Role %s: %w", secretsRole, err)
	}

	if equality.Semantic.DeepEqual(role.Rules, rules) {
		return outcome.Done(), nil
	}

	if apierrors.IsNotFound(err) {
		const remedy = "Role %s does not exist, so nodes cannot open encrypted volumes. Upgrade the chart, which ships it"
		return outcome.Blocked("RoleMissing", remedy, secretsRole), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	role.Rules = rules
	if err := pass.Client.Update(ctx, role); err != nil {
		return outcome.Outcome{}, fmt.Errorf("updating Role %s: %w", secretsRole, err)
	}

	return outcome.Done(), nil
}
