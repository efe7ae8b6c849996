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

// picture is a world in comparable form: each object's YAML by its name, and the outside system.
type picture map[string]string

func (w *World[R, S, M]) picture() (picture, error) {
	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return nil, err
	}

	result := picture{outsideSystem: w.Model.State() + "\n", "the polling period": w.process.pollPeriod.String() + "\n"}
	for _, object := range now.All() {
		result[kubesim.Name(object)], err = w.draw(object)
		if err != nil {
			return nil, err
		}
	}

	return result, nil
}

func (w *World[R, S, M]) draw(object client.Object) (string, error) {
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

			emptied, isMap := child.(map[string]any)
			if slices.Contains(incidental, key) || key == "annotations" && isMap && len(emptied) == 0 {
				delete(value, key)
			}
		}
	case []any:
		for _, child := range value {
			dropIncidental(child)
		}
	}
}

// without returns the picture less the entries whose names start with any of the prefixes.
func (p picture) without(prefixes ...string) picture {
	result := maps.Clone(p)
	maps.DeleteFunc(result, func(name, _ string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})

	return result
}

// differenceFrom is nil if the pictures are equal, and otherwise a diff.
func (p picture) differenceFrom(expected picture) error {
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
