package storeaccess

import (
	"cmp"
	"maps"
	"path"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
)

const (
	// mountRoot is the directory in a pod under which every store is mounted.
	mountRoot = "/var/etcd-store"
	// defaultLocalContainer is the directory of a Local store that names no container.
	defaultLocalContainer = "default.bkp"

	credentialsFileMode = 0o440
)

// Access is what a pod needs to use one store.
type Access struct {
	// Location is the store as the pod sees it.
	Location store.Location
	// CredentialsDir is empty if the pod uses its own cloud identity.
	CredentialsDir string
	Volumes        []*corev1ac.VolumeApplyConfiguration
	Mounts         []*corev1ac.VolumeMountApplyConfiguration

	// prepareCommand creates the store's directory. It is nil unless the store is Local.
	prepareCommand []string
}

// For returns the access to a store whose spec has passed Validate. The name becomes the name of the store's
// volume, and must differ between the stores of one pod. uid is the user who will write to the store.
func For(name string, spec v1alpha1.StoreSpec, hostPath string, uid int64) Access {
	location := Locate(spec, hostPath)

	switch {
	case location.Provider == store.Local:
		return localAccess(name, location, uid)
	case spec.SecretRef != nil:
		return accessWithSecret(name, location, spec.SecretRef.Name)
	default:
		return Access{Location: location}
	}
}

func localAccess(name string, onNode store.Location, uid int64) Access {
	dir := path.Join(mountRoot, name)
	hostDir := corev1ac.HostPathVolumeSource().WithPath(onNode.Container).WithType(corev1.HostPathDirectoryOrCreate)

	inPod := onNode
	inPod.Container = dir

	storeDir := podspec.EscapeVariables(path.Join(dir, inPod.Prefix))

	return Access{
		Location:       inPod,
		Volumes:        []*corev1ac.VolumeApplyConfiguration{corev1ac.Volume().WithName(name).WithHostPath(hostDir)},
		Mounts:         []*corev1ac.VolumeMountApplyConfiguration{mount(name, dir)},
		prepareCommand: []string{"/etcd-agent", "prepare-local", storeDir, "--owner", strconv.FormatInt(uid, 10)},
	}
}

func accessWithSecret(name string, location store.Location, secretName string) Access {
	dir := path.Join(mountRoot, name)

	// The Secret is optional, so that deleting it fails the backups but never keeps etcd from starting.
	secret := corev1ac.SecretVolumeSource().
		WithSecretName(secretName).
		WithOptional(true).
		WithDefaultMode(credentialsFileMode)

	return Access{
		Location:       location,
		CredentialsDir: dir,
		Volumes:        []*corev1ac.VolumeApplyConfiguration{corev1ac.Volume().WithName(name).WithSecret(secret)},
		Mounts:         []*corev1ac.VolumeMountApplyConfiguration{mount(name, dir).WithReadOnly(true)},
	}
}

func mount(volume, dir string) *corev1ac.VolumeMountApplyConfiguration {
	return corev1ac.VolumeMount().WithName(volume).WithMountPath(dir)
}

// PrepareContainer returns the init container that a Local store needs, and nil for any other store.
//
// It runs as root and gives the store's directory to the pod's user. The kubelet creates a hostPath directory for
// root alone, and fsGroup does not apply to it.
func PrepareContainer(name, image string, access Access) *corev1ac.ContainerApplyConfiguration {
	if access.prepareCommand == nil {
		return nil
	}

	container := podspec.RestrictedContainer(name, image).
		WithCommand(access.prepareCommand...).
		WithVolumeMounts(access.Mounts...).
		WithTerminationMessagePolicy(corev1.TerminationMessageFallbackToLogsOnError)

	container.SecurityContext.WithRunAsNonRoot(false).WithRunAsUser(0).WithRunAsGroup(0)

	// DAC_OVERRIDE is needed because the parent directories may already belong to another user.
	container.SecurityContext.Capabilities.WithAdd("CHOWN", "DAC_OVERRIDE")

	return container
}

// Locate returns the store as seen from outside a pod. For a Local store, that is its path on the node.
// It ignores mistakes in the spec, which Validate reports.
func Locate(spec v1alpha1.StoreSpec, hostPath string) store.Location {
	provider, _ := parseProvider(spec)

	location := store.Location{
		Provider:  provider,
		Container: ptr.Deref(spec.Container, ""),
		Prefix:    store.CleanPrefix(spec.Prefix),
	}

	if provider == store.Local {
		parent := cmp.Or(hostPath, store.DefaultHostPath)
		location.Container = path.Join(parent, cmp.Or(location.Container, defaultLocalContainer))

		return location
	}

	if spec.EndpointOverride != nil {
		location.Endpoint, _ = store.CleanEndpoint(*spec.EndpointOverride)
	}

	return location
}

func parseProvider(spec v1alpha1.StoreSpec) (store.Provider, error) {
	return store.ParseProvider(string(ptr.Deref(spec.Provider, "")))
}

// HostPath returns the directory of the node that holds a Local store's containers. The store's Secret may set it,
// and may be nil.
func HostPath(secret *corev1.Secret) string {
	if secret == nil {
		return store.DefaultHostPath
	}

	settings, err := store.ParseSecret(store.Location{Provider: store.Local}, secretData(secret))
	if err != nil {
		return store.DefaultHostPath
	}

	return settings.HostPath
}

// secretData includes stringData, which a Secret still has when it comes from a file.
func secretData(secret *corev1.Secret) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)

	for key, value := range secret.StringData {
		data[key] = []byte(value)
	}

	return data
}
