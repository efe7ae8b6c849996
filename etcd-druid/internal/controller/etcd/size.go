package etcd

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	// longestVariable is Linux's limit for NAME=value and its terminator. A program with a longer one cannot be started.
	longestVariable = 128 << 10
	// largestSpec lets the StatefulSet's copy of the spec fit into the 256 KiB that annotations may have.
	largestSpec = 250 << 10
)

func checkSpecSize(spec v1alpha1.EtcdSpec) field.ErrorList {
	problems := slices.Concat(checkVariables(etcdPath, spec.Etcd.Env), checkVariables(backupPath, spec.Backup.Env))

	size := sizeAsJSON(spec)
	if len(problems) > 0 || size <= largestSpec {
		return problems
	}

	at := heaviestField(specPath, *convert[any](spec), size/2)

	return field.ErrorList{problem(at,
		"brings the spec to %d KiB, and the limit is %d KiB. Move long text to a ConfigMap or Secret",
		size>>10, largestSpec>>10)}
}

func checkVariables(container *field.Path, variables []corev1.EnvVar) (problems field.ErrorList) {
	for i, variable := range variables {
		if len(variable.Name)+len("=")+len(variable.Value) >= longestVariable {
			problems = append(problems, problem(container.Child("env").Index(i).Child("value"),
				"has %d KiB, and Linux starts no program with a variable of %d KiB or more. Mount it as a file",
				len(variable.Value)>>10, longestVariable>>10))
		}
	}

	return problems
}

// heaviestField is the innermost field that is larger than the threshold by itself.
func heaviestField(at *field.Path, value any, threshold int) *field.Path {
	fields, _ := value.(map[string]any)

	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if sizeAsJSON(fields[name]) > threshold {
			return heaviestField(at.Child(name), fields[name], threshold)
		}
	}

	return at
}

func sizeAsJSON(value any) int { return len(*convert[json.RawMessage](value)) }
