package common

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// workload is a resource's StatefulSets, pods and claims, by name.
type workload struct {
	sets   map[string]*appsv1.StatefulSet
	pods   map[string]*corev1.Pod
	claims map[string]*corev1.PersistentVolumeClaim
	// strayClaims is true if a fresh look has found FE claims that the operator has not marked.
	strayClaims bool
}

func readWorkload(ctx context.Context, reader client.Reader, cluster nodegroup.Cluster) (workload, error) {
	var sets appsv1.StatefulSetList
	var running corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	for _, list := range []client.ObjectList{&sets, &running, &claims} {
		if err := reader.List(ctx, list, client.InNamespace(cluster.Namespace), client.MatchingLabels{
			nodegroup.ClusterLabel: cluster.Name,
			nodegroup.KindLabel:    cluster.Kind,
		}); err != nil {
			return workload{}, fmt.Errorf("listing the StatefulSets, pods and claims: %w", err)
		}
	}

	return workload{sets: byName(sets.Items), pods: byName(running.Items), claims: byName(claims.Items)}, nil
}

func byName[T any, P interface {
	*T
	GetName() string
}](items []T) map[string]P {
	result := map[string]P{}
	for i := range items {
		result[P(&items[i]).GetName()] = &items[i]
	}

	return result
}

// podsOf are by ordinal.
func (w workload) podsOf(group string) map[int]*corev1.Pod {
	result := map[int]*corev1.Pod{}
	for name, pod := range w.pods {
		if ordinal, found := doris.Ordinal(name, group); found && pod.Labels[nodegroup.GroupLabel] == group {
			result[ordinal] = pod
		}
	}

	return result
}

// live is a group as it stands.
func (w workload) live(g nodegroup.Group) nodegroup.Live {
	live := nodegroup.Live{StatefulSet: w.sets[g.Name]}

	running := w.podsOf(g.Name)
	for _, ordinal := range slices.Sorted(maps.Keys(running)) {
		live.Pod = cmp.Or(live.Pod, running[ordinal])
		live.Unclaimed = live.Unclaimed || len(g.UnclaimedDirs(running[ordinal])) > 0
	}

	return live
}

// hasImage reports whether a pod, or a template, was made with the group's image. One with no mark of its image may
// have had it rewritten, so its revision counts too.
func (s State[X]) hasImage(annotations map[string]string, pod corev1.PodSpec, g nodegroup.Group) bool {
	return nodegroup.ImageOf(annotations, pod) == g.Image || annotations[nodegroup.RevisionAnnotation] == s.Cluster.Revision(g)
}

// groups are as they are to be rendered now. The FEs keep their image until every other node has its own,
// since Kubernetes would otherwise upgrade any FE whose pod happens to go.
func (s State[X]) groups(w workload) []nodegroup.Group {
	groups := slices.Clone(s.Cluster.Groups)
	i := slices.IndexFunc(groups, func(g nodegroup.Group) bool { return g.Role == doris.FE })
	if i < 0 || w.sets[groups[i].Name] == nil || !s.surveyed() || s.intent.Founding {
		return groups
	}

	frontends := w.podsOf(groups[i].Name)
	for _, pod := range frontends {
		// The new image may be the cure; and an FE that is alone, with no volume, starts a new cluster anyway.
		if _, fatal := pods.Trouble(pod); fatal || len(frontends) == 1 && isEphemeral(pod, groups[i]) {
			return groups
		}
	}

	present := w.sets[groups[i].Name].Spec.Template
	comesFirst := func(g nodegroup.Group) bool { return g.Role != doris.FE && s.isUpgrading(w, g) }
	if !s.hasImage(present.Annotations, present.Spec, groups[i]) && slices.ContainsFunc(groups, comesFirst) {
		groups[i].Image = nodegroup.ImageOf(present.Annotations, present.Spec)
	}

	return groups
}

// isUpgrading lasts until all of a group's pods are ready with its image.
func (s State[X]) isUpgrading(w workload, g nodegroup.Group) bool {
	set := w.sets[g.Name]
	running := w.podsOf(g.Name)

	if set == nil {
		return false
	}

	for ordinal := range int(min(g.Replicas, ptr.Deref(set.Spec.Replicas, 0))) {
		pod := running[ordinal]
		if pod == nil || !pods.IsReady(pod) || !s.hasImage(pod.Annotations, pod.Spec, g) {
			return true
		}
	}

	return false
}

// describe puts what Kubernetes and Doris say into the terms of the decisions.
func (s State[X]) describe(w workload, survey doris.Survey) doris.Cluster {
	c := doris.Cluster{
		Namespace:     s.Cluster.Namespace,
		Mode:          s.Cluster.Mode,
		Survey:        survey,
		Intent:        s.intent,
		Account:       s.podAccount(),
		Guarded:       s.Cluster.IsGuarded(),
		Virgin:        !w.strayClaims && len(w.sets)+len(w.claims) == 0,
		AdminPassword: s.credentials.adminPassword,
		BrokenTablets: s.brokenTablets,
	}

	if !s.Obstacle.Done() {
		return c
	}

	consent := sha256.New()
	inSpec := map[string]bool{}
	for i, g := range s.groups(w) {
		final := s.Cluster.Revision(s.Cluster.Groups[i])
		_, _ = fmt.Fprintln(consent, final)
		group := s.describeGroup(w, g, s.Cluster.Revision(g))
		group.Held = g.Image != s.Cluster.Groups[i].Image
		inSpec[g.Name] = true
		c.Groups = append(c.Groups, group)
	}

	for _, name := range slices.Sorted(maps.Keys(w.sets)) {
		if !inSpec[name] {
			group := s.describeGroup(w, nodegroup.Group{
				Name:  name,
				Role:  doris.Role(w.sets[name].Labels[nodegroup.RoleLabel]),
				Field: "the removed group " + name,
			}, "")

			group.Removed = true
			c.Groups = append(c.Groups, group)
		}
	}

	c.Consent = fmt.Sprintf("%.4x", consent.Sum(nil))
	c.Consented = s.Resource.GetAnnotations()[doris.ConsentAnnotation] == c.Consent

	return c
}

func (s State[X]) describeGroup(w workload, g nodegroup.Group, revision string) doris.Group {
	group := doris.Group{
		Role:       g.Role,
		Name:       g.Name,
		Field:      g.Field,
		Replicas:   int(g.Replicas),
		Autoscaled: g.Autoscaled,
		Pods:       map[int]doris.Pod{},
	}

	if set := w.sets[g.Name]; set != nil {
		group.Exists = true
		group.Size = int(ptr.Deref(set.Spec.Replicas, 0))

		template := set.Spec.Template.Annotations
		isRendered := template[nodegroup.RevisionAnnotation] == revision && !g.HasOtherDataDirs(template)
		group.Current = isRendered && set.DeletionTimestamp == nil && set.Status.ObservedGeneration == set.Generation

		if g.Autoscaled {
			group.Replicas = group.Size
		}
	}

	for ordinal, pod := range w.podsOf(g.Name) {
		described := describePod(pod, g, revision, s.Now)
		described.LacksClaim = lacksClaim(pod, w.sets[g.Name])
		described.Outdated = described.Outdated || mayLackPullSecret(pod, w.sets[g.Name])
		group.Pods[ordinal] = described
	}

	return group
}

func (w workload) sortedPods() (sorted []*corev1.Pod) {
	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		sorted = append(sorted, w.pods[name])
	}

	return sorted
}
