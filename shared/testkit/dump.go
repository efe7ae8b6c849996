package testkit

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// incidental are the keys, at any depth, whose values depend on when and how often something was written.
var incidental = []string{
	"uid", "resourceVersion", "generation", "observedGeneration", "managedFields",
	"creationTimestamp", "lastTransitionTime", "lastUpdateTime", "startedAt",
	"clusterIP", "clusterIPs", "podIP", "podIPs", "deprecated.daemonset.template.generation",
}

// stateDump is a world in comparable form: each object's YAML by its name, and the outside system.
type stateDump map[string]string

func (w *World[R, S, M]) dumpState() (stateDump, error) {
	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return nil, err
	}

	result := stateDump{outsideSystem: w.Model.State() + "\n", "the polling period": w.process.pollPeriod.String() + "\n"}
	for _, object := range now.All() {
		result[kubesim.Name(object)], err = w.comparableYAML(object)
		if err != nil {
			return nil, err
		}
	}

	return result, nil
}

// comparableYAML returns an object's YAML, without what may differ between two correct runs.
func (w *World[R, S, M]) comparableYAML(object client.Object) (string, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
	if err != nil {
		return "", err
	}

	if w.suite.Normalize != nil {
		w.suite.Normalize(&unstructured.Unstructured{Object: content})
	}

	dropIncidental(content)
	text, err := yaml.Marshal(content)

	return string(text), err
}

func dropIncidental(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			dropIncidental(child)

			entries, isMap := child.(map[string]any)
			hasNoAnnotationsLeft := key == "annotations" && isMap && len(entries) == 0

			if hasNoAnnotationsLeft || slices.Contains(incidental, key) {
				delete(value, key)
			}
		}
	case []any:
		for _, child := range value {
			dropIncidental(child)
		}
	}
}

// without returns the dump less the entries whose names start with any of the prefixes.
func (p stateDump) without(prefixes ...string) stateDump {
	result := maps.Clone(p)
	maps.DeleteFunc(result, func(name, _ string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})

	return result
}

// differenceFrom is nil if the dumps are equal, and otherwise a diff.
func (p stateDump) differenceFrom(expected stateDump) error {
	names := maps.Clone(expected)
	maps.Copy(names, p)

	var diffs []error
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if p[name] == expected[name] {
			continue
		}

		diff, err := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{
			A:        difflib.SplitLines(expected[name]),
			FromFile: name + ", expected",
			B:        difflib.SplitLines(p[name]),
			ToFile:   name + ", found",
			Context:  2,
		})

		diffs = append(diffs, errors.New(diff), err)
	}

	return errors.Join(diffs...)
}
