package clusterspec

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// checkClaimTemplateChanges blocks an edit to the claim templates that Kubernetes would refuse.
//
// Leaving that to Kubernetes is not enough. The operator recreates a StatefulSet to expand its claims, and the edit
// would take effect then. The next restart could leave a node's data behind.
func (r *Resolver) checkClaimTemplateChanges(ctx context.Context, group nodegroup.Group) {
	set := r.StatefulSet(ctx, group.Name)
	if set == nil || set.DeletionTimestamp != nil {
		return
	}

	remedy := fmt.Sprintf("Revert the edit; or delete StatefulSet %s with --cascade=orphan, "+
		"and the operator creates it again from the current spec. No data is moved", group.Name)

	unmatched := map[string]corev1.PersistentVolumeClaim{}
	for _, template := range set.Spec.VolumeClaimTemplates {
		unmatched[template.Name] = template
	}

	live := nodegroup.Live{StatefulSet: set}

	for i, volume := range live.Volumes(group) {
		if volume.Claim == nil {
			continue
		}

		template, exists := unmatched[volume.Name]
		delete(unmatched, volume.Name)

		// Naming a default claim in the spec is the way to resize it, so that is not reported as a renaming.
		isRenamed := volume.Name != group.Volumes[i].Name && !strings.HasPrefix(volume.Name, defaultClaimPrefix)

		switch {
		case !exists:
			r.Block(ReasonImmutable, volume.Field,
				"a StatefulSet cannot gain the claim template %s. %s", volume.Name, remedy)
		case !equalExceptForSize(template.Spec, volume.Claim.Spec):
			r.Block(ReasonImmutable, volume.Field,
				"only the size of claim template %s can change. %s", volume.Name, remedy)
		case isRenamed:
			r.Ignore(volume.Field+".name", "the claims at "+volume.Dir+" keep the name "+volume.Name)
		case !containsAll(template.Annotations, volume.Claim.Annotations):
			r.Ignore(volume.Field+".annotations",
				"claim template "+volume.Name+" keeps the annotations that it was created with")
		}
	}

	for _, template := range set.Spec.VolumeClaimTemplates {
		if _, isRemoved := unmatched[template.Name]; isRemoved {
			r.Block(ReasonImmutable, group.Field+".persistentVolumes",
				"a StatefulSet cannot lose the claim template %s. %s", template.Name, remedy)
		}
	}
}

func equalExceptForSize(a, b corev1.PersistentVolumeClaimSpec) bool {
	return equality.Semantic.DeepEqual(immutablePart(a), immutablePart(b))
}

func immutablePart(spec corev1.PersistentVolumeClaimSpec) corev1.PersistentVolumeClaimSpec {
	spec.Resources.Requests = nil

	// The API server fills in this default.
	if spec.VolumeMode == nil {
		spec.VolumeMode = new(corev1.PersistentVolumeFilesystem)
	}

	return spec
}

func containsAll(annotations, wanted map[string]string) bool {
	return labels.SelectorFromValidatedSet(wanted).Matches(labels.Set(annotations))
}
