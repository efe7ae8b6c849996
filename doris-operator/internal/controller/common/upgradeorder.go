package common

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// groupsToRender returns the groups of the spec, in the same order, as they are to be rendered in this pass.
//
// Doris needs the FEs to be upgraded last, so they keep their current image until every other node has its new one.
// If their template had the new image earlier, Kubernetes would upgrade any FE whose pod happened to be deleted.
func (s State) groupsToRender() []nodegroup.Group {
	groups := slices.Clone(s.Cluster.Groups)

	for i, group := range groups {
		if group.Role == doris.FE && s.mustDelayUpgrade(group) {
			template := s.workload.sets[group.Name].Spec.Template
			groups[i].Image = nodegroup.ImageOf(template.Annotations, template.Spec)
		}
	}

	return groups
}

// mustDelayUpgrade reports whether the FEs have a new image in the spec that their StatefulSet must not get yet.
func (s State) mustDelayUpgrade(frontends nodegroup.Group) bool {
	set := s.workload.sets[frontends.Name]
	if set == nil || !s.needsSurvey() || s.intent.Founding {
		return false
	}

	frontendPods := s.workload.podsOf(frontends.Name)
	for _, pod := range frontendPods {
		// The new image may be what mends this pod.
		if isFailing(pod) {
			return false
		}

		// A single FE with no volume starts a new cluster when it restarts, so the order does not matter.
		if len(frontendPods) == 1 && restartNeedsConsent(pod, frontends) {
			return false
		}
	}

	template := set.Spec.Template
	if s.hasImage(template.Annotations, template.Spec, frontends) {
		return false
	}

	return slices.ContainsFunc(s.Cluster.Groups, func(group nodegroup.Group) bool {
		return group.Role != doris.FE && s.isUpgrading(group)
	})
}

// isUpgrading is true until every pod that the group keeps is ready, and has the group's image.
func (s State) isUpgrading(group nodegroup.Group) bool {
	set := s.workload.sets[group.Name]
	if set == nil {
		return false
	}

	byOrdinal := s.workload.podsOf(group.Name)
	keptPods := min(group.Replicas, replicasOf(set))

	for ordinal := range int(keptPods) {
		pod := byOrdinal[ordinal]
		if pod == nil || !pods.IsReady(pod) {
			return true
		}

		if !s.hasImage(pod.Annotations, pod.Spec, group) {
			return true
		}
	}

	return false
}

// hasImage reports whether a pod or a template was created with the group's image.
func (s State) hasImage(annotations map[string]string, spec corev1.PodSpec, group nodegroup.Group) bool {
	if nodegroup.ImageOf(annotations, spec) == group.Image {
		return true
	}

	// A pod of release 0.1.0 has no annotation with its image, and an admission webhook may have rewritten the one in
	// its container. The revision covers the image too.
	return annotations[nodegroup.RevisionAnnotation] == s.Cluster.Revision(group)
}
