package etcdbackup

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// storeSpec returns the agent's store, whether spec.store or spec.cos describes it.
func storeSpec(backup *v1beta1.EtcdBackup) v1alpha1.StoreSpec {
	if backup.Spec.COS != nil {
		return cosStoreSpec(backup)
	}

	return *backup.Spec.Store
}

// storeSecretName names the user's own Secret for the store, or is "" if there is none.
func (s State) storeSecretName() string {
	spec := s.Backup.Spec

	hasStoreSecret := spec.Store != nil && spec.Store.SecretRef != nil
	if s.usesAgent() && hasStoreSecret {
		return spec.Store.SecretRef.Name
	}

	if hasInlineKeys(spec.COS) {
		return ""
	}

	return cosKeysSecretName(s.Backup)
}

func (s State) storeHostPath() string {
	return storeaccess.HostPath(s.Secrets[s.storeSecretName()])
}

// storeLocation returns the agent's store as seen from outside its pod.
func (s State) storeLocation() store.Location {
	location := storeaccess.Locate(storeSpec(s.Backup), s.storeHostPath())

	if cos := s.Backup.Spec.COS; cos != nil {
		location.Region = normalizeCOSName(cos.Region)
	}

	return location
}

// checkStore validates spec.store, and reports its first problem.
func checkStore(state State) outcome.Outcome {
	at := field.NewPath("spec", "store")
	spec := *state.Backup.Spec.Store
	secret := state.Secrets[state.storeSecretName()]

	problems := slices.Concat(
		storeaccess.Validate(at, spec, state.Backup.Namespace, secret),
		state.HostRoots.CheckStore(at, spec, secret),
	)
	if len(problems) > 0 {
		return outcomeOfStoreProblem(state, problems[0])
	}

	// The agent would find this out too, but only once the Etcd has written to the store.
	if isStoreOfEtcd(state) {
		return outcome.Blocked(source.ForeignStore,
			"spec.store.prefix: Etcd %s keeps its continuous backup there; choose another", state.Etcd.Name)
	}

	return outcome.Done()
}

func outcomeOfStoreProblem(state State, problem *field.Error) outcome.Outcome {
	switch {
	case problem.Type == field.ErrorTypeNotFound:
		return missingSecret(state, problem.Field, state.storeSecretName())
	case strings.Contains(problem.Detail, "is missing or empty"):
		// Package store words a missing key of a Secret that way.
		return outcome.Blocked(source.KeyMissing, "%s", invalid.Sentence(problem))
	default:
		return invalidSpec("%s", invalid.Sentence(problem))
	}
}

func isStoreOfEtcd(state State) bool {
	if state.Etcd == nil || state.Etcd.Spec.Backup.Store == nil {
		return false
	}

	return storeaccess.Locate(*state.Etcd.Spec.Backup.Store, state.storeHostPath()) == state.storeLocation()
}
