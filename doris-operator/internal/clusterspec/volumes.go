package clusterspec

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// Claim completes the claim template at a field.
func (r *Resolver) Claim(
	field string, annotations map[string]string, spec corev1.PersistentVolumeClaimSpec,
) *nodegroup.Claim {
	if spec.Resources.Requests.Storage().Sign() <= 0 {
		r.Refuse(field+".persistentVolumeClaimSpec.resources.requests.storage", "must be a size, such as 100Gi")
	}

	if len(spec.AccessModes) == 0 {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}

	return &nodegroup.Claim{Annotations: annotations, Spec: spec}
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// NamesByDir names each directory after its last segment, with as many parents before that as it takes to
// differ from the earlier ones.
func NamesByDir(dirs []string) map[string]string {
	names := map[string]string{}
	taken := map[string]bool{}
	for _, dir := range dirs {
		if _, named := names[dir]; named {
			continue
		}

		var name string
		for _, segment := range slices.Backward(strings.Split(strings.ToLower(dir), "/")) {
			name = strings.Trim(notInNames.ReplaceAllString(segment, "-")+"-"+name, "-")
			if name != "" && !taken[name] {
				break
			}
		}

		names[dir] = name
		taken[name] = true
	}

	return names
}

// completeVolumes checks those that the spec names, and adds the defaults.
func (r *Resolver) completeVolumes(ctx context.Context, g *nodegroup.Group) {
	dirs := map[string]string{}
	names := map[string]bool{}

	for _, dir := range nodegroup.OwnDirs {
		dirs[dir] = "the operator"
	}

	for _, files := range g.Files {
		if slices.Contains(nodegroup.OwnDirs, files.Dir) {
			r.Refuse(files.Field, "the operator mounts %s itself. Choose another mountPath", files.Dir)
		}

		dirs[files.Dir] = files.Field
	}

	for _, volume := range g.Volumes {
		if other := dirs[volume.Dir]; other != "" {
			r.Refuse(volume.Field, "%s mounts %s too. Give each its own directory", other, volume.Dir)
		} else if volume.Claim != nil && (len(validation.IsDNS1123Label(volume.Name)) > 0 || strings.HasPrefix(volume.Name, nodegroup.OwnVolumePrefix)) {
			r.Refuse(volume.Field,
				"%q cannot name a volume. It takes a name of up to 63 lower-case letters, "+
					"digits and hyphens that does not start with %s", volume.Name, nodegroup.OwnVolumePrefix)
		} else if names[volume.Name] {
			r.Refuse(volume.Field, "two volumes would be named %s. Give each its own name", volume.Name)
		}

		dirs[volume.Dir] = volume.Field
		names[volume.Name] = true
	}

	if len(g.Settings.DataDirs) == 0 {
		return
	}

	present := r.presentPods(ctx, *g)
	if present == nil {
		r.keepDefaultClaims(ctx, g)
	}

	for _, volume := range defaultVolumes(*g, present) {
		if other := dirs[volume.Dir]; other != "" {
			r.Block(ReasonInvalidReference, g.Field,
				"%s has Doris write to %s, which %s mounts read-only. Move one of them",
				g.ConfFile(), volume.Dir, other)
		}

		g.Volumes = append(g.Volumes, volume)
	}

	unclaimed := (nodegroup.Live{}).UnclaimedDirsOfNewPods(*g)
	if len(unclaimed) > 0 && !g.Storage.EmptyDir {
		r.Warn(g.Field+".persistentVolumes",
			"%s is on no volume, so a node's data goes with its pod", strings.Join(unclaimed, " and "))
	}
}

// StatefulSet is nil unless the operator runs one of that name for the resource.
func (r *Resolver) StatefulSet(ctx context.Context, name string) *appsv1.StatefulSet {
	set := &appsv1.StatefulSet{}
	if err := r.Get(ctx, r.Here(name), set); err != nil {
		r.Fail(client.IgnoreNotFound(err))
		return nil
	}

	if set.Labels[nodegroup.ClusterLabel] != r.Cluster.Name || set.Labels[nodegroup.KindLabel] != r.Cluster.Kind {
		return nil
	}

	return set
}

// compareVolumes stops an edit that Kubernetes would refuse. It would otherwise slip in when the StatefulSet is
// created again for a larger size, and the next restart could leave a node's data behind.
func (r *Resolver) compareVolumes(ctx context.Context, g nodegroup.Group) {
	set := r.StatefulSet(ctx, g.Name)
	if set == nil || set.DeletionTimestamp != nil {
		return
	}

	remedy := fmt.Sprintf(
		"Revert the edit; or delete StatefulSet %s with --cascade=orphan, "+
			"and it is created again as the spec now has it. No data is moved", g.Name)

	present := map[string]corev1.PersistentVolumeClaim{}
	for _, template := range set.Spec.VolumeClaimTemplates {
		present[template.Name] = template
	}

	for i, volume := range (nodegroup.Live{StatefulSet: set}).Volumes(g) {
		template, exists := present[volume.Name]
		switch {
		case volume.Claim == nil:
			continue
		case !exists:
			r.Block(ReasonImmutable, volume.Field,
				"a StatefulSet cannot gain the claim template %s. %s", volume.Name, remedy)
		case !equality.Semantic.DeepEqual(fixedPart(template.Spec), fixedPart(volume.Claim.Spec)):
			r.Block(ReasonImmutable, volume.Field,
				"only the size of claim template %s can change. %s", volume.Name, remedy)
		case volume.Name != g.Volumes[i].Name && !strings.HasPrefix(volume.Name, defaultClaimPrefix):
			r.Ignore(volume.Field+".name", "the claims at "+volume.Dir+" keep the name "+volume.Name)
		case !labels.SelectorFromValidatedSet(volume.Claim.Annotations).Matches(labels.Set(template.Annotations)):
			r.Ignore(volume.Field+".annotations", "claim template "+volume.Name+" keeps those that it was created with")
		}

		delete(present, volume.Name)
	}

	for _, template := range set.Spec.VolumeClaimTemplates {
		if _, left := present[template.Name]; left {
			r.Block(ReasonImmutable, g.Field+".persistentVolumes",
				"a StatefulSet cannot lose the claim template %s. %s", template.Name, remedy)
		}
	}
}

func fixedPart(spec corev1.PersistentVolumeClaimSpec) corev1.PersistentVolumeClaimSpec {
	spec.Resources.Requests = nil
	if spec.VolumeMode == nil {
		spec.VolumeMode = new(corev1.PersistentVolumeFilesystem)
	}

	return spec
}
