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
	// Source is the name of that.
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

// ReadManifests returns those of all the named add-ons, or else says which one is missing.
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
			return nil, outcome.Blocked("AddOnMissing",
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

// ManifestsOf returns those of a ConfigMap or a Secret, in the order of their keys.
func ManifestsOf(source client.Object) []Manifest {
	texts := map[string]string{}
	var files map[string][]byte

	secret, isSecret := source.(*corev1.Secret)
	if isSecret {
		files = secret.Data
	} else if configMap, is := source.(*corev1.ConfigMap); is {
		maps.Copy(texts, configMap.Data)

		// kubectl puts a file that is not UTF-8 here.
		files = configMap.BinaryData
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

// renderManifests returns nothing unless all can be read, since half of a CNI is worse than the old one.
func renderManifests(s Settings) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, manifest := range s.Manifests {
		objects, err := manifest.objects(s)
		if err != nil {
			return nil, err
		}

		all = append(all, objects...)
	}

	return all, nil
}

func (m Manifest) objects(s Settings) ([]*unstructured.Unstructured, error) {
	objects, err := foreignkind.Read(strings.NewReader(m.Text))
	if err != nil && m.IsSecret {
		// The parser's message may quote the text.
		return nil, fmt.Errorf(
			"%s: it is no valid manifest. `kubectl create --dry-run=client -f FILE` says why", m.origin())
	}

	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.origin(), err)
	}

	variables := s.variables()
	for _, object := range objects {
		if object.GetName() == "" {
			return nil, fmt.Errorf("%s: a %s has no metadata.name", m.origin(), object.GetKind())
		}

		object.Object = variables.substitute(object.Object).(map[string]any)
		dropServerFields(object)
	}

	if variables.unfit != "" {
		return nil, fmt.Errorf(
			"%s: this cluster's value for %s has a quote, a backslash or a line break, "+
				"which could change the meaning of a file",
			m.origin(), variables.unfit)
	}

	return objects, nil
}

// Filled returns the manifest as UTF-8, with a cluster's values in place of its variables.
func (m Manifest) Filled(s Settings) (string, error) {
	if utf8.ValidString(m.Text) && s.variables().replace(m.Text) == m.Text {
		return m.Text, nil
	}

	objects, err := m.objects(s)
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

// isSecret reports whether an object comes from a Secret.
func (s Settings) isSecret(id ID) bool {
	s.Manifests = slices.DeleteFunc(slices.Clone(s.Manifests), func(manifest Manifest) bool { return !manifest.IsSecret })
	objects, _ := renderManifests(s)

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
