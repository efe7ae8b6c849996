package clusterspec

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// MountedFiles holds the content of the files that a group's pods get from ConfigMaps and Secrets, by path.
type MountedFiles map[string][]byte

// ConfigMapMounts converts the list of ConfigMaps that the spec has at the field.
func ConfigMapMounts(field string, configMaps []apicommon.ConfigMapMount) []nodegroup.FileMount {
	var mounts []nodegroup.FileMount
	for i, configMap := range configMaps {
		mounts = append(mounts, nodegroup.FileMount{
			Field:     ItemField(field, i),
			ConfigMap: configMap.Name,
			Dir:       configMap.MountPath,
		})
	}

	return mounts
}

// Configure adds a group's Secrets to its FileMounts, reads all of those from the namespace, and fills in the
// group's Settings from the conf files among them.
//
// Paths in a conf file may use the pod's variables. Add such variables to the group before calling Configure.
func (r *Resolver) Configure(ctx context.Context, namespace string, group *nodegroup.Group) MountedFiles {
	group.Namespace = namespace

	for i, secret := range group.Startup.Secrets {
		group.FileMounts = append(group.FileMounts, nodegroup.FileMount{
			Field:  ItemField(group.Field+".secrets", i),
			Secret: secret.SecretName,
			Dir:    secret.MountPath,
		})
	}

	group.FileMounts = LimitMounts(r, group.Field, "ConfigMaps and Secrets", group.FileMounts)

	files := r.readFileMounts(ctx, group)
	confField := fieldOfConfFile(*group)

	if err := files.configure(r.Cluster.Mode, group); err != nil {
		r.Block(ReasonInvalidReference, confField, "%v", err)

		// The remaining checks need ports and directories, so they go on with the image's defaults.
		if err := group.Configure(r.Cluster.Mode, nil, nil); err != nil {
			r.Fail(fmt.Errorf("%s: applying the image's default settings: %w", group.Field, err))
		}
	}

	r.warnOfMissingSettings(confField, *group)

	return files
}

// readFileMounts fills in the directory and the keys of each of the group's FileMounts, and returns their content.
func (r *Resolver) readFileMounts(ctx context.Context, group *nodegroup.Group) MountedFiles {
	files := MountedFiles{}

	for i := range group.FileMounts {
		mount := &group.FileMounts[i]

		dir := cmp.Or(mount.Dir, nodegroup.ConfDir)
		mount.Dir = r.MountPath(mount.Field+".mountPath", dir, group)

		data, isRead := r.readFileMount(ctx, group.Namespace, *mount)
		mount.Keys = slices.Sorted(maps.Keys(data))
		mount.IsRead = isRead

		for key, content := range data {
			files[path.Join(mount.Dir, key)] = content
		}
	}

	return files
}

func (r *Resolver) readFileMount(
	ctx context.Context, namespace string, mount nodegroup.FileMount,
) (data map[string][]byte, isRead bool) {
	key := client.ObjectKey{Namespace: namespace, Name: mount.ObjectName()}
	if key.Name == "" {
		r.Refuse(mount.Field, "names nothing to mount. Give a name, or remove the entry")
		return nil, false
	}

	if mount.Secret != "" {
		secret := &corev1.Secret{}
		isRead = r.Read(ctx, mount.Field, key, secret)

		return secret.Data, isRead
	}

	configMap := &corev1.ConfigMap{}
	isRead = r.Read(ctx, mount.Field, key, configMap)

	return ConfigMapData(configMap), isRead
}

// fieldOfConfFile returns the field that names the source of the group's conf file, or else the group's own field.
func fieldOfConfFile(group nodegroup.Group) string {
	// If several sources have the file, the pod sees the last one.
	for _, mount := range slices.Backward(group.FileMounts) {
		if mount.Dir == nodegroup.ConfDir && slices.Contains(mount.Keys, group.ConfFile()) {
			return mount.Field
		}
	}

	return group.Field
}

// configure sets the group's Settings and ConfCopy from its conf files.
func (m MountedFiles) configure(mode doris.Mode, group *nodegroup.Group) error {
	file, err := m.parseConf(group.ConfFile())
	if err != nil {
		return fmt.Errorf("in its %s, %w", group.ConfFile(), err)
	}

	customFile, err := m.parseConf(group.CustomConfFile())
	if err != nil {
		return fmt.Errorf("in the group's %s, %w", group.CustomConfFile(), err)
	}

	if err := group.Configure(mode, file, customFile); err != nil {
		return fmt.Errorf("in its %s, %w", group.ConfFile(), err)
	}

	group.ConfCopy = map[string][]byte{}
	for _, name := range []string{group.ConfFile(), group.CustomConfFile()} {
		if text, found := m.inConfDir(name); found {
			group.ConfCopy[name] = text
		}
	}

	return nil
}

// parseConf returns nil if no conf file of that name is mounted.
func (m MountedFiles) parseConf(name string) (conf.File, error) {
	text, found := m.inConfDir(name)
	if !found {
		return nil, nil
	}

	return conf.Parse(text)
}

func (m MountedFiles) inConfDir(name string) (content []byte, found bool) {
	content, found = m[path.Join(nodegroup.ConfDir, name)]

	return content, found
}

// warnOfMissingSettings checks for settings that an entry point adds to the image's conf file, but not to a
// mounted one.
func (r *Resolver) warnOfMissingSettings(field string, group nodegroup.Group) {
	file := group.Settings.Conf
	if file == nil {
		return
	}

	if group.Role == doris.FE && !file.Bool("enable_fqdn_mode") {
		r.Warn(field, "its fe.conf lacks enable_fqdn_mode = true, so Doris knows the FEs by pod addresses, "+
			"which a restart changes")
	}

	needsCloudMode := group.Role == doris.Compute && r.Cluster.Mode == doris.Cloud
	if needsCloudMode && file["deploy_mode"] != "cloud" {
		r.Warn(field, "its be.conf lacks deploy_mode = cloud, without which the images of 2024 start a classic BE "+
			"that cannot serve this cluster")
	}
}

// MountPath checks and cleans the mount path at a field. The path may start with ${DORIS_HOME}.
func (r *Resolver) MountPath(field, mountPath string, group *nodegroup.Group) string {
	dir, err := conf.File{}.Resolve(mountPath, conf.Env{conf.HomeVariable: group.Home()})

	isAbsolute := strings.HasPrefix(mountPath, "/") || strings.HasPrefix(mountPath, "$")

	switch {
	case err != nil:
		r.Refuse(field, "must be a path of up to 4096 bytes below /, with no variable but ${DORIS_HOME}")
	case !isAbsolute:
		r.Refuse(field, "must be an absolute path, such as %s", dir)
	}

	return dir
}

// LogDir returns where to mount the volume that the field asks for, so that it holds the group's logs.
func (r *Resolver) LogDir(field string, group *nodegroup.Group) string {
	if group.Settings.LogDir != "" {
		return group.Settings.LogDir
	}

	r.Block(ReasonInvalidReference, field,
		"no volume can be mounted for the logs, since %s in %s does not begin with a directory of its own. "+
			"Give it one, as in /logs/${POD_NAME}",
		group.Settings.LogDirKey(), group.ConfFile())

	return group.Home() + "/log"
}
