package nodegroup

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// DataDirsAnnotation, on a pod and its template, lists the Settings.DataDirs that it was made for. It is no part
// of the revision, since pods from before version 0.2.0 lack it.
const DataDirsAnnotation = "doris.quartet.dev/data-dirs"

// DataDirsValue is the group's for DataDirsAnnotation. No such path can hold a semicolon.
func (g Group) DataDirsValue() string { return strings.Join(g.Settings.DataDirs, ";") }

// DataDirsOf are a pod's own, as far as its annotations tell, and otherwise the group's.
func (g Group) DataDirsOf(annotations map[string]string) []string {
	if listed := annotations[DataDirsAnnotation]; listed != "" {
		return strings.Split(listed, ";")
	}

	return g.Settings.DataDirs
}

// HasOtherDataDirs is true of a pod, or a template, that was made for other directories than the group's.
func (g Group) HasOtherDataDirs(annotations map[string]string) bool {
	return !slices.Equal(g.DataDirsOf(annotations), g.Settings.DataDirs)
}

// IsOnClaim takes the spec of a pod or of a StatefulSet's template, where a claim is a mount with no volume.
func IsOnClaim(pod corev1.PodSpec, dir string) bool {
	var deepest *corev1.VolumeMount
	for _, mount := range DorisContainer(pod).VolumeMounts {
		isDeeper := deepest == nil || len(mount.MountPath) > len(deepest.MountPath)
		if isDeeper && Covers(cleanDir(mount.MountPath), dir) {
			deepest = &mount
		}
	}

	if deepest == nil {
		return false
	}

	i := slices.IndexFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == deepest.Name })

	return i < 0 || pod.Volumes[i].PersistentVolumeClaim != nil
}

// UnclaimedDirs are those whose data goes with the pod.
func (g Group) UnclaimedDirs(pod *corev1.Pod) []string {
	dirs := slices.Clone(g.DataDirsOf(pod.Annotations))

	return slices.DeleteFunc(dirs, func(dir string) bool { return IsOnClaim(pod.Spec, dir) })
}

// Place is where the content of a data directory is.
type Place struct {
	Dir string `json:"dir"`
	// Claim is the name of a claim template or a shared claim, and MountedAt its directory. Both are empty for
	// data that goes with its pod.
	Claim     string `json:"claim,omitempty"`
	MountedAt string `json:"mountedAt,omitempty"`
}

// Places has one for each of the group's data directories.
func (l Live) Places(g Group) (places []Place) {
	volumes := l.Volumes(g)

	for _, dir := range g.Settings.DataDirs {
		var deepest Volume
		for _, volume := range volumes {
			if Covers(volume.Dir, dir) && len(volume.Dir) > len(deepest.Dir) {
				deepest = volume
			}
		}

		switch {
		case deepest.Claim != nil:
			places = append(places, Place{Dir: dir, Claim: deepest.Name, MountedAt: deepest.Dir})
		case deepest.SharedClaim != "":
			places = append(places, Place{Dir: dir, Claim: deepest.SharedClaim, MountedAt: deepest.Dir})
		default:
			places = append(places, Place{Dir: dir})
		}
	}

	return places
}

// UnclaimedDirsOfNewPods are those whose data will go with a pod that is created now.
func (l Live) UnclaimedDirsOfNewPods(g Group) (dirs []string) {
	for _, place := range l.Places(g) {
		if place.Claim == "" {
			dirs = append(dirs, place.Dir)
		}
	}

	return dirs
}

// LeftBehind returns the places that the nodes would no longer find. Giving a claim to a directory that had none
// is not among them: that is up to the restart, which takes consent.
func LeftBehind(before, after []Place) (left []Place) {
	for _, old := range before {
		isKept := func(place Place) bool { return place == old || old.Claim == "" && place.Dir == old.Dir }
		if !slices.ContainsFunc(after, isKept) {
			left = append(left, old)
		}
	}

	return left
}

func (p Place) String() string {
	if p.Claim == "" {
		return p.Dir
	}

	return fmt.Sprintf("%s (volume %s, mounted at %s)", p.Dir, p.Claim, p.MountedAt)
}
