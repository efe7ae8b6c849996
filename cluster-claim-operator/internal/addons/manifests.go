package addons

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// Manifest is one key of an administrator's ConfigMap or Secret.
type Manifest struct {
	// Source is the name of the ConfigMap or the Secret.
	Source   string
	IsSecret bool
	Key      string
	Text     string
}

func (m Manifest) origin() string {
	if m.IsSecret {
		return fmt.Sprintf("key %s of Secret %s", m.Key, m.Source)
	}

	return fmt.Sprintf("key %s of ConfigMap %s", m.Key, m.Source)
}

// renderManifests returns nothing unless every manifest can be read, since half of a new CNI is worse than the old one.
func renderManifests(settings Settings) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, manifest := range settings.Manifests {
		objects, err := manifest.objects(settings)
		if err != nil {
			return nil, err
		}

		all = append(all, objects...)
	}

	return all, nil
}

func (m Manifest) objects(settings Settings) ([]*unstructured.Unstructured, error) {
	objects, err := foreignkind.Read(strings.NewReader(m.Text))
	if err != nil && m.IsSecret {
		// The parser's message may quote the text.
		return nil, fmt.Errorf(
			"%s: it is no valid manifest. `kubectl create --dry-run=client -f FILE` says why", m.origin())
	}

	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.origin(), err)
	}

	variables := settings.variables()
	for _, object := range objects {
		if object.GetName() == "" {
			return nil, fmt.Errorf("%s: a %s has no metadata.name", m.origin(), object.GetKind())
		}

		object.Object = variables.substitute(object.Object).(map[string]any)
		dropServerFields(object)
	}

	if variables.unsafeVariable != "" {
		return nil, fmt.Errorf(
			"%s: this cluster's value for %s has a quote, a backslash or a line break, "+
				"which could change the meaning of a file",
			m.origin(), variables.unsafeVariable)
	}

	return objects, nil
}

// Filled returns the manifest as UTF-8, with a cluster's values in place of its variables.
func (m Manifest) Filled(settings Settings) (string, error) {
	hasVariables := settings.variables().replace(m.Text) != m.Text
	if utf8.ValidString(m.Text) && !hasVariables {
		return m.Text, nil
	}

	objects, err := m.objects(settings)
	if err != nil {
		return "", err
	}

	documents := make([][]byte, len(objects))
	for i, object := range objects {
		documents[i], err = yaml.Marshal(object.Object)
		if err != nil {
			return "", fmt.Errorf("%s: %w", m.origin(), err)
		}
	}

	return string(bytes.Join(documents, []byte("---\n"))), nil
}

// comesFromSecret reports whether an object is defined in one of the administrator's Secrets.
func (s Settings) comesFromSecret(id ID) bool {
	onlySecrets := s
	onlySecrets.Manifests = nil

	for _, manifest := range s.Manifests {
		if manifest.IsSecret {
			onlySecrets.Manifests = append(onlySecrets.Manifests, manifest)
		}
	}

	// If a manifest cannot be read, none of the administrator's objects is applied, so none can fail.
	objects, _ := renderManifests(onlySecrets)

	return slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool { return IDOf(object) == id })
}

// dropServerFields makes the output of `kubectl get -o yaml` fit to apply in another cluster.
func dropServerFields(object *unstructured.Unstructured) {
	delete(object.Object, "status")

	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
}
