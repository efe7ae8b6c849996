package common

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// dorisCluster combines the state and a survey into the input of the decisions in package doris. While the state is
// invalid the result has no groups, so that no decision is made about any node.
func (s State) dorisCluster(survey doris.Survey) doris.Cluster {
	hasObjects := len(s.workload.sets) > 0 || len(s.workload.claims) > 0 || s.workload.hasFEClaims

	cluster := doris.Cluster{
		Namespace:       s.Cluster.Namespace,
		Mode:            s.Cluster.Mode,
		Survey:          survey,
		Intent:          s.intent,
		Account:         s.podAccount(),
		Guarded:         s.Cluster.IsGuarded(),
		NeverHadVolumes: !hasObjects,
		AdminPassword:   s.credentials.adminPassword,
		BrokenTablets:   s.brokenTablets,
	}

	if !s.IsValid() {
		return cluster
	}

	cluster.Groups = slices.Concat(s.groupsInSpec(), s.removedGroups())
	cluster.Consent = s.restartConsent()
	cluster.Consented = s.Resource.GetAnnotations()[doris.ConsentAnnotation] == cluster.Consent

	return cluster
}

// groupsInSpec returns one group for each of Cluster.Groups, in the same order.
func (s State) groupsInSpec() []doris.Group {
	var groups []doris.Group

	for i, rendered := range s.groupsToRender() {
		group := s.dorisGroup(rendered, s.Cluster.Revision(rendered))
		group.Held = rendered.Image != s.Cluster.Groups[i].Image

		groups = append(groups, group)
	}

	return groups
}

// removedGroups returns the groups that still have a StatefulSet, although the spec no longer has them.
func (s State) removedGroups() []doris.Group {
	var groups []doris.Group

	for _, name := range slices.Sorted(maps.Keys(s.workload.sets)) {
		if s.Cluster.Group(name) != nil {
			continue
		}

		removed := nodegroup.Group{
			Name:  name,
			Role:  doris.Role(s.workload.sets[name].Labels[nodegroup.RoleLabel]),
			Field: "the removed group " + name,
		}

		// A removed group has no revision to reach.
		group := s.dorisGroup(removed, "")
		group.Removed = true

		groups = append(groups, group)
	}

	return groups
}

// restartConsent returns the value with which a user allows restarts that erase data. It is a hash of all groups'
// revisions, so consent to one edit does not extend to the next.
func (s State) restartConsent() string {
	var revisions strings.Builder
	for _, group := range s.Cluster.Groups {
		revisions.WriteString(s.Cluster.Revision(group))
		revisions.WriteString("\n")
	}

	return consentValue(revisions.String())
}

// consentValue returns a hash that is short enough for a user to copy into an annotation.
func consentValue(text string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text)))
}

// dorisGroup describes a group whose pods should have the given revision.
func (s State) dorisGroup(group nodegroup.Group, revision string) doris.Group {
	result := doris.Group{
		Role:       group.Role,
		Name:       group.Name,
		Field:      group.Field,
		Replicas:   int(group.Replicas),
		Autoscaled: group.IsAutoscaled(),
		Pods:       map[int]doris.Pod{},
	}

	set := s.workload.sets[group.Name]
	if set != nil {
		result.Exists = true
		result.Size = int(replicasOf(set))
		result.Current = createsCurrentPods(set, group, revision)

		if group.IsAutoscaled() {
			result.Replicas = result.Size
		}
	}

	for ordinal, pod := range s.workload.podsOf(group.Name) {
		result.Pods[ordinal] = s.dorisPod(pod, group, revision)
	}

	return result
}

// createsCurrentPods reports whether a pod that is deleted now would come back up to date.
func createsCurrentPods(set *appsv1.StatefulSet, group nodegroup.Group, revision string) bool {
	if set.DeletionTimestamp != nil || set.Status.ObservedGeneration != set.Generation {
		return false
	}

	return isUpToDate(set.Spec.Template.Annotations, group, revision)
}

// isUpToDate judges a pod or a template by its annotations. The data directories are not part of the revision, so
// they are compared as well.
func isUpToDate(annotations map[string]string, group nodegroup.Group, revision string) bool {
	return annotations[nodegroup.RevisionAnnotation] == revision && !group.HasOtherDataDirs(annotations)
}
