package etcd

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/shared/convert"
)

const (
	// minQuota is a little more than the largest request that etcd accepts.
	minQuota = 2 * mebibyte
	// minVolume is the volume whose default quota, a third of it, is minQuota.
	minVolume = 3 * minQuota

	// maxVariableSize is Linux's limit for NAME=value and its terminator. No program starts with a longer one.
	maxVariableSize = 128 * kibibyte
	// maxSpecSize lets the StatefulSet's copy of the spec fit into the 256 KiB that annotations may have.
	maxSpecSize = 250 * kibibyte
)

// checkQuota applies only if the edit changes the quota or shrinks the volume. A cluster that already runs with
// a bad quota can still be edited.
func checkQuota(state State, next desiredCluster) field.ErrorList {
	quota := next.Spec.Etcd.Quota
	volume := next.Spec.StorageCapacity

	if state.Accepted != nil {
		before := state.acceptedCluster().Spec
		if quota.Equal(*before.Etcd.Quota) && volume.Cmp(*before.StorageCapacity) >= 0 {
			return nil
		}
	}

	if volume.Value() < minVolume {
		return field.ErrorList{invalid.Field(specPath.Child("storageCapacity"),
			"%s is counted in bytes. Write a size such as 1Gi; m means a thousandth", volume)}
	}

	usesDefaultQuota := state.Etcd.Spec.Etcd.Quota == nil
	if usesDefaultQuota {
		return nil
	}

	at := etcdPath.Child("quota")

	if quota.CmpInt64(minQuota) < 0 {
		return field.ErrorList{invalid.Field(at,
			"%s is counted in bytes, so etcd would refuse every write. "+
				"Write a size such as 256Mi; m means a thousandth", quota)}
	}

	if quota.Cmp(*volume) >= 0 {
		return field.ErrorList{invalid.Field(at,
			"%s would let the database fill its volume of %s, which etcd does not survive. "+
				"Remove the field, or raise spec.storageCapacity to about three times the quota", quota, volume)}
	}

	return nil
}

func checkSpecSize(spec v1alpha1.EtcdSpec) field.ErrorList {
	problems := slices.Concat(
		checkVariableSizes(etcdPath, spec.Etcd.Env),
		checkVariableSizes(backupPath, spec.Backup.Env),
	)
	if len(problems) > 0 {
		return problems
	}

	size := sizeAsJSON(spec)
	if size <= maxSpecSize {
		return nil
	}

	at := innermostFieldLargerThan(size/2, specPath, convert.Must[any](spec))

	return field.ErrorList{invalid.Field(at,
		"brings the spec to %d KiB, and the limit is %d KiB. Move long text to a ConfigMap or Secret",
		size/kibibyte, maxSpecSize/kibibyte)}
}

func checkVariableSizes(container *field.Path, variables []corev1.EnvVar) field.ErrorList {
	var problems field.ErrorList

	for i, variable := range variables {
		size := len(variable.Name) + len("=") + len(variable.Value)
		if size >= maxVariableSize {
			problems = append(problems, invalid.Field(container.Child("env").Index(i).Child("value"),
				"has %d KiB, and Linux starts no program with a variable of %d KiB or more. Mount it as a file",
				len(variable.Value)/kibibyte, maxVariableSize/kibibyte))
		}
	}

	return problems
}

// innermostFieldLargerThan returns the path of the deepest field whose JSON has more bytes than the threshold.
// value is decoded JSON, and at is its own path.
func innermostFieldLargerThan(threshold int, at *field.Path, value any) *field.Path {
	fields, _ := value.(map[string]any)

	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if sizeAsJSON(fields[name]) > threshold {
			return innermostFieldLargerThan(threshold, at.Child(name), fields[name])
		}
	}

	return at
}

func sizeAsJSON(value any) int {
	return len(convert.Must[json.RawMessage](value))
}
