// Package crds holds the example's generated CRD.
package crds

import "embed"

// FS holds the CRD.
//
//go:embed *.yaml
var FS embed.FS
