package simulator

import (
	"context"
	"maps"
	"path"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// mountedFiles are what the main container finds of ConfigMaps, Secrets and the downward API, by path.
func mountedFiles(ctx context.Context, pod *corev1.Pod, objects client.Reader) map[string]string {
	files := map[string]string{}
	for _, mount := range mainContainer(pod).VolumeMounts {
		add := func(name, content string) {
			switch mount.SubPath {
			case "":
				files[path.Join(mount.MountPath, name)] = content
			case name:
				files[path.Clean(mount.MountPath)] = content
			}
		}

		addKeys := func(data map[string]string, items []corev1.KeyToPath) {
			for key, content := range data {
				if len(items) == 0 {
					add(key, content)
				}

				for _, item := range items {
					if item.Key == key {
						add(item.Path, content)
					}
				}
			}
		}

		for _, source := range projections(volumeNamed(pod, mount.Name)) {
			switch {
			case source.ConfigMap != nil:
				addKeys(configMapData(ctx, pod, objects, source.ConfigMap.Name), source.ConfigMap.Items)
			case source.Secret != nil:
				addKeys(secretData(ctx, pod, objects, source.Secret.Name), source.Secret.Items)
			case source.DownwardAPI != nil:
				for _, item := range source.DownwardAPI.Items {
					if item.FieldRef != nil {
						add(item.Path, field(pod, item.FieldRef.FieldPath))
					}
				}
			}
		}
	}

	return files
}

// projections put any kind of volume with files in the terms of a projected one.
func projections(volume corev1.Volume) []corev1.VolumeProjection {
	switch {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case volume.ConfigMap != nil:
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: volume.ConfigMap.LocalObjectReference,
			Items:                volume.ConfigMap.Items,
		}}}
	case volume.Secret != nil:
		return []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: volume.Secret.SecretName},
			Items:                volume.Secret.Items,
		}}}
	case volume.DownwardAPI != nil:
		return []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items}}}
	}

	return nil
}

// configMapData and secretData are empty for an object that does not exist.
func configMapData(ctx context.Context, pod *corev1.Pod, objects client.Reader, name string) map[string]string {
	configMap := &corev1.ConfigMap{}
	_ = objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name}, configMap)
	data := asText(configMap.BinaryData)
	maps.Copy(data, configMap.Data)

	return data
}

func secretData(ctx context.Context, pod *corev1.Pod, objects client.Reader, name string) map[string]string {
	secret := &corev1.Secret{}
	_ = objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name}, secret)

	return asText(secret.Data)
}

func asText(data map[string][]byte) map[string]string {
	text := map[string]string{}
	for key, value := range data {
		text[key] = string(value)
	}

	return text
}
