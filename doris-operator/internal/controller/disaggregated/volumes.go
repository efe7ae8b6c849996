package disaggregated

import (
	"fmt"
	"slices"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// volumes have upstream's names, which differ between the two ways of asking for them.
func (d describer) volumes(g *nodegroup.Group, spec disaggregatedv1.GroupSpec) []nodegroup.Volume {
	if spec.PersistentVolume == nil {
		return d.volumesByDir(g, spec)
	}

	if len(spec.PersistentVolumes) > 0 {
		d.Ignore(g.Field+".persistentVolumes", "persistentVolume wins")
	}

	return d.volumesOfOneTemplate(g, *spec.PersistentVolume, spec.LogNotStore)
}

func (d describer) volumesOfOneTemplate(
	g *nodegroup.Group, template disaggregatedv1.PersistentVolume, logNotStore bool,
) (volumes []nodegroup.Volume) {
	field := g.Field + ".persistentVolume"
	add := func(name, dir string) {
		volumes = append(volumes, nodegroup.Volume{
			Field: field,
			Name:  name,
			Dir:   dir,
			Claim: d.Claim(field, template.Annotations, template.PersistentVolumeClaimSpec),
		})
	}

	if !logNotStore && !template.LogNotStore {
		add(map[doris.Role]string{
			doris.FE:          "fe-log",
			doris.Compute:     "be-log",
			doris.MetaService: "ms-log",
		}[g.Role], d.LogDir(field, g))
	}

	switch g.Role {
	case doris.FE:
		add("fe-meta", g.Settings.StateDirs[0])
	case doris.Compute:
		dirs := slices.Clone(g.Settings.StateDirs)
		for _, dir := range d.dirs(g, field, template) {
			if !slices.Contains(dirs, dir) && (len(volumes) == 0 || dir != volumes[0].Dir) {
				dirs = append(dirs, dir)
			}
		}

		for i, dir := range dirs {
			add(fmt.Sprint("be-storage", i), dir)
		}
	}

	return volumes
}

func (d describer) volumesByDir(g *nodegroup.Group, spec disaggregatedv1.GroupSpec) (volumes []nodegroup.Volume) {
	// The template for directories that no entry names is under the empty one.
	templates := map[string]nodegroup.Volume{}
	dirs := slices.Clone(g.Settings.StateDirs)
	logNotStore := spec.LogNotStore
	for i, entry := range clusterspec.AtMost(d.Resolver, g.Field+".persistentVolumes", "entries", spec.PersistentVolumes) {
		field := clusterspec.Item(g.Field+".persistentVolumes", i)
		named := d.dirs(g, field, entry)
		dirs = append(dirs, named...)
		logNotStore = logNotStore || entry.LogNotStore

		if len(named) == 0 {
			named = []string{""}
		}

		for _, dir := range named {
			if other, taken := templates[dir]; taken {
				d.Refuse(field+".mountPaths", "%s serves the same directories. Give each entry its own", other.Field)
			}

			templates[dir] = nodegroup.Volume{
				Field: field,
				Claim: d.Claim(field, entry.Annotations, entry.PersistentVolumeClaimSpec),
			}
		}
	}

	if general, found := templates[""]; found && !logNotStore {
		dirs = append(dirs, d.LogDir(general.Field, g))
	}

	dirs = clusterspec.AtMost(d.Resolver, g.Field+".persistentVolumes", "directories", dirs)
	names := clusterspec.NamesByDir(dirs)
	for i, dir := range dirs {
		volume, named := templates[dir]
		if !named {
			volume = templates[""]
		}

		volume.Name = names[dir]
		volume.Dir = dir
		if volume.Claim != nil && slices.Index(dirs, dir) == i {
			volumes = append(volumes, volume)
		}
	}

	return volumes
}

func (d describer) dirs(g *nodegroup.Group, field string, entry disaggregatedv1.PersistentVolume) (dirs []string) {
	for i, given := range clusterspec.AtMost(d.Resolver, field+".mountPaths", "entries", entry.MountPaths) {
		dirs = append(dirs, d.Dir(clusterspec.Item(field+".mountPaths", i), given, g))
	}

	return dirs
}
