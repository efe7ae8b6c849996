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
	"github.com/quartet-operators/quartet/shared/component"
)

// Mounted holds the files that a group's pods see, by path.
type Mounted map[string][]byte

// ConfigMaps are the mounts that a list at that field asks for.
func ConfigMaps(field string, mounts []apicommon.ConfigMapMount) (files []nodegroup.Files) {
	for i, mount := range mounts {
		files = append(files, nodegroup.Files{Field: Item(field, i), ConfigMap: mount.Name, Dir: mount.MountPath})
	}

	return files
}

// ConfigMapData has the text and the binary keys alike.
func ConfigMapData(configMap *corev1.ConfigMap) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)

	for key, text := range configMap.Data {
		data[key] = []byte(text)
	}

	return data
}

// Configure adds a group's Secrets to its Files, reads them all, and takes in the conf files among them.
func (r *Resolver) Configure(ctx context.Context, namespace string, g *nodegroup.Group) Mounted {
	for i, mount := range g.Startup.Secrets {
		g.Files = append(g.Files, nodegroup.Files{
			Field:  Item(g.Field+".secrets", i),
			Secret: mount.SecretName,
			Dir:    mount.MountPath,
		})
	}

	g.Namespace = namespace
	g.Files = AtMost(r, g.Field, "ConfigMaps and Secrets", g.Files)

	mounted := Mounted{}
	origin := g.Field
	for i := range g.Files {
		files := &g.Files[i]
		files.Dir = r.Dir(files.Field+".mountPath", cmp.Or(files.Dir, nodegroup.ConfDir), g)

		contents, isRead := r.readFiles(ctx, namespace, *files)
		files.Keys = slices.Sorted(maps.Keys(contents))
		files.IsRead = isRead

		for key, content := range contents {
			mounted[path.Join(files.Dir, key)] = content

			if key == g.ConfFile() && files.Dir == nodegroup.ConfDir {
				origin = files.Field
			}
		}
	}

	if err := mounted.configure(r.Cluster.Mode, g); err != nil {
		r.Block(ReasonInvalidReference, origin, "in its %s, %v", g.ConfFile(), err)
		r.Fail(g.Configure(r.Cluster.Mode, nil, nil))
	}

	if file := g.Settings.Conf; file != nil {
		r.warnOfLostSettings(origin, g.Role, file)
	}

	return mounted
}

func (m Mounted) configure(mode doris.Mode, g *nodegroup.Group) error {
	file, err := m.parse(g.ConfFile())
	if err != nil {
		return err
	}

	custom, err := m.parse(g.CustomConfFile())
	if err != nil {
		return fmt.Errorf("which %s completes, %w", g.CustomConfFile(), err)
	}

	if err := g.Configure(mode, file, custom); err != nil {
		return err
	}

	g.ConfCopy = map[string][]byte{}
	for _, name := range []string{g.ConfFile(), g.CustomConfFile()} {
		if text, found := m[path.Join(nodegroup.ConfDir, name)]; found {
			g.ConfCopy[name] = text
		}
	}

	return nil
}

// parse returns nil for a conf file that is not mounted.
func (m Mounted) parse(name string) (conf.File, error) {
	text, found := m[path.Join(nodegroup.ConfDir, name)]
	if !found {
		return nil, nil
	}

	return conf.Parse(text)
}

// warnOfLostSettings is for those that an entry point adds to the image's conf file, and not to a mounted one.
func (r *Resolver) warnOfLostSettings(field string, role doris.Role, file conf.File) {
	if role == doris.FE && !file.Bool("enable_fqdn_mode") {
		r.Warn(field, "its fe.conf lacks enable_fqdn_mode = true, so Doris knows the FEs by pod addresses, "+
			"which a restart changes")
	}

	if role == doris.Compute && r.Cluster.Mode == doris.Cloud && file["deploy_mode"] != "cloud" {
		r.Warn(field, "its be.conf lacks deploy_mode = cloud, without which the images of 2024 start a classic BE "+
			"that cannot serve this cluster")
	}
}

