package simulator

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// mainContainer is the one that runs an entry point of Doris's, whatever has been put in front of it.
func mainContainer(pod *corev1.Pod) corev1.Container {
	isEntryPoint := func(word string) bool {
		return strings.HasPrefix(word, engine.Root) && strings.HasSuffix(word, "_entrypoint.sh")
	}

	for _, container := range pod.Spec.Containers {
		if slices.ContainsFunc(container.Command, isEntryPoint) {
			return container
		}
	}

	return pod.Spec.Containers[0]
}

// describe is a pod's main container as a kubelet would start it, with the guard taken off its command.
func describe(
	ctx context.Context, pod *corev1.Pod, objects client.Reader, life int,
) (c engine.Container, guarded *guard.Command, err error) {
	spec := mainContainer(pod)
	c = engine.Container{
		ID:        fmt.Sprint(pod.UID, "#", life),
		Namespace: pod.Namespace,
		Pod:       pod.Name,
		IP:        pod.Status.PodIP,
		FQDN:      pod.Name,
		Image:     spec.Image,
		Files:     mountedFiles(ctx, pod, objects),
		Volumes:   map[string]string{},
	}

	if pod.Spec.Subdomain != "" {
		c.FQDN = fmt.Sprintf("%s.%s.%s.svc.cluster.local", pod.Spec.Hostname, pod.Spec.Subdomain, pod.Namespace)
	}

	c.Env, err = environment(ctx, pod, objects)
	if err != nil {
		return c, nil, err
	}

	for _, word := range slices.Concat(spec.Command, spec.Args) {
		c.Command = append(c.Command, expand(word, c.Env))
	}

	for _, mount := range spec.VolumeMounts {
		identity := ephemeralVolume(pod, mount.Name)
		if source := volumeNamed(pod, mount.Name).PersistentVolumeClaim; source != nil {
			var claim corev1.PersistentVolumeClaim
			if err := objects.Get(ctx, client.ObjectKey{
				Namespace: pod.Namespace,
				Name:      source.ClaimName,
			}, &claim); err != nil {
				return c, nil, err
			}

			identity = path.Join(claimPrefix+string(claim.UID), mount.SubPath)
		}

		c.Volumes[path.Clean(mount.MountPath)] = identity
	}

	guarded, err = guardOf(pod, c.Command)
	if guarded != nil {
		c.Command = guarded.EntryPoint
	}

	return c, guarded, err
}

const claimPrefix = "claim/"

func ephemeralVolume(pod *corev1.Pod, name string) string { return string(pod.UID) + "/" + name }

func volumeNamed(pod *corev1.Pod, name string) corev1.Volume {
	return pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })]
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

func expand(text string, env map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}

		if value, found := env[match[2:len(match)-1]]; found {
			return value
		}

		return match
	})
}

func environment(ctx context.Context, pod *corev1.Pod, objects client.Reader) (map[string]string, error) {
	env := map[string]string{}
	for _, variable := range mainContainer(pod).Env {
		value := expand(variable.Value, env)
		found := true
		optional := (*bool)(nil)
		from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		switch {
		case from.FieldRef != nil:
			value = field(pod, from.FieldRef.FieldPath)
		case from.SecretKeyRef != nil:
			value, found = secretData(ctx, pod, objects, from.SecretKeyRef.Name)[from.SecretKeyRef.Key]
			optional = from.SecretKeyRef.Optional
		case from.ConfigMapKeyRef != nil:
			value, found = configMapData(ctx, pod, objects, from.ConfigMapKeyRef.Name)[from.ConfigMapKeyRef.Key]
			optional = from.ConfigMapKeyRef.Optional
		}

		if found {
			env[variable.Name] = value
		} else if !ptr.Deref(optional, false) {
			return nil, fmt.Errorf("the key that %s refers to does not exist", variable.Name)
		}
	}

	return env, nil
}

func field(pod *corev1.Pod, fieldPath string) (text string) {
	name, key, subscripted := strings.Cut(strings.TrimSuffix(fieldPath, "']"), "['")
	values, isMap := map[string]map[string]string{
		"metadata.annotations": pod.Annotations,
		"metadata.labels":      pod.Labels,
	}[name]

	if subscripted {
		return values[key]
	}

	if isMap {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			text += fmt.Sprintf("%s=%q\n", key, values[key])
		}

		return text
	}

	return map[string]string{
		"metadata.name":      pod.Name,
		"metadata.namespace": pod.Namespace,
		"status.podIP":       pod.Status.PodIP,
	}[name]
}
