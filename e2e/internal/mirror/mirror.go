// Package mirror rewrites image names as a registry policy does, so that nothing of the original name is left.
// The webhook in cmd/injector and the suites use it to agree on the rewritten names.
package mirror

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Pods and workloads get different prefixes, as they would if two policies applied.
const (
	forWorkloads = "mirror.invalid/workloads:"
	forPods      = "mirror.invalid/pods:"
)

// Rewrite returns the image that an object of that kind gets. Rewriting the result again does not change it.
func Rewrite(kind, image string) string {
	if strings.HasPrefix(image, forPods) {
		return image
	}

	tag, isMirrored := strings.CutPrefix(image, forWorkloads)
	if !isMirrored {
		tag = fmt.Sprintf("%.8x", sha256.Sum256([]byte(image)))
	}

	if kind == "Pod" {
		return forPods + tag
	}

	return forWorkloads + tag
}
