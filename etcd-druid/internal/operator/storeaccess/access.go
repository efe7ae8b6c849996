// Package storeaccess says how a pod reaches a backup store. Members' pods and the copy Job both use it.
package storeaccess

import (
	"cmp"
	"maps"
	"path"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	// MountRoot holds every mount of every store.
	MountRoot = "/var/etcd-store"
	// defaultContainer is that of a Local store which names none.
	defaultContainer = "default.bkp"
)

// Access is what a pod needs to use one store.
type Access struct {
	// Location is the store as the pod sees it.
	Location store.Location
	// CredentialsDir is empty if the pod's own identity is to be used.
	CredentialsDir string
	Volumes        []*corev1ac.VolumeApplyConfiguration
	Mounts         []*corev1ac.VolumeMountApplyConfiguration
	// Prepare is the command of an init container that must run first, as root, with these Mounts. It is
	// nil unless the store is Local.
	Prepare []string
}

// For expects a spec that Validate accepts. The name tells a pod's stores apart, and is that of the
// store's one volume. The uid is the user who will write.
func For(name string, spec v1alpha1.StoreSpec, hostPath string, uid int64) Access {
	access := Access{Location: Locate(spec, hostPath)}
	dir := path.Join(MountRoot, name)
	volume := corev1ac.Volume().WithName(name)
	mount := corev1ac.VolumeMount().WithName(name).WithMountPath(dir)
	switch {
	case access.Location.Provider == store.Local:
		volume.WithHostPath(corev1ac.HostPathVolumeSource().WithPath(access.Location.Container).WithType(corev1.HostPathDirectoryOrCreate))
		access.Location.Container = dir
		access.Prepare = []string{"/etcd-agent", "prepare-local", Literal(path.Join(dir, access.Location.Prefix)), "--owner", strconv.FormatInt(uid, 10)}
	case spec.SecretRef != nil:
		// Optional, so that a deleted Secret fails the backups and never keeps etcd from starting.
		volume.WithSecret(corev1ac.SecretVolumeSource().WithSecretName(spec.SecretRef.Name).WithOptional(true).WithDefaultMode(0o440))
		mount.WithReadOnly(true)
		access.CredentialsDir = dir
	default:
		return access
	}

	access.Volumes = append(access.Volumes, volume)
	access.Mounts = append(access.Mounts, mount)

	return access
}

// Locate is the store as seen from outside a pod: a Local one has its path on the node.
func Locate(spec v1alpha1.StoreSpec, hostPath string) store.Location {
	provider, _ := store.ParseProvider(string(ptr.Deref(spec.Provider, ""))) // Validate reports it.
	location := store.Location{
		Provider:  provider,
		Container: ptr.Deref(spec.Container, ""),
		Prefix:    store.CleanPrefix(spec.Prefix),
	}

	if provider == store.Local {
		location.Container = path.Join(cmp.Or(hostPath, store.DefaultHostPath), cmp.Or(location.Container, defaultContainer))
	} else if spec.EndpointOverride != nil {
		location.Endpoint, _ = store.CleanEndpoint(*spec.EndpointOverride) // Likewise.
	}

	return location
}

// HostPath is where a Local store's containers are on the node. The Secret may be nil.
func HostPath(secret *corev1.Secret) string {
	if secret != nil {
		if settings, err := store.ParseSecret(store.Location{Provider: store.Local}, content(secret)); err == nil {
			return settings.HostPath
		}
	}

	return store.DefaultHostPath
}

// PrepareContainer is nil if the store needs none. The kubelet makes a host directory for root alone,
// and fsGroup does not apply to it.
func PrepareContainer(name, image string, access Access) *corev1ac.ContainerApplyConfiguration {
	if access.Prepare == nil {
		return nil
	}

	return corev1ac.Container().WithName(name).WithImage(image).WithImagePullPolicy(corev1.PullIfNotPresent).
		WithCommand(access.Prepare...).
		WithVolumeMounts(access.Mounts...).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError).
		WithSecurityContext(corev1ac.SecurityContext().
			WithRunAsNonRoot(false).WithRunAsUser(0).WithRunAsGroup(0).
			WithAllowPrivilegeEscalation(false).
			WithReadOnlyRootFilesystem(true).
			// The folders on the way may already be another user's.
			WithCapabilities(corev1ac.Capabilities().WithDrop("ALL").WithAdd("CHOWN", "DAC_OVERRIDE")))
}

// Literal keeps the kubelet from expanding a word of a container's command.
func Literal(word string) string { return strings.ReplaceAll(word, "$", "$$") }

// content includes stringData, which a Secret still has when it comes from a file.
func content(secret *corev1.Secret) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)

	for key, value := range secret.StringData {
		data[key] = []byte(value)
	}

	return data
}
