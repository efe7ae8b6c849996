package csi

import (
	"crypto/md5" //nolint:gosec // It only derives names.
	"encoding/hex"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// The names of the two drivers. Every existing volume has one of them.
const (
	RBDDriver    = "openshift-storage.rbd.csi.ceph.com"
	CephFSDriver = "openshift-storage.cephfs.csi.ceph.com"
)

// These are parameters of a StorageClass. A volume copies them into its attributes, and keeps them.
const (
	// ClusterIDParameter names the entry in the drivers' config through which a volume is found.
	ClusterIDParameter = "clusterID"
	// MounterParameter chooses how a volume is mounted.
	MounterParameter = "mounter"
)

// IsDriver reports whether the name is that of one of the two drivers.
func IsDriver(name string) bool {
	return name == RBDDriver || name == CephFSDriver
}

// DriverOf returns the name of the driver that serves a claim.
func DriverOf(claim *ocs.StorageClaim) string {
	if claim.Spec.IsBlock() {
		return RBDDriver
	}

	return CephFSDriver
}

// ClusterID returns the cluster ID of a claim. To ceph-csi, each claim is a cluster of its own.
func ClusterID(claimName string) string {
	return Hash(claimName)
}

// Hash is the function with which Red Hat's operator derives one name from another.
func Hash(name string) string {
	sum := md5.Sum([]byte(name)) //nolint:gosec // It only derives names.

	return hex.EncodeToString(sum[:])
}
