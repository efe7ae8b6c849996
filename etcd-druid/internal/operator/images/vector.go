package images

import (
	_ "embed"
	"fmt"
	"os"

	"github.com/gardener/gardener/pkg/utils/imagevector"
	"k8s.io/apimachinery/pkg/util/sets"
)

//go:embed images.yaml
var builtIn []byte

// The entries of the image vector that the operator uses.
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

// Defaults are the images that an Etcd runs unless it names others.
type Defaults struct {
	Etcd string
	// Etcd35 replaces Gardener's own builds of etcd.
	Etcd35 string
	// Etcd37 is empty if the vector has no such entry.
	Etcd37 string
	Agent  string
}

// EtcdForMinor returns the default image of etcd 3.minor, or "" if there is none.
func (d Defaults) EtcdForMinor(minor int) string {
	for _, image := range []string{d.Etcd, d.Etcd35, d.Etcd37} {
		if Version(image).Minor == minor {
			return image
		}
	}

	return ""
}

// DefaultsFrom looks up the default images in a vector.
func DefaultsFrom(vector imagevector.ImageVector) (Defaults, error) {
	required, err := imagevector.FindImages(vector, []string{etcdName, etcd35Name, agentName})
	if err != nil {
		return Defaults{}, fmt.Errorf(
			"the image vector needs entries named %s, %s and %s: %w", etcdName, etcd35Name, agentName, err)
	}

	defaults := Defaults{
		Etcd:   required[etcdName].String(),
		Etcd35: required[etcd35Name].String(),
		Agent:  required[agentName].String(),
	}

	if optional, err := vector.FindImage(etcd37Name); err == nil {
		defaults.Etcd37 = optional.String()
	}

	return defaults, nil
}

// UnusedEntries returns the sorted names of the entries that have no effect, such as etcd-wrapper.
func UnusedEntries(vector imagevector.ImageVector) []string {
	names := sets.New[string]()
	for _, entry := range vector {
		names.Insert(entry.Name)
	}

	names.Delete(etcdName, etcd35Name, etcd37Name, agentName)

	return sets.List(names)
}
