package storeaccess

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// HostRoots are the directories of a node whose entries a resource may mount.
type HostRoots []string

// Check allows only a direct entry of a root. The kubelet follows symbolic links, so whoever may write to one
// directory must not be able to mount anything below it.
func (r HostRoots) Check(at *field.Path, hostPath string) field.ErrorList {
	hostPath = strings.TrimSuffix(hostPath, "/")

	isRoot := func(root string) bool { return path.Clean(root) == path.Dir(hostPath) }
	if hostPath == path.Clean(hostPath) && slices.ContainsFunc(r, isRoot) {
		return nil
	}

	return field.ErrorList{problem(at, "%q is not a directory of the node that may be mounted. Use one directly below %v, "+
		"or have an administrator add its parent to controllers.hostPathRoots in the operator's configuration", hostPath, []string(r))}
}

// CheckStore is Check for the directory of a Local store.
func (r HostRoots) CheckStore(at *field.Path, spec v1alpha1.StoreSpec, secret *corev1.Secret) field.ErrorList {
	location := Locate(spec, HostPath(secret))
	if location.Provider != store.Local {
		return nil
	}

	// The Secret's hostPath comes first in the directory's path.
	blamed := at.Child("container")
	if HostPath(secret) != store.DefaultHostPath {
		blamed = at.Child("secretRef")
	}

	return r.Check(blamed, location.Container)
}
