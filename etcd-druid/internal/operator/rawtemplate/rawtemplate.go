// Package rawtemplate decodes the pod, claim and Job templates of an EtcdCluster or EtcdBackup.
//
// The CRDs store these without a schema, because the schemas would make up most of the chart and would fall behind
// Kubernetes. The package belongs to the etcd-druid program, and does no I/O.
package rawtemplate

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	strictjson "sigs.k8s.io/json"

	"github.com/quartet-operators/quartet/shared/convert"
)

// Decode reads a template as strictly as the API server would. Its errors start with path, which names the field.
// A missing template gives an empty T.
func Decode[T any](path string, raw *runtime.RawExtension) (*T, error) {
	template := new(T)
	if raw == nil || len(raw.Raw) == 0 {
		return template, nil
	}

	// This check must come first: decoding a quantity with a huge exponent would take hours.
	faults, err := convert.Faults[T](raw.Raw)
	if err != nil {
		return nil, fmt.Errorf("%s: must be a mapping: %w", path, err)
	}

	if len(faults) > 0 {
		return nil, fmt.Errorf("%s.%s", path, faults[0])
	}

	unknownFields, err := strictjson.UnmarshalStrict(raw.Raw, template)
	if err != nil {
		return nil, mistakes(path, err)
	}

	if len(unknownFields) > 0 {
		return nil, mistakes(path, unknownFields...)
	}

	return template, nil
}

// mistakes puts the errors on one line, which a condition's message needs.
func mistakes(path string, errs ...error) error {
	oneLine := strings.ReplaceAll(errors.Join(errs...).Error(), "\n", ", ")

	return fmt.Errorf("%s: %s; correct it", path, oneLine)
}
