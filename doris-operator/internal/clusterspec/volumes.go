package clusterspec

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// ClaimTemplate checks the claim template at a field, and fills in its default access mode.
func (r *Resolver) ClaimTemplate(
	field string, annotations map[string]string, spec corev1.PersistentVolumeClaimSpec,
) *nodegroup.Claim {
	if spec.Resources.Requests.Storage().Sign() <= 0 {
		r.Refuse(field+".persistentVolumeClaimSpec.resources.requests.storage", "must be a size, such as 100Gi")
	}

	if len(spec.AccessModes) == 0 {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}

	return &nodegroup.Claim{Annotations: annotations, Spec: spec}
}

// NamesByDir returns a volume name for each directory. The name is the directory's last segment, with as many
// parent segments before it as it takes to differ from the earlier names. For /a/data and /b/data, the names are
// "data" and "b-data".
//
// Claims are named after the result, so it must stay the same in every release.
func NamesByDir(dirs []string) map[string]string {
	names := map[string]string{}
	taken := sets.New[string]()

	for _, dir := range dirs {
		if _, isNamed := names[dir]; isNamed {
			continue
		}

		name := shortestFreeName(dir, taken)
		names[dir] = name
		taken.Insert(name)
	}

	return names
}

var invalidNameCharacters = regexp.MustCompile(`[^a-z0-9]+`)

func shortestFreeName(dir string, taken sets.Set[string]) string {
	segments := strings.Split(strings.ToLower(dir), "/")

	var name string
	for _, segment := range slices.Backward(segments) {
		segment = invalidNameCharacters.ReplaceAllString(segment, "-")
		name = strings.Trim(segment+"-"+name, "-")

		if name != "" && !taken.Has(name) {
			break
		}
	}

	return name
}

// checkMounts refuses volumes and files of the spec whose names or directories collide. For each directory that is
// in use, it returns what mounts it, in the words of a message.
func (r *Resolver) checkMounts(group nodegroup.Group) map[string]string {
	mountedBy := map[string]string{}
	for _, dir := range nodegroup.ReservedDirs {
		mountedBy[dir] = "the operator"
	}

	for _, mount := range group.FileMounts {
		if slices.Contains(nodegroup.ReservedDirs, mount.Dir) {
			r.Refuse(mount.Field, "the operator mounts %s itself. Choose another mountPath", mount.Dir)
		}

		mountedBy[mount.Dir] = mount.Field
	}

	names := sets.New[string]()
	for _, volume := range group.Volumes {
		switch {
		case mountedBy[volume.Dir] != "":
			r.Refuse(volume.Field, "%s mounts %s too. Give each its own directory", mountedBy[volume.Dir], volume.Dir)
		case volume.Claim != nil && !isValidVolumeName(volume.Name):
			r.Refuse(volume.Field,
				"%q cannot name a volume. Use a name of up to 63 lower-case letters, digits and hyphens "+
					"that does not start with %s",
				volume.Name, nodegroup.OperatorVolumePrefix)
		case names.Has(volume.Name):
			r.Refuse(volume.Field, "two volumes would be named %s. Give each its own name", volume.Name)
		}

		mountedBy[volume.Dir] = volume.Field
		names.Insert(volume.Name)
	}

	return mountedBy
}

func isValidVolumeName(name string) bool {
	return len(validation.IsDNS1123Label(name)) == 0 && !strings.HasPrefix(name, nodegroup.OperatorVolumePrefix)
}
