// Package images knows which container images members run by default, and recognises the ones
// that manifests written for Gardener's etcd-druid name.
package images

import (
	_ "embed"
	"fmt"
	"os"
	"slices"

	"github.com/gardener/gardener/pkg/utils/imagevector"
)

//go:embed images.yaml
var builtIn []byte

// The entries of the vector that are used.
const (
	etcdName   = "etcd"
	etcd35Name = "etcd-3.5"
	etcd37Name = "etcd-3.7"
	agentName  = "etcd-agent"
)

// Vector returns the built-in images, overlaid with the file that IMAGEVECTOR_OVERWRITE names.
func Vector() (imagevector.ImageVector, error) {
	vector, _, err := imagevector.Read(builtIn)
	if err != nil {
		return nil, fmt.Errorf("reading the built-in images: %w", err)
	}

	vector, _, err = imagevector.WithEnvOverride(vector, nil, imagevector.OverrideEnv)
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %w", imagevector.OverrideEnv, os.Getenv(imagevector.OverrideEnv), err)
	}

	return vector, nil
}

// Defaults are the images of an Etcd that names none.
type Defaults struct {
	Etcd string
	// Etcd35 replaces Gardener's own builds of etcd.
	Etcd35 string
	// Etcd37 is empty if the vector has none.
	Etcd37 string
	Agent  string
}

// For returns the image of a minor version of etcd, or nothing if there is none.
func (d Defaults) For(minor int) string {
	for _, image := range []string{d.Etcd, d.Etcd35, d.Etcd37} {
		if Version(image).Minor == minor {
			return image
		}
	}

	return ""
}

// DefaultsFrom looks the defaults up in a vector.
func DefaultsFrom(vector imagevector.ImageVector) (Defaults, error) {
	found, err := imagevector.FindImages(vector, []string{etcdName, etcd35Name, agentName})
	if err != nil {
		return Defaults{}, fmt.Errorf(
			"the image vector needs entries named %s, %s and %s: %w", etcdName, etcd35Name, agentName, err)
	}

	defaults := Defaults{
		Etcd:   found[etcdName].String(),
		Etcd35: found[etcd35Name].String(),
		Agent:  found[agentName].String(),
	}
	if newest, err := vector.FindImage(etcd37Name); err == nil {
		defaults.Etcd37 = newest.String()
	}

	return defaults, nil
}

// Ignored returns the sorted names of the entries that have no effect, such as etcd-wrapper.
func Ignored(vector imagevector.ImageVector) []string {
	var names []string
	for _, source := range vector {
		if !slices.Contains([]string{etcdName, etcd35Name, etcd37Name, agentName}, source.Name) {
			names = append(names, source.Name)
		}
	}

	slices.Sort(names)

	return slices.Compact(names)
}
