package config

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// SecretPrefix marks an add-on whose manifests are in a Secret.
const SecretPrefix = "secret/"

func checkAddOns(section string, names []string) error {
	for i, entry := range names {
		name := strings.TrimPrefix(entry, SecretPrefix)
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf(
				"%s.addOns[%d]: must be the name of a ConfigMap in the operator's namespace, or %sNAME for a Secret",
				section, i, SecretPrefix)
		}
	}

	return nil
}
