package etcdbackup

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// This file is about spec.cos, a bucket of Tencent's Cloud Object Storage.

// The keys of a Secret for spec.cos.
const (
	cosIDKey     = "secretId"
	cosSecretKey = "secretKey"
)

// cosNamePattern matches a bucket or a region. Both become part of a host name.
var cosNamePattern = regexp.MustCompile(`^[a-z0-9][-a-z0-9]{0,62}$`)

func normalizeCOSName(name string) string {
	return strings.ToLower(strings.TrimSpace(name))
}

// hasInlineKeys reports whether the spec holds keys in plain text. cos may be nil.
func hasInlineKeys(cos *v1beta1.COS) bool {
	if cos == nil {
		return false
	}

	return cos.SecretID != "" || cos.SecretKey != ""
}

// cosKeysSecretName names the Secret with the keys: the operator's for inline keys, or else the user's. It is "" if
// there is neither.
func cosKeysSecretName(backup *v1beta1.EtcdBackup) string {
	cos := backup.Spec.COS

	switch {
	case hasInlineKeys(cos):
		return backup.Name + "-cos-keys"
	case cos != nil && cos.SecretRef != nil:
		return cos.SecretRef.Name
	default:
		return ""
	}
}

func renderCOSKeys(state State) ([]runtime.ApplyConfiguration, error) {
	cos := state.Backup.Spec.COS
	if !hasInlineKeys(cos) {
		return nil, nil
	}

	secret := corev1ac.Secret(cosKeysSecretName(state.Backup), state.Backup.Namespace).
		WithData(map[string][]byte{
			cosIDKey:     []byte(strings.TrimSpace(cos.SecretID)),
			cosSecretKey: []byte(strings.TrimSpace(cos.SecretKey)),
		})

	return []runtime.ApplyConfiguration{secret}, nil
}

func cosStoreSpec(backup *v1beta1.EtcdBackup) v1alpha1.StoreSpec {
	cos := backup.Spec.COS

	prefix := store.CleanPrefix(cos.Path)
	if prefix == "" {
		prefix = backup.Namespace + "/" + backup.Name
	}

	return v1alpha1.StoreSpec{
		Provider:  new(v1alpha1.StorageProvider(store.COS)),
		Container: new(normalizeCOSName(cos.Bucket)),
		SecretRef: &corev1.SecretReference{Name: cosKeysSecretName(backup)},
		Prefix:    prefix,
	}
}

// checkCOS validates spec.cos, and reports its first problem.
func checkCOS(state State) outcome.Outcome {
	cos := state.Backup.Spec.COS
	if cos == nil {
		return outcome.Done()
	}

	secretName := state.storeSecretName()
	if cos.SecretRef != nil && secretName == "" {
		return invalidSpec(
			"spec.cos.secretRef.name: is missing; name a Secret with the keys %s and %s", cosIDKey, cosSecretKey)
	}

	// The user's own Job gets the settings as they are, and may need only some of them.
	if state.usesAgent() {
		if problem := checkCOSForAgent(cos, secretName); !problem.Done() {
			return problem
		}
	}

	if secretName == "" {
		return outcome.Done()
	}

	return checkCOSSecret(state, secretName)
}

func checkCOSForAgent(cos *v1beta1.COS, secretName string) outcome.Outcome {
	if !cosNamePattern.MatchString(normalizeCOSName(cos.Bucket)) {
		return invalidSpec("spec.cos.bucket: must be a bucket's name alone, such as backups-1250000000")
	}

	if !cosNamePattern.MatchString(normalizeCOSName(cos.Region)) {
		return invalidSpec("spec.cos.region: must be a region such as ap-beijing")
	}

	if err := store.CheckPrefix(cos.Path); err != nil {
		return invalidSpec("spec.cos.path: %v", err)
	}

	hasBothInlineKeys := strings.TrimSpace(cos.SecretID) != "" && strings.TrimSpace(cos.SecretKey) != ""
	if secretName == "" && !hasBothInlineKeys {
		return invalidSpec(
			"spec.cos.secretRef: is missing; name a Secret with the keys %s and %s, or give both in spec.cos",
			cosIDKey, cosSecretKey)
	}

	return outcome.Done()
}

func checkCOSSecret(state State, name string) outcome.Outcome {
	secret := state.Secrets[name]
	if secret == nil {
		return missingSecret(state, "spec.cos.secretRef", name)
	}

	for _, key := range []string{cosIDKey, cosSecretKey} {
		if len(secret.Data[key]) == 0 {
			return outcome.Blocked(source.KeyMissing,
				"spec.cos.secretRef: in Secret %s, the key %s is missing or empty; add it", name, key)
		}
	}

	return outcome.Done()
}
