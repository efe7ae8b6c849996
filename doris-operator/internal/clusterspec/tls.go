package clusterspec

import (
	"path"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// ResolveTLS makes the operator call the FEs with the certificates that a group's conf names, if that conf turns
// TLS on. The files are the result of Configure.
func (r *Resolver) ResolveTLS(group nodegroup.Group, files MountedFiles) {
	if !group.Settings.Conf.Bool("enable_tls") {
		return
	}

	ca := r.readTLSFile(group, files, "tls_ca_certificate_path")
	certificate := r.readTLSFile(group, files, "tls_certificate_path")
	key := r.readTLSFile(group, files, "tls_private_key_path")

	r.Cluster.TLS = &doris.TLSFiles{CA: ca, Cert: certificate, Key: key}
}

// readTLSFile returns the content of the mounted file that a setting names.
func (r *Resolver) readTLSFile(group nodegroup.Group, files MountedFiles, setting string) []byte {
	// A setting that is missing or malformed leads to no mounted file, which is reported below.
	filePath, _ := group.Settings.Conf.Path(setting, setting, group.ConfEnv())

	if content, found := files[filePath]; found {
		return content
	}

	// The entry point links the files of nodegroup.ConfDir into the image's conf directory.
	dir, name := path.Split(filePath)
	if dir == group.Home()+"/conf/" {
		if content, found := files.inConfDir(name); found {
			return content
		}
	}

	if !r.isOffline {
		r.Block(ReasonInvalidReference, group.Field+".secrets",
			"%s sets enable_tls, but its %s is not a file of a mounted Secret or ConfigMap, "+
				"so the operator cannot read it. Mount the file at that path",
			group.ConfFile(), setting)
	}

	return nil
}
