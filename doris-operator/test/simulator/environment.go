package simulator

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// environment returns the environment variables of the pod's main container.
func environment(ctx context.Context, pod *corev1.Pod, objects client.Reader) (map[string]string, error) {
	env := map[string]string{}

	for _, variable := range mainContainer(pod).Env {
		source := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})

		value := expandVariables(variable.Value, env)
		found := true

		switch {
		case source.FieldRef != nil:
			value = podField(pod, source.FieldRef.FieldPath)
		case source.SecretKeyRef != nil:
			data := secretData(ctx, pod, objects, source.SecretKeyRef.Name)
			value, found = data[source.SecretKeyRef.Key]
		case source.ConfigMapKeyRef != nil:
			data := configMapData(ctx, pod, objects, source.ConfigMapKeyRef.Name)
			value, found = data[source.ConfigMapKeyRef.Key]
		}

		if !found && !isOptional(source) {
			return nil, fmt.Errorf("the key that %s refers to does not exist", variable.Name)
		}

		if found {
			env[variable.Name] = value
		}
	}

	return env, nil
}

// isOptional reports whether a container may start although the key that a variable refers to does not exist.
func isOptional(source corev1.EnvVarSource) bool {
	switch {
	case source.SecretKeyRef != nil:
		return ptr.Deref(source.SecretKeyRef.Optional, false)
	case source.ConfigMapKeyRef != nil:
		return ptr.Deref(source.ConfigMapKeyRef.Optional, false)
	default:
		return false
	}
}

// referencePattern matches $$ and $(NAME).
var referencePattern = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expandVariables replaces each $(NAME) as Kubernetes does. An unknown name stays as it is, and $$ stands for $.
func expandVariables(text string, env map[string]string) string {
	return referencePattern.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}

		name := strings.TrimSuffix(strings.TrimPrefix(reference, "$("), ")")
		if value, found := env[name]; found {
			return value
		}

		return reference
	})
}

// podField returns the value of a field of the downward API, or "" if the model does not know the field.
func podField(pod *corev1.Pod, fieldPath string) string {
	switch fieldPath {
	case "metadata.name":
		return pod.Name
	case "metadata.namespace":
		return pod.Namespace
	case "status.podIP":
		return pod.Status.PodIP
	case "metadata.annotations":
		return formatMap(pod.Annotations)
	case "metadata.labels":
		return formatMap(pod.Labels)
	}

	// The remaining paths have the form metadata.annotations['KEY'].
	mapPath, key, _ := strings.Cut(strings.TrimSuffix(fieldPath, "']"), "['")

	switch mapPath {
	case "metadata.annotations":
		return pod.Annotations[key]
	case "metadata.labels":
		return pod.Labels[key]
	default:
		return ""
	}
}

// formatMap returns annotations or labels as the downward API writes them to a file.
func formatMap(values map[string]string) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&text, "%s=%q\n", key, values[key])
	}

	return text.String()
}
