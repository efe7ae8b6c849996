package addons

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/loose"
)

// Manifest is one key of an administrator's ConfigMap.
type Manifest struct {
	ConfigMap string
	Key       string
	Text      string
}

// ManifestsOf returns a ConfigMap's manifests in the order of their keys. kubectl puts a file that is
// not UTF-8 in binaryData.
func ManifestsOf(configMap *corev1.ConfigMap) []Manifest {
	texts := map[string]string{}
	maps.Copy(texts, configMap.Data)
	for key, content := range configMap.BinaryData {
		texts[key] = string(content)
	}

	var manifests []Manifest
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		manifests = append(manifests, Manifest{ConfigMap: configMap.Name, Key: key, Text: texts[key]})
	}

	return manifests
}

// renderManifests returns nothing unless all can be read, since half of a CNI is worse than the old one.
func renderManifests(s Settings) ([]*unstructured.Unstructured, error) {
	variables := strings.NewReplacer(
		"${POD_NETWORK}", s.Networks.Pods.String(),
		"${SERVICE_NETWORK}", s.Networks.Services.String(),
		"${API_SERVER_HOST}", s.Host,
		"${API_SERVER_PORT}", strconv.Itoa(int(s.APIPort)),
	)

	var all []*unstructured.Unstructured
	for _, manifest := range s.Manifests {
		objects, err := loose.Read(strings.NewReader(manifest.Text))
		if err != nil {
			return nil, fmt.Errorf("key %s of ConfigMap %s: %w", manifest.Key, manifest.ConfigMap, err)
		}

		for _, object := range objects {
			if object.GetName() == "" {
				return nil, fmt.Errorf("key %s of ConfigMap %s: a %s has no metadata.name",
					manifest.Key, manifest.ConfigMap, object.GetKind())
			}

			substitute(object.Object, variables)
			dropServerFields(object)
			all = append(all, object)
		}
	}

	return all, nil
}

// substitute works on parsed values, so that a variable stays text and cannot change a manifest's structure.
func substitute(value any, variables *strings.Replacer) any {
	switch typed := value.(type) {
	case string:
		return variables.Replace(typed)
	case []any:
		for i, item := range typed {
			typed[i] = substitute(item, variables)
		}
	case map[string]any:
		for key, item := range typed {
			typed[key] = substitute(item, variables)
		}
	}

	return value
}

// dropServerFields makes the output of `kubectl get -o yaml` fit to apply in another cluster.
func dropServerFields(object *unstructured.Unstructured) {
	delete(object.Object, "status")

	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
}
