package csi

import (
	"strings"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

// defaultJournalNamespace is where the CephFS driver keeps its journal if its config names no RADOS namespace.
const defaultJournalNamespace = "csi"

// DataNamespaceOf returns what contains a location's volumes: a subvolume group, or an RBD namespace.
func DataNamespaceOf(location ocs.Location) string {
	if location.SubvolumeGroup != "" {
		return location.SubvolumeGroup
	}

	return location.RadosNamespace
}

// JournalNamespaceOf returns the RADOS namespace of the journal, in which the driver looks volumes up.
func JournalNamespaceOf(location ocs.Location) string {
	isFileSystem := location.SubvolumeGroup != ""
	if isFileSystem && location.RadosNamespace == "" {
		return defaultJournalNamespace
	}

	return location.RadosNamespace
}

// dataNamespaceIn is DataNamespaceOf for the attributes that ceph-csi gives a volume.
func dataNamespaceIn(attributes map[string]string) string {
	// A subvolume's path is /volumes/GROUP/NAME/UUID.
	belowVolumes, isSubvolume := strings.CutPrefix(attributes["subvolumePath"], "/volumes/")
	if !isSubvolume {
		return attributes["radosNamespace"]
	}

	group, _, _ := strings.Cut(belowVolumes, "/")

	return group
}
