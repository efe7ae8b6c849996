package guard

import (
	"log"
	"path/filepath"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

const (
	feHome = "/opt/apache-doris/fe"

	// DefaultMetaDir is an FE's meta_dir unless its conf sets another. Entry points from before June 2025 look for
	// RoleFile only here.
	DefaultMetaDir = feHome + "/doris-meta"

	// RoleFile is the file, below meta_dir, that holds an FE's name and role. The entry point takes an FE without
	// this file for an empty one.
	RoleFile = "image/ROLE"
)

const noMasterNotice = "this FE is empty and has found no master. It founds no cluster unless its pod has the " +
	"annotation " + guardcontract.FoundAnnotation + "=true, and goes on looking"

// Guard runs one FE's entry point.
type Guard struct {
	Command

	// OrderDir is the directory with the operator's orders. In a pod it is guardcontract.OrderMount.
	OrderDir string
	// DefaultMetaDir is where older entry points look for RoleFile. In a pod it is the constant DefaultMetaDir.
	DefaultMetaDir string

	Log *log.Logger
}

// readOrder returns the contents of one of the operator's files, or "" if the file does not exist. The kubelet
// updates these files while the container runs.
func (g Guard) readOrder(name string) (string, error) {
	content, err := readOptional(filepath.Join(g.OrderDir, name))
	if err != nil {
		return "", err
	}

	if content == nil {
		return "", nil
	}

	return *content, nil
}

// allowsFounding reports whether the contents of guardcontract.FoundFile allow the FE to found a cluster.
func allowsFounding(foundFile string) bool {
	return strings.TrimSpace(foundFile) == "true"
}
