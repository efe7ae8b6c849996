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
	// smallClaim is for metadata or a group-commit log, and largeClaim for tablets or a cache.
	smallClaim = "20Gi"
	largeClaim = "100Gi"

	defaultClaimPrefix = nodegroup.OwnVolumePrefix + "data-"
	// longestClaimSuffix keeps a volume's name within 63 characters.
	longestClaimSuffix = 48
)

// presentPods returns nil for a new group. It asks the API server before it says so, since the cache lacks what
// Apache's operator has made, and a StatefulSet is gone for a moment while its claims grow.
func (r *Resolver) presentPods(ctx context.Context, g nodegroup.Group) *corev1.PodTemplateSpec {
	if set := r.StatefulSet(ctx, g.Name); set != nil {
		return &set.Spec.Template
	}

	set := &appsv1.StatefulSet{}
	err := r.Live().Get(ctx, r.Here(g.Name), set)
	if err == nil {
		return &set.Spec.Template
	}

	if !apierrors.IsNotFound(err) {
		r.Fail(fmt.Errorf("reading StatefulSet %s: %w", g.Name, err))
		return nil
	}

	var running corev1.PodList
	if err := r.Live().List(ctx, &running, client.InNamespace(r.Cluster.Namespace), client.MatchingLabels(g.Selector)); err != nil {
		r.Fail(fmt.Errorf("listing the pods of %s: %w", g.Name, err))
		return nil
	}

	for _, pod := range running.Items {
		if pod.DeletionTimestamp == nil {
			return nodegroup.Live{Pod: &pod}.Template()
		}
	}

	return nil
}

// defaultVolumes are for the directories that the spec gives none. Where the present pods have no claim, they
// stay as they are: another volume would restart them, and that would erase them.
func defaultVolumes(g nodegroup.Group, present *corev1.PodTemplateSpec) (added []nodegroup.Volume) {
	for i, dir := range stateAndDataDirs(g) {
		covers := func(volume nodegroup.Volume) bool { return nodegroup.Covers(volume.Dir, dir) }
		isStateDir := i < len(g.Settings.StateDirs)

		switch {
		case slices.ContainsFunc(g.Volumes, covers), slices.ContainsFunc(added, covers):
		case getsClaim(g, dir, present):
			added = append(added, nodegroup.Volume{
				Field: g.Field + ".persistentVolumes",
				Name:  defaultClaimName(g, dir),
				Dir:   dir,
				Claim: defaultClaim(g, isStateDir),
			})
		case isStateDir, present == nil, mountsAt(present, dir):
			added = append(added, nodegroup.Volume{Name: fmt.Sprint(nodegroup.OwnVolumePrefix, "state-", i), Dir: dir})
		}
	}

	return added
}

func stateAndDataDirs(g nodegroup.Group) []string {
	return slices.Concat(g.Settings.StateDirs, conf.MountPoints(g.Settings.DataDirs))
}

func defaultClaimName(g nodegroup.Group, dir string) string {
	name := NamesByDir(stateAndDataDirs(g))[dir]

	return defaultClaimPrefix + strings.TrimSuffix(name[:min(len(name), longestClaimSuffix)], "-")
}

// keepDefaultClaims is for a group that is created again over its claims. If they began as default ones, they have
// kept that name, whatever the spec has called them since.
func (r *Resolver) keepDefaultClaims(ctx context.Context, g *nodegroup.Group) {
	exists := func(template string) bool {
		err := r.Live().Get(ctx, r.Here(template+"-"+g.Name+"-0"), &corev1.PersistentVolumeClaim{})
		r.Fail(client.IgnoreNotFound(err))

		return err == nil
	}

	for i, volume := range g.Volumes {
		if volume.Claim == nil || !slices.Contains(stateAndDataDirs(*g), volume.Dir) {
			continue
		}

		if name := defaultClaimName(*g, volume.Dir); exists(name) && !exists(volume.Name) {
			g.Volumes[i].Name = name
		}
	}
}

func getsClaim(g nodegroup.Group, dir string, present *corev1.PodTemplateSpec) bool {
	switch {
	case g.Storage.EmptyDir:
		return false
	case present == nil, nodegroup.IsOnClaim(present.Spec, dir):
		return true
	case slices.Contains(conf.MountPoints(g.Settings.DataDirs), dir):
		// The present pods have nothing to lose in a directory that the conf has only just named.
		return !slices.Contains(conf.MountPoints(g.DataDirsOf(present.Annotations)), dir)
	}

	// A cache that moves keeps its kind of volume.
	return slices.ContainsFunc(nodegroup.DorisContainer(present.Spec).VolumeMounts, func(mount corev1.VolumeMount) bool {
		return strings.HasPrefix(mount.Name, defaultClaimPrefix)
	})
}

func mountsAt(pods *corev1.PodTemplateSpec, dir string) bool {
	return slices.ContainsFunc(nodegroup.DorisContainer(pods.Spec).VolumeMounts, func(mount corev1.VolumeMount) bool {
		return mount.MountPath == dir && strings.HasPrefix(mount.Name, nodegroup.OwnVolumePrefix)
	})
}

// defaultClaim takes the storage class of the group's first own claim, since there may be no default class.
func defaultClaim(g nodegroup.Group, isStateDir bool) *nodegroup.Claim {
	holdsTablets := g.Role != doris.FE && g.HoldsReplicas()

	size := smallClaim
	if isStateDir && (holdsTablets || g.Role == doris.Compute) {
		size = largeClaim
	}

	spec := corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}},
	}

	i := slices.IndexFunc(g.Volumes, func(volume nodegroup.Volume) bool { return volume.Claim != nil })
	if i >= 0 {
		spec.StorageClassName = g.Volumes[i].Claim.Spec.StorageClassName
	}

	return &nodegroup.Claim{Spec: spec}
}
