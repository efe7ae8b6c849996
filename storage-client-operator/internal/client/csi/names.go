// Package csi has what ceph-csi and existing volumes fix: names, the config file, and volume handles.
package csi

import (
	"crypto/md5" //nolint:gosec // Only for names, which existing volumes fix.
	"fmt"
)

// The drivers, by the names that are in every existing volume.
const (
	RBDDriver    = "openshift-storage.rbd.csi.ceph.com"
	CephFSDriver = "openshift-storage.cephfs.csi.ceph.com"
)

// MounterParameter chooses how a volume is mounted. A volume keeps the value that its class had.
const MounterParameter = "mounter"

// Hash is what Red Hat's operator derives names with. That of a claim's name is its cluster ID.
func Hash(name string) string {
	return fmt.Sprintf("%x", md5.Sum([]byte(name)))
} //nolint:gosec // As above.

// IsDriver is true of the two drivers' names.
func IsDriver(name string) bool { return name == RBDDriver || name == CephFSDriver }
