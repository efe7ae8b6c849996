package storeaccess

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
)

// HostRoots are the directories of a node whose entries a resource may mount.
type HostRoots []string

// Check allows only a path that is directly below a root. The kubelet follows symbolic links, so a user who may
// write to one directory must not be able to mount anything inside it.
func (r HostRoots) Check(at *field.Path, hostPath string) field.ErrorList {
	hostPath = strings.TrimSuffix(hostPath, "/")

	isClean := hostPath == path.Clean(hostPath)
	isBelowRoot := slices.ContainsFunc(r, func(root string) bool {
		return path.Clean(root) == path.Dir(hostPath)
	})

	if isClean && isBelowRoot {
		return nil
	}

	return field.ErrorList{invalid.Field(at,
		"%q is not a directory of the node that may be mounted. Use one directly below %v, "+
			"or have an administrator add its parent to controllers.hostPathRoots in the operator's configuration",
		hostPath, []string(r))}
}

// CheckStore applies Check to the directory of a Local store. It accepts any other store.
func (r HostRoots) CheckStore(at *field.Path, spec v1alpha1.StoreSpec, secret *corev1.Secret) field.ErrorList {
	hostPath := HostPath(secret)

	location := Locate(spec, hostPath)
	if location.Provider != store.Local {
		return nil
	}

	// The directory is the Secret's hostPath followed by the container. If the Secret sets one, that is the cause.
	if hostPath != store.DefaultHostPath {
		return r.Check(at.Child("secretRef"), location.Container)
	}

	return r.Check(at.Child("container"), location.Container)
}
