package etcdbackup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The keys of a Secret for spec.cos.
const (
	idKey     = "secretId"
	secretKey = "secretKey"
)

// cosName fits a bucket and a region, which both become part of a host's name.
var cosName = regexp.MustCompile(`^[a-z0-9][-a-z0-9]{0,62}$`)

func hasInlineKeys(cos *v1beta1.COS) bool { return cos != nil && cos.SecretID+cos.SecretKey != "" }

// keysName is that of the Secret with the keys for spec.cos, if there are any.
func keysName(backup *v1beta1.EtcdBackup) string {
	cos := backup.Spec.COS
	switch {
	case hasInlineKeys(cos):
		return backup.Name + "-cos-keys"
	case cos != nil && cos.SecretRef != nil:
		return cos.SecretRef.Name
	}

	return ""
}

// storeSecretName is that of the user's own Secret for the store, if there is one.
func storeSecretName(s State) string {
	spec := s.Backup.Spec
	switch {
	case s.byAgent() && spec.Store != nil && spec.Store.SecretRef != nil:
		return spec.Store.SecretRef.Name
	case hasInlineKeys(spec.COS):
		return ""
	}

	return keysName(s.Backup)
}

func renderKeys(s State) ([]runtime.ApplyConfiguration, error) {
	if !hasInlineKeys(s.Backup.Spec.COS) {
		return nil, nil
	}

	return []runtime.ApplyConfiguration{corev1ac.Secret(keysName(s.Backup), s.Backup.Namespace).WithData(inlineKeys(s.Backup.Spec.COS))}, nil
}

func inlineKeys(cos *v1beta1.COS) map[string][]byte {
	return map[string][]byte{
		idKey:     []byte(strings.TrimSpace(cos.SecretID)),
		secretKey: []byte(strings.TrimSpace(cos.SecretKey)),
	}
}

// storeSpec is the agent's store, whichever field gives it.
func storeSpec(backup *v1beta1.EtcdBackup) v1alpha1.StoreSpec {
	cos := backup.Spec.COS
	if cos == nil {
		return *backup.Spec.Store
	}

	return v1alpha1.StoreSpec{
		Provider:  new(v1alpha1.StorageProvider(store.COS)),
		Container: new(tidy(cos.Bucket)),
		SecretRef: &corev1.SecretReference{Name: keysName(backup)},
		Prefix:    cmp.Or(store.CleanPrefix(cos.Path), backup.Namespace+"/"+backup.Name),
	}
}

func tidy(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (s State) hostPath() string { return storeaccess.HostPath(s.Secrets[storeSecretName(s)]) }

// location is the agent's store as seen from outside its pod.
func location(s State) store.Location {
	result := storeaccess.Locate(storeSpec(s.Backup), s.hostPath())
	if cos := s.Backup.Spec.COS; cos != nil {
		result.Region = tidy(cos.Region)
	}

	return result
}

func checkStore(s State) outcome.Outcome {
	spec := *s.Backup.Spec.Store
	name := storeSecretName(s)
	at := field.NewPath("spec", "store")

	problems := slices.Concat(storeaccess.Validate(at, spec, s.Backup.Namespace, s.Secrets[name]), s.HostRoots.CheckStore(at, spec, s.Secrets[name]))
	if len(problems) > 0 {
		problem := problems[0]
		if problem.Type == field.ErrorTypeNotFound {
			return missingSecret(s, problem.Field, name)
		}
		if strings.Contains(problem.Detail, "is missing or empty") {
			return outcome.Blocked(source.KeyMissing, "%s: %s", problem.Field, problem.Detail)
		}

		return invalid("%s: %s", problem.Field, problem.Detail)
	}

	// The store itself says so too, but only once the Etcd has written to it.
	if s.Etcd != nil && s.Etcd.Spec.Backup.Store != nil && storeaccess.Locate(*s.Etcd.Spec.Backup.Store, s.hostPath()) == location(s) {
		return outcome.Blocked(source.ForeignStore,
			"spec.store.prefix: Etcd %s keeps its continuous backup there; choose another", s.Etcd.Name)
	}

	return outcome.Done()
}

func checkCOS(s State) outcome.Outcome {
	cos := s.Backup.Spec.COS
	name := storeSecretName(s)
	switch {
	case cos == nil:
		return outcome.Done()
	case cos.SecretRef != nil && name == "":
		return invalid("spec.cos.secretRef.name: is missing; name a Secret with the keys %s and %s", idKey, secretKey)
	case !s.byAgent():
	case !cosName.MatchString(tidy(cos.Bucket)):
		return invalid("spec.cos.bucket: must be a bucket's name alone, such as backups-1250000000")
	case !cosName.MatchString(tidy(cos.Region)):
		return invalid("spec.cos.region: must be a region such as ap-beijing")
	case store.CheckPrefix(cos.Path) != nil:
		return invalid("spec.cos.path: %v", store.CheckPrefix(cos.Path))
	case name == "" && (strings.TrimSpace(cos.SecretID) == "" || strings.TrimSpace(cos.SecretKey) == ""):
		return invalid(
			"spec.cos.secretRef: is missing; name a Secret with the keys %s and %s, or give both in spec.cos",
			idKey, secretKey)
	}

	if name == "" {
		return outcome.Done()
	}

	if s.Secrets[name] == nil {
		return missingSecret(s, "spec.cos.secretRef", name)
	}

	for _, key := range []string{idKey, secretKey} {
		if len(s.Secrets[name].Data[key]) == 0 {
			return outcome.Blocked(source.KeyMissing,
				"spec.cos.secretRef: in Secret %s, the key %s is missing or empty; add it", name, key)
		}
	}

	return outcome.Done()
}
