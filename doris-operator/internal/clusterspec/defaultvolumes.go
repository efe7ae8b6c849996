package clusterspec

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

const (
	// smallClaimSize is for metadata or a group-commit log.
	smallClaimSize = "20Gi"
	// largeClaimSize is for tablets or a cache.
	largeClaimSize = "100Gi"

	defaultClaimPrefix = nodegroup.OperatorVolumePrefix + "data-"
	// maxClaimSuffixLength keeps a volume's name within 63 characters.
	maxClaimSuffixLength = 48
)

// addDefaultVolumes gives the group a volume for each data directory that has none in the spec. mountedBy is the
// result of checkMounts.
func (r *Resolver) addDefaultVolumes(ctx context.Context, group *nodegroup.Group, mountedBy map[string]string) {
	if len(group.Settings.DataDirs) == 0 {
		return
	}

	currentPods := r.currentPodTemplate(ctx, *group)
	if currentPods == nil {
		r.keepDefaultClaimNames(ctx, group)
	}

	for _, volume := range defaultVolumes(*group, currentPods) {
		if other := mountedBy[volume.Dir]; other != "" {
			r.Block(ReasonInvalidReference, group.Field,
				"%s makes Doris write to %s, which %s mounts read-only. Move one of them",
				group.ConfFile(), volume.Dir, other)
		}

		group.Volumes = append(group.Volumes, volume)
	}

	ephemeralDirs := nodegroup.Live{}.EphemeralDirsOfNewPods(*group)
	if len(ephemeralDirs) > 0 && !group.Storage.EmptyDir {
		r.Warn(group.Field+".persistentVolumes",
			"%s is on no volume, so a node's data is lost with its pod", strings.Join(ephemeralDirs, " and "))
	}
}

// currentPodTemplate returns the template of the group's existing pods, or nil for a new group.
//
// It asks the API server before it calls a group new. The cache lacks what Apache's operator has created, and a
// StatefulSet is gone for a moment while its claims are expanded.
func (r *Resolver) currentPodTemplate(ctx context.Context, group nodegroup.Group) *corev1.PodTemplateSpec {
	if cached := r.StatefulSet(ctx, group.Name); cached != nil {
		return &cached.Spec.Template
	}

	set := &appsv1.StatefulSet{}

	err := r.Source.Live().Get(ctx, r.LocalKey(group.Name), set)
	if apierrors.IsNotFound(err) {
		return r.templateOfRemainingPod(ctx, group)
	}

	if err != nil {
		r.Fail(fmt.Errorf("reading StatefulSet %s: %w", group.Name, err))
		return nil
	}

	return &set.Spec.Template
}

// templateOfRemainingPod looks at the pods of a group that has no StatefulSet. It returns nil if none will stay.
func (r *Resolver) templateOfRemainingPod(ctx context.Context, group nodegroup.Group) *corev1.PodTemplateSpec {
	var pods corev1.PodList

	err := r.Source.Live().List(ctx, &pods,
		client.InNamespace(r.Cluster.Namespace), client.MatchingLabels(group.Selector))
	if err != nil {
		r.Fail(fmt.Errorf("listing the pods of %s: %w", group.Name, err))
		return nil
	}

	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			return nodegroup.Live{Pod: &pod}.Template()
		}
	}

	return nil
}

// keepDefaultClaimNames lets a group that is created again find the claims that it left. Claims that began as
// default claims still have the default name, even if the spec has named the volume since.
func (r *Resolver) keepDefaultClaimNames(ctx context.Context, group *nodegroup.Group) {
	for i, volume := range group.Volumes {
		if volume.Claim == nil || !slices.Contains(dirsNeedingVolumes(*group), volume.Dir) {
			continue
		}

		defaultName := defaultClaimName(*group, volume.Dir)

		hasDefaultClaim := r.firstPodHasClaim(ctx, *group, defaultName)
		if !hasDefaultClaim {
			continue
		}

		hasNamedClaim := r.firstPodHasClaim(ctx, *group, volume.Name)
		if !hasNamedClaim {
			group.Volumes[i].Name = defaultName
		}
	}
}

// firstPodHasClaim reports whether the claim exists that a template gives the group's pod with ordinal 0.
func (r *Resolver) firstPodHasClaim(ctx context.Context, group nodegroup.Group, template string) bool {
	name := nodegroup.ClaimName(template, group.Name+"-0")

	err := r.Source.Live().Get(ctx, r.LocalKey(name), &corev1.PersistentVolumeClaim{})
	if client.IgnoreNotFound(err) != nil {
		r.Fail(fmt.Errorf("reading PersistentVolumeClaim %s: %w", name, err))
	}

	return err == nil
}

