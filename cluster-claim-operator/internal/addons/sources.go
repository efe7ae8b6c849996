package addons

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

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
