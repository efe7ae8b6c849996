package nodegroup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/convert"
)

// Revision returns a hash that changes when, and only when, the group's pods need a restart.
//
// Every release must compute the same hash from the same spec. Otherwise upgrading the operator restarts Doris.
func (c Cluster) Revision(group Group) string {
	// These matter only when a node starts or stops.
	group.StartEnv = nil
	group.Settings.StopSeconds = 0

	if group.GuardResources == nil {
		group.GuardResources = guardResourcesInRevision()
	}

	// A claim template keeps the name that it was created with, so renaming a volume in the spec changes no pod.
	group.Volumes = slices.Clone(group.Volumes)
	for i := range group.Volumes {
		group.Volumes[i].Name = strconv.Itoa(i)
	}

	// The guard's image is left out, because it changes with each release of the operator.
	template := c.podTemplate(group, "")

	// The apply configuration drops unset fields, and the map sorts the rest. So the hash does not depend on which
	// fields Kubernetes' Go types have, or on their order.
	setFields := convert.Must[corev1ac.PodTemplateSpecApplyConfiguration](template)
	sortedFields := convert.Must[map[string]any](setFields)

	// Encoding cannot fail, since the map has just been decoded from JSON.
	text, _ := json.Marshal(sortedFields)

	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// guardResourcesInRevision returns the resources that release 0.1.0 gave the guard. They are hashed whenever the
// spec gives the guard none, so that the revisions of that release's pods stay the same.
func guardResourcesInRevision() *corev1.ResourceRequirements {
	resources := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("100m"),
		corev1.ResourceMemory: resource.MustParse("64Mi"),
	}

	return &corev1.ResourceRequirements{Requests: resources, Limits: resources}
}
