package nodegroup

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// dataDirsSeparator separates the paths in DataDirsAnnotation. No data directory can contain it.
const dataDirsSeparator = ";"

func (g Group) dataDirsAnnotationValue() string {
	return strings.Join(g.Settings.DataDirs, dataDirsSeparator)
}

// AnnotatedDataDirs returns the data directories that the annotations of a pod or a template list, if any.
func AnnotatedDataDirs(annotations map[string]string) []string {
	value := annotations[DataDirsAnnotation]
	if value == "" {
		return nil
	}

	return strings.Split(value, dataDirsSeparator)
}

// DataDirsOf returns the data directories of a pod or a template, given its annotations. If those list none, it
// returns the group's current directories.
func (g Group) DataDirsOf(annotations map[string]string) []string {
	if dirs := AnnotatedDataDirs(annotations); dirs != nil {
		return dirs
	}

	return g.Settings.DataDirs
}

// HasOtherDataDirs reports whether a pod or a template was created for other data directories than the group's.
func (g Group) HasOtherDataDirs(annotations map[string]string) bool {
	return !slices.Equal(g.DataDirsOf(annotations), g.Settings.DataDirs)
}

// IsOnClaim reports whether a directory of the Doris container is on a claim. The spec may be that of a pod or of a
// StatefulSet's template.
func IsOnClaim(pod corev1.PodSpec, dir string) bool {
	mount := mountHolding(DorisContainer(pod).VolumeMounts, dir)
	if mount == nil {
		return false
	}

	for _, volume := range pod.Volumes {
		if volume.Name == mount.Name {
			return volume.PersistentVolumeClaim != nil
		}
	}

	// In a StatefulSet's template, a mount with no volume refers to a claim template.
	return true
}

// mountHolding returns the innermost mount that contains a directory, or nil.
func mountHolding(mounts []corev1.VolumeMount, dir string) *corev1.VolumeMount {
	var innermost *corev1.VolumeMount

	for i, mount := range mounts {
		if !Covers(cleanDir(mount.MountPath), dir) {
			continue
		}

		if innermost == nil || len(mount.MountPath) > len(innermost.MountPath) {
			innermost = &mounts[i]
		}
	}

	return innermost
}

// EphemeralDirs returns the data directories of an existing pod that are erased with the pod.
func (g Group) EphemeralDirs(pod *corev1.Pod) []string {
	var dirs []string
	for _, dir := range g.DataDirsOf(pod.Annotations) {
		if !IsOnClaim(pod.Spec, dir) {
			dirs = append(dirs, dir)
		}
	}

	return dirs
}

// EphemeralDirsOfNewPods returns the same as Group.EphemeralDirs for a pod that would be created now.
func (l Live) EphemeralDirsOfNewPods(group Group) []string {
	var dirs []string
	for _, location := range l.DataLocations(group) {
		if location.Claim == "" {
			dirs = append(dirs, location.Dir)
		}
	}

	return dirs
}

// DataLocation says where the content of a data directory is stored. The operator records it as JSON, so every
// later release must be able to read these fields.
type DataLocation struct {
	Dir string `json:"dir"`
	// Claim is the name of a claim template or of a shared claim. It is empty if the data is erased with its pod.
	Claim string `json:"claim,omitempty"`
	// MountedAt is where that claim is mounted.
	MountedAt string `json:"mountedAt,omitempty"`
}

// String describes the location for messages. A user's consent to a data move is a hash of such a message, so
// changing this text invalidates annotations that are set.
func (l DataLocation) String() string {
	if l.Claim == "" {
		return l.Dir
	}

	return fmt.Sprintf("%s (volume %s, mounted at %s)", l.Dir, l.Claim, l.MountedAt)
}

// DataLocations returns the location of each of the group's data directories, for a pod that would be created now.
func (l Live) DataLocations(group Group) []DataLocation {
	volumes := l.Volumes(group)

	var locations []DataLocation
	for _, dir := range group.Settings.DataDirs {
		location := DataLocation{Dir: dir}
		volume := volumeHolding(volumes, dir)

		switch {
		case volume.Claim != nil:
			location.Claim = volume.Name
			location.MountedAt = volume.Dir
		case volume.SharedClaim != "":
			location.Claim = volume.SharedClaim
			location.MountedAt = volume.Dir
		}

		locations = append(locations, location)
	}

	return locations
}

// LeftBehind returns the locations in before that the nodes would not find with the locations in after.
func LeftBehind(before, after []DataLocation) []DataLocation {
	var leftBehind []DataLocation
	for _, location := range before {
		if !slices.ContainsFunc(after, location.isKeptBy) {
			leftBehind = append(leftBehind, location)
		}
	}

	return leftBehind
}

func (l DataLocation) isKeptBy(next DataLocation) bool {
	// A directory that had no claim may get one. The restart erases its data in any case, and needs its own consent.
	if l.Claim == "" && l.Dir == next.Dir {
		return true
	}

	return l == next
}