// defaultVolumes returns volumes for the directories that have none in the spec. currentPods is nil for a new group.
//
// Where the current pods keep a directory outside a claim, it stays that way. Adding a claim would restart the pods,
// and the restart would erase their data.
func defaultVolumes(group nodegroup.Group, currentPods *corev1.PodTemplateSpec) []nodegroup.Volume {
	var added []nodegroup.Volume

	for i, dir := range dirsNeedingVolumes(group) {
		if anyCovers(group.Volumes, dir) || anyCovers(added, dir) {
			continue
		}

		switch {
		case getsDefaultClaim(group, dir, currentPods):
			added = append(added, nodegroup.Volume{
				Field: group.Field + ".persistentVolumes",
				Name:  defaultClaimName(group, dir),
				Dir:   dir,
				Claim: defaultClaim(group, dir),
			})
		case getsEmptyDir(group, dir, currentPods):
			added = append(added, nodegroup.Volume{
				Name: fmt.Sprintf("%sstate-%d", nodegroup.OperatorVolumePrefix, i),
				Dir:  dir,
			})
		}
	}

	return added
}

// dirsNeedingVolumes returns the directories for metadata, tablets, caches and group-commit logs. It may list one
// twice. Its order decides the names of the default volumes.
func dirsNeedingVolumes(group nodegroup.Group) []string {
	return slices.Concat(group.Settings.StateDirs, conf.MountPoints(group.Settings.DataDirs))
}

func anyCovers(volumes []nodegroup.Volume, dir string) bool {
	return slices.ContainsFunc(volumes, func(volume nodegroup.Volume) bool {
		return nodegroup.Covers(volume.Dir, dir)
	})
}

func getsDefaultClaim(group nodegroup.Group, dir string, currentPods *corev1.PodTemplateSpec) bool {
	if group.Storage.EmptyDir {
		return false
	}

	if currentPods == nil || nodegroup.IsOnClaim(currentPods.Spec, dir) {
		return true
	}

	dataDirs := conf.MountPoints(group.Settings.DataDirs)
	if slices.Contains(dataDirs, dir) {
		// The current pods have nothing to lose in a directory that the conf has only just named.
		currentDataDirs := conf.MountPoints(group.DataDirsOf(currentPods.Annotations))

		return !slices.Contains(currentDataDirs, dir)
	}

	// What remains is a cache. When it moves, it gets a claim if the group already uses default claims.
	return slices.ContainsFunc(dorisMounts(currentPods), func(mount corev1.VolumeMount) bool {
		return strings.HasPrefix(mount.Name, defaultClaimPrefix)
	})
}

// getsEmptyDir decides about a directory that gets no claim. Release 0.1.0 gave an emptyDir only to the StateDirs.
// Adding one to an existing pod for any other directory would change its revision.
func getsEmptyDir(group nodegroup.Group, dir string, currentPods *corev1.PodTemplateSpec) bool {
	if currentPods == nil || slices.Contains(group.Settings.StateDirs, dir) {
		return true
	}

	return slices.ContainsFunc(dorisMounts(currentPods), func(mount corev1.VolumeMount) bool {
		return mount.MountPath == dir && strings.HasPrefix(mount.Name, nodegroup.OperatorVolumePrefix)
	})
}

func dorisMounts(template *corev1.PodTemplateSpec) []corev1.VolumeMount {
	return nodegroup.DorisContainer(template.Spec).VolumeMounts
}

func defaultClaimName(group nodegroup.Group, dir string) string {
	names := NamesByDir(dirsNeedingVolumes(group))

	suffix := names[dir]
	if len(suffix) > maxClaimSuffixLength {
		suffix = suffix[:maxClaimSuffixLength]
	}

	return defaultClaimPrefix + strings.TrimSuffix(suffix, "-")
}

func defaultClaim(group nodegroup.Group, dir string) *nodegroup.Claim {
	size := resource.MustParse(defaultClaimSize(group, dir))

	return &nodegroup.Claim{
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			StorageClassName: firstStorageClass(group),
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: size},
			},
		},
	}
}

func defaultClaimSize(group nodegroup.Group, dir string) string {
	if !slices.Contains(group.Settings.StateDirs, dir) {
		return smallClaimSize
	}

	holdsTablets := group.IsBackend() && group.HoldsReplicas()
	holdsCache := group.Role == doris.Compute

	if holdsTablets || holdsCache {
		return largeClaimSize
	}

	return smallClaimSize
}

// firstStorageClass returns the class of the first claim in the group's spec. Default claims use it too, because the
// Kubernetes cluster may have no default class.
func firstStorageClass(group nodegroup.Group) *string {
	for _, volume := range group.Volumes {
		if volume.Claim != nil {
			return volume.Claim.Spec.StorageClassName
		}
	}

	return nil
}
