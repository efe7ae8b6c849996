package disaggregated

import (
	"fmt"
	"slices"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// resolveVolumes returns the volumes that the spec gives a group. A spec can ask for them in two ways. Apache's
// operator names the volumes differently for each, and the names here are the same as its names.
func (r *resolver) resolveVolumes(group *nodegroup.Group, spec disaggregatedv1.GroupSpec) []nodegroup.Volume {
	if spec.PersistentVolume == nil {
		return r.volumesFromList(group, spec)
	}

	if len(spec.PersistentVolumes) > 0 {
		r.Ignore(group.Field+".persistentVolumes", "persistentVolume takes precedence")
	}

	return r.volumesFromOneTemplate(group, spec)
}

// volumesFromOneTemplate resolves the field persistentVolume, which is the template for all of a pod's claims.
func (r *resolver) volumesFromOneTemplate(group *nodegroup.Group, spec disaggregatedv1.GroupSpec) []nodegroup.Volume {
	field := group.Field + ".persistentVolume"
	template := *spec.PersistentVolume

	var volumes []nodegroup.Volume

	addVolume := func(name, dir string) {
		claim := r.ClaimTemplate(field, template.Annotations, template.PersistentVolumeClaimSpec)
		volumes = append(volumes, nodegroup.Volume{Field: field, Name: name, Dir: dir, Claim: claim})
	}

	storesLogs := !spec.LogNotStore && !template.LogNotStore

	var logDir string
	if storesLogs {
		logDir = r.LogDir(field, group)
		addVolume(logVolumeName(group.Role), logDir)
	}

	switch group.Role {
	case doris.FE:
		addVolume("fe-meta", group.Settings.StateDirs[0])
	case doris.Compute:
		mountPaths := r.mountPaths(group, field, template)

		dirs := slices.Clone(group.Settings.StateDirs)
		for _, dir := range mountPaths {
			hasLogVolume := storesLogs && dir == logDir

			if !hasLogVolume && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}

		for i, dir := range dirs {
			addVolume(fmt.Sprintf("be-storage%d", i), dir)
		}
	}

	return volumes
}

func logVolumeName(role doris.Role) string {
	switch role {
	case doris.FE:
		return "fe-log"
	case doris.MetaService:
		return "ms-log"
	default:
		return "be-log"
	}
}

// anyOtherDir is the key of the template of an entry that has no mountPaths.
const anyOtherDir = ""

// volumeList is the content of the field persistentVolumes.
type volumeList struct {
	// templates have a Field and a Claim, and are keyed by directory.
	templates map[string]nodegroup.Volume
	// mountPaths are those of all entries, in order.
	mountPaths  []string
	logNotStore bool
}

// volumesFromList resolves the field persistentVolumes. An entry serves its mountPaths. An entry with none serves the
// metadata, the cache and the logs, except where another entry does.
func (r *resolver) volumesFromList(group *nodegroup.Group, spec disaggregatedv1.GroupSpec) []nodegroup.Volume {
	listField := group.Field + ".persistentVolumes"
	list := r.readVolumeList(group, listField, spec.PersistentVolumes)

	dirs := slices.Concat(group.Settings.StateDirs, list.mountPaths)

	fallback, hasFallback := list.templates[anyOtherDir]
	storesLogs := !spec.LogNotStore && !list.logNotStore

	if hasFallback && storesLogs {
		logDir := r.LogDir(fallback.Field, group)
		dirs = append(dirs, logDir)
	}

	dirs = clusterspec.LimitMounts(r.Resolver, listField, "directories", dirs)
	names := clusterspec.NamesByDir(dirs)

	var volumes []nodegroup.Volume

	for i, dir := range dirs {
		isRepeated := slices.Contains(dirs[:i], dir)
		if isRepeated {
			continue
		}

		volume, hasOwnTemplate := list.templates[dir]
		if !hasOwnTemplate {
			volume = fallback
		}

		// A directory with no template gets a default volume later.
		if volume.Claim == nil {
			continue
		}

		volume.Name = names[dir]
		volume.Dir = dir
		volumes = append(volumes, volume)
	}

	return volumes
}

func (r *resolver) readVolumeList(
	group *nodegroup.Group, listField string, entries []disaggregatedv1.PersistentVolume,
) volumeList {
	entries = clusterspec.LimitMounts(r.Resolver, listField, "entries", entries)

	list := volumeList{templates: map[string]nodegroup.Volume{}}

	for i, entry := range entries {
		field := clusterspec.ItemField(listField, i)

		if entry.LogNotStore {
			list.logNotStore = true
		}

		dirs := r.mountPaths(group, field, entry)
		list.mountPaths = append(list.mountPaths, dirs...)

		if len(dirs) == 0 {
			dirs = []string{anyOtherDir}
		}

		for _, dir := range dirs {
			if other, isTaken := list.templates[dir]; isTaken {
				r.Refuse(field+".mountPaths", "%s serves the same directories. Give each entry its own", other.Field)
			}

			claim := r.ClaimTemplate(field, entry.Annotations, entry.PersistentVolumeClaimSpec)
			list.templates[dir] = nodegroup.Volume{Field: field, Claim: claim}
		}
	}

	return list
}

// mountPaths checks and cleans the mountPaths of the template at a field.
func (r *resolver) mountPaths(
	group *nodegroup.Group, field string, template disaggregatedv1.PersistentVolume,
) []string {
	listField := field + ".mountPaths"
	mountPaths := clusterspec.LimitMounts(r.Resolver, listField, "entries", template.MountPaths)

	var dirs []string
	for i, mountPath := range mountPaths {
		dir := r.MountPath(clusterspec.ItemField(listField, i), mountPath, group)
		dirs = append(dirs, dir)
	}

	return dirs
}
