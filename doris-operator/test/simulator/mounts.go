package simulator

import (
	"context"
	"maps"
	"path"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// mountedFiles returns the files that the main container gets from ConfigMaps, Secrets and the downward API, by path.
func mountedFiles(ctx context.Context, pod *corev1.Pod, objects client.Reader) map[string]string {
	files := map[string]string{}

	for _, mount := range mainContainer(pod).VolumeMounts {
		inVolume := map[string]string{}
		for _, source := range asProjections(volumeNamed(pod, mount.Name)) {
			maps.Copy(inVolume, projectedFiles(ctx, pod, objects, source))
		}

		for name, content := range inVolume {
			// With a subPath, only that one file is mounted, and the mount path is the file's own.
			switch mount.SubPath {
			case "":
				files[path.Join(mount.MountPath, name)] = content
			case name:
				files[path.Clean(mount.MountPath)] = content
			}
		}
	}

	return files
}

// projectedFiles returns the files of one source of a volume, by their paths within the volume.
func projectedFiles(
	ctx context.Context, pod *corev1.Pod, objects client.Reader, source corev1.VolumeProjection,
) map[string]string {
	switch {
	case source.ConfigMap != nil:
		data := configMapData(ctx, pod, objects, source.ConfigMap.Name)
		return selectItems(data, source.ConfigMap.Items)
	case source.Secret != nil:
		data := secretData(ctx, pod, objects, source.Secret.Name)
		return selectItems(data, source.Secret.Items)
	case source.DownwardAPI != nil:
		return downwardAPIFiles(pod, source.DownwardAPI.Items)
	default:
		return nil
	}
}

// selectItems returns the keys that the items name, under the items' paths. Without items, every key is a file.
func selectItems(data map[string]string, items []corev1.KeyToPath) map[string]string {
	if len(items) == 0 {
		return data
	}

	files := map[string]string{}

	for _, item := range items {
		if content, found := data[item.Key]; found {
			files[item.Path] = content
		}
	}

	return files
}

func downwardAPIFiles(pod *corev1.Pod, items []corev1.DownwardAPIVolumeFile) map[string]string {
	files := map[string]string{}

	for _, item := range items {
		if item.FieldRef != nil {
			files[item.Path] = podField(pod, item.FieldRef.FieldPath)
		}
	}

	return files
}

// asProjections describes any type of volume that has files as the sources of a projected volume.
func asProjections(volume corev1.Volume) []corev1.VolumeProjection {
	switch {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case volume.ConfigMap != nil:
		configMap := &corev1.ConfigMapProjection{
			LocalObjectReference: volume.ConfigMap.LocalObjectReference,
			Items:                volume.ConfigMap.Items,
		}

		return []corev1.VolumeProjection{{ConfigMap: configMap}}
	case volume.Secret != nil:
		secret := &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: volume.Secret.SecretName},
			Items:                volume.Secret.Items,
		}

		return []corev1.VolumeProjection{{Secret: secret}}
	case volume.DownwardAPI != nil:
		downwardAPI := &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items}

		return []corev1.VolumeProjection{{DownwardAPI: downwardAPI}}
	default:
		return nil
	}
}

// configMapData returns the contents of a ConfigMap in the pod's namespace. They are empty if it does not exist.
func configMapData(ctx context.Context, pod *corev1.Pod, objects client.Reader, name string) map[string]string {
	configMap := &corev1.ConfigMap{}
	_ = objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name}, configMap)

	data := asText(configMap.BinaryData)
	maps.Copy(data, configMap.Data)

	return data
}

// secretData returns the contents of a Secret in the pod's namespace. They are empty if it does not exist.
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
