package addons

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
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

// ReadManifests returns the manifests of all the named add-ons. If one of them does not exist, it returns none, and an
// outcome that says which.
func ReadManifests(
	ctx context.Context, view *component.View, namespace string, names []string,
) ([]Manifest, outcome.Outcome, error) {
	var manifests []Manifest

	for _, entry := range names {
		var source client.Object = &corev1.ConfigMap{}
		kind := "ConfigMap"

		name, isSecret := strings.CutPrefix(entry, config.SecretPrefix)
		if isSecret {
			source = &corev1.Secret{}
			kind = "Secret"
		}

		err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: name}, source)
		if apierrors.IsNotFound(err) {
			return nil, outcome.Blocked(ReasonMissing,
				"the add-on %s is no %s in namespace %s. An administrator has to create it",
				name, kind, namespace), nil
		}

		if err != nil {
			return nil, outcome.Outcome{}, fmt.Errorf("reading the add-on %s: %w", name, err)
		}

		manifests = append(manifests, ManifestsOf(source)...)
	}

	return manifests, outcome.Done(), nil
}

// ManifestsOf returns the manifests in a ConfigMap or a Secret, in the order of their keys.
func ManifestsOf(source client.Object) []Manifest {
	texts := map[string]string{}

	var files map[string][]byte
	var isSecret bool

	switch typed := source.(type) {
	case *corev1.Secret:
		isSecret = true
		files = typed.Data
	case *corev1.ConfigMap:
		maps.Copy(texts, typed.Data)

		// kubectl puts a file that is not UTF-8 here.
		files = typed.BinaryData
	}

	for key, content := range files {
		texts[key] = string(content)
	}

	var manifests []Manifest
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		manifests = append(manifests, Manifest{
			Source:   source.GetName(),
			IsSecret: isSecret,
			Key:      key,
			Text:     texts[key],
		})
	}

	return manifests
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

func (s Settings) variables() *variables {
	values := map[string]string{
		"POD_NETWORK":     s.Networks.Pods.String(),
		"SERVICE_NETWORK": s.Networks.Services.String(),
		"API_SERVER_HOST": s.Host,
		"API_SERVER_PORT": strconv.Itoa(int(s.APIPort)),
	}

	maps.Copy(values, s.Variables)

	return &variables{values: values}
}

// dropServerFields makes the output of `kubectl get -o yaml` fit to apply in another cluster.
func dropServerFields(object *unstructured.Unstructured) {
	delete(object.Object, "status")

	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
}