func (r *Resolver) readFiles(
	ctx context.Context, namespace string, files nodegroup.Files,
) (contents map[string][]byte, isRead bool) {
	key := client.ObjectKey{Namespace: namespace, Name: files.Secret + files.ConfigMap}
	if key.Name == "" {
		r.Refuse(files.Field, "names nothing to mount. Give a name, or remove the entry")
		return nil, false
	}

	if files.Secret != "" {
		secret := &corev1.Secret{}
		isRead = r.Read(ctx, files.Field, key, secret)

		return secret.Data, isRead
	}

	configMap := &corev1.ConfigMap{}
	isRead = r.Read(ctx, files.Field, key, configMap)

	return ConfigMapData(configMap), isRead
}

// Dir cleans a mount path, which may start with ${DORIS_HOME}.
func (r *Resolver) Dir(field, given string, g *nodegroup.Group) string {
	dir, err := conf.File(nil).Resolve(given, conf.Env{conf.HomeVariable: g.Home()})
	if err != nil {
		r.Refuse(field, "must be a path of up to 4096 bytes below /, with no variable but ${DORIS_HOME}")
	} else if !strings.HasPrefix(given, "/") && !strings.HasPrefix(given, "$") {
		r.Refuse(field, "must be an absolute path, such as %s", dir)
	}

	return dir
}

// LogDir is where the volume at that field holds a group's logs.
func (r *Resolver) LogDir(field string, g *nodegroup.Group) string {
	if g.Settings.LogDir == "" {
		r.Block(ReasonInvalidReference, field, "no volume can be mounted for the logs, since %s in %s does not begin with a "+
			"directory of its own. Give it one, as in /logs/${POD_NAME}", g.Settings.LogKey(), g.ConfFile())

		return g.Home() + "/log"
	}

	return g.Settings.LogDir
}

// TLS has the operator call the FEs with the files that a group's conf names, if that turns TLS on.
func (r *Resolver) TLS(g nodegroup.Group, mounted Mounted) {
	if !g.Settings.Conf.Bool("enable_tls") {
		return
	}

	read := func(key string) []byte {
		name, _ := g.Settings.Conf.Path(key, key, g.ConfEnv())
		content, found := mounted[name]

		// The entry point links the conf directory's files into the image's.
		if dir, file := path.Split(name); !found && dir == g.Home()+"/conf/" {
			content, found = mounted[path.Join(nodegroup.ConfDir, file)]
		}

		if !found && r.Mode != component.Rendering {
			r.Block(ReasonInvalidReference, g.Field+".secrets",
				"%s sets enable_tls, but its %s is no file of a mounted Secret or ConfigMap, "+
					"which is where the operator gets it. Mount one there", g.ConfFile(), key)
		}

		return content
	}

	r.Cluster.TLS = &doris.TLSFiles{
		CA:   read("tls_ca_certificate_path"),
		Cert: read("tls_certificate_path"),
		Key:  read("tls_private_key_path"),
	}
}

// Kerberos mounts krb5.conf and the keytabs in a group that has been configured.
func (r *Resolver) Kerberos(ctx context.Context, g *nodegroup.Group, info *apicommon.Kerberos) {
	const (
		field     = "spec.kerberosInfo"
		krb5Dir   = "/etc/krb5"
		keytabDir = "/etc/keytab"
	)

	if info == nil || *info == (apicommon.Kerberos{}) {
		return
	}

	for _, files := range []nodegroup.Files{
		{Field: field + ".krb5ConfigMap", ConfigMap: info.Krb5ConfigMap, Dir: krb5Dir},
		{Field: field + ".keytabSecretName", Secret: info.KeytabSecretName, Dir: keytabDir},
	} {
		if files.ConfigMap+files.Secret != "" {
			r.readFiles(ctx, r.Cluster.Namespace, files)
			g.Files = append(g.Files, files)
		}
	}

	// The revision keeps the path as version 0.1.0 resolved it, with no variable of the pod's.
	inRevision := g.Krb5Config(conf.Env{conf.HomeVariable: g.Home()})
	g.StartEnv = append(g.StartEnv, nodegroup.Var("KRB5_CONFIG", g.Krb5Config(g.ConfEnv())))

	g.Env = append(g.Env, nodegroup.Var("KRB5_MOUNT_PATH", krb5Dir), nodegroup.Var("KRB5_CONFIG", inRevision),
		nodegroup.Var("KEYTAB_MOUNT_PATH", keytabDir), nodegroup.Var("KEYTAB_FINAL_USED_PATH", r.Dir(field+".keytabPath", cmp.Or(info.KeytabPath, keytabDir), g)))
}
