package simulator

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// claimVolumePrefix begins the ID of each volume that is a PersistentVolumeClaim.
const claimVolumePrefix = "claim/"

// mainContainer returns the container that runs one of Doris's entry points, or else the first container. A webhook
// may have put other containers in front of it.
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

// describeContainer returns a pod's main container as a kubelet would start it after that many restarts.
//
// If the command begins with the guard, the guard is removed from it, and its arguments are the second result. With
// an error, the container is described only in part.
func describeContainer(
	ctx context.Context, pod *corev1.Pod, objects client.Reader, restarts int,
) (engine.Container, *guard.Command, error) {
	spec := mainContainer(pod)

	container := engine.Container{
		ID:        fmt.Sprintf("%s#%d", pod.UID, restarts),
		Namespace: pod.Namespace,
		Pod:       pod.Name,
		IP:        pod.Status.PodIP,
		FQDN:      dnsName(pod),
		Image:     spec.Image,
		Files:     mountedFiles(ctx, pod, objects),
	}

	var err error

	container.Env, err = environment(ctx, pod, objects)
	if err != nil {
		return container, nil, err
	}

	container.Command = commandLine(spec, container.Env)

	container.Volumes, err = mountedVolumes(ctx, pod, objects)
	if err != nil {
		return container, nil, err
	}

	guardCommand, err := parseGuardCommand(pod, container.Command)
	if err != nil {
		return container, nil, err
	}

	if guardCommand != nil {
		container.Command = guardCommand.EntryPoint
	}

	return container, guardCommand, nil
}

// dnsName returns what `hostname -f` prints in the pod.
func dnsName(pod *corev1.Pod) string {
	if pod.Spec.Subdomain == "" {
		return pod.Name
	}

	return fmt.Sprintf("%s.%s.%s.svc.cluster.local", pod.Spec.Hostname, pod.Spec.Subdomain, pod.Namespace)
}

// commandLine returns a container's command and arguments, with their variables expanded.
func commandLine(spec corev1.Container, env map[string]string) []string {
	var words []string
	for _, word := range slices.Concat(spec.Command, spec.Args) {
		words = append(words, expandVariables(word, env))
	}

	return words
}

// mountedVolumes returns the value of engine.Container.Volumes. The ID of a claim stays the same for the next pod,
// and the ID of any other volume does not.
func mountedVolumes(ctx context.Context, pod *corev1.Pod, objects client.Reader) (map[string]string, error) {
	volumes := map[string]string{}

	for _, mount := range mainContainer(pod).VolumeMounts {
		mountPath := path.Clean(mount.MountPath)

		source := volumeNamed(pod, mount.Name).PersistentVolumeClaim
		if source == nil {
			volumes[mountPath] = ephemeralVolumeID(pod, mount.Name)
			continue
		}

		var claim corev1.PersistentVolumeClaim

		key := client.ObjectKey{Namespace: pod.Namespace, Name: source.ClaimName}
		if err := objects.Get(ctx, key, &claim); err != nil {
			return nil, err
		}

		volumes[mountPath] = path.Join(claimVolumePrefix+string(claim.UID), mount.SubPath)
	}

	return volumes, nil
}

func ephemeralVolumeID(pod *corev1.Pod, volumeName string) string {
	return string(pod.UID) + "/" + volumeName
}

// volumeNamed returns one of the pod's volumes, which must exist.
func volumeNamed(pod *corev1.Pod, name string) corev1.Volume {
	i := slices.IndexFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name })

	return pod.Spec.Volumes[i]
}
