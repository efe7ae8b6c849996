package etcd

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
)

func checkMetadata(next desiredCluster) field.ErrorList {
	problems := checkLabelsAndAnnotations(specPath, next.Spec.Labels, next.Spec.Annotations)

	if service := next.Spec.Etcd.ClientService; service != nil {
		at := etcdPath.Child("clientService")
		problems = append(problems, checkLabelsAndAnnotations(at, service.Labels, service.Annotations)...)
	}

	// The agent takes its orders from these annotations.
	for _, reserved := range []string{member.OrderAnnotation, member.BackupRequestAnnotation} {
		if _, isSet := next.Spec.Annotations[reserved]; isSet {
			at := specPath.Child("annotations").Key(reserved)
			problems = append(problems, invalid.Field(at, "is set by the operator; remove it"))
		}
	}

	return problems
}

func checkLabelsAndAnnotations(at *field.Path, labelSet, annotations map[string]string) field.ErrorList {
	found := slices.Concat(
		metav1validation.ValidateLabels(labelSet, at.Child("labels")),
		apivalidation.ValidateAnnotations(annotations, at.Child("annotations")),
	)

	// They come in the order of a map, which would change the status on every pass.
	slices.SortFunc(found, func(a, b *field.Error) int {
		return strings.Compare(a.Error(), b.Error())
	})

	var problems field.ErrorList
	for _, problem := range found {
		problems = append(problems, invalid.Field(field.NewPath(problem.Field), "%s", problem.ErrorBody()))
	}

	return problems
}

func checkPodSettings(next desiredCluster) field.ErrorList {
	spec := next.Spec

	settings := v1alpha1.PodSettings{
		ImagePullSecrets:          spec.ImagePullSecrets,
		ServiceAccountAnnotations: spec.ServiceAccountAnnotations,
		SchedulingConstraints:     spec.SchedulingConstraints,
		PriorityClassName:         ptr.Deref(spec.PriorityClassName, ""),
	}

	return slices.Concat(
		podspec.CheckSettings(settings),
		podspec.CheckRequests(etcdPath.Child("resources"), spec.Etcd.Resources),
		podspec.CheckRequests(backupPath.Child("resources"), spec.Backup.Resources),
	)
}

// checkVolumes keeps the user's volumes and mounts apart from the operator's.
func checkVolumes(next desiredCluster) field.ErrorList {
	reservedNames := slices.Clone(operatorVolumes)
	reservedPaths := []string{member.DataMount, member.ConfigMount, member.RunMount, member.OrderMount, tlsMountRoot}

	if hasStore(next.Spec) {
		for _, storeMount := range next.storeAccess().Mounts {
			reservedNames = append(reservedNames, *storeMount.Name)
			reservedPaths = append(reservedPaths, *storeMount.MountPath)
		}
	}

	return slices.Concat(
		checkVolumeNames(next, reservedNames),
		checkMounts(next, etcdPath, next.Spec.Etcd.VolumeMounts, reservedPaths),
		checkMounts(next, backupPath, next.Spec.Backup.VolumeMounts, reservedPaths),
	)
}

func checkVolumeNames(next desiredCluster, reservedNames []string) field.ErrorList {
	dataVolume := next.claimTemplateName()

	var problems field.ErrorList

	if slices.Contains(reservedNames, dataVolume) {
		problems = append(problems, invalid.Field(specPath.Child("volumeClaimTemplate"),
			"%q is the name of one of the operator's own volumes; create the Etcd with another", dataVolume))
	}

	for i, volume := range next.Spec.Volumes {
		if volume.Name == dataVolume || slices.Contains(reservedNames, volume.Name) {
			problems = append(problems, invalid.Field(specPath.Child("volumes").Index(i).Child("name"),
				"%q is taken by one of the operator's own volumes; choose another", volume.Name))
		}
	}

	return problems
}

func checkMounts(
	next desiredCluster, container *field.Path, mounts []corev1.VolumeMount, reservedPaths []string,
) field.ErrorList {
	var problems field.ErrorList

	for i, userMount := range mounts {
		at := container.Child("volumeMounts").Index(i)

		if !hasVolume(next.Spec.Volumes, userMount.Name) {
			problems = append(problems, invalid.Field(at.Child("name"),
				"there is no volume %q; add it to spec.volumes", userMount.Name))
		}

		target := path.Join("/", userMount.MountPath)

		for _, reserved := range reservedPaths {
			if target == reserved || strings.HasPrefix(target, reserved+"/") {
				problems = append(problems, invalid.Field(at.Child("mountPath"),
					"would hide the member's own %s; mount it elsewhere", reserved))
			}
		}
	}

	return problems
}

func hasVolume(volumes []corev1.Volume, name string) bool {
	return slices.ContainsFunc(volumes, func(volume corev1.Volume) bool {
		return volume.Name == name
	})
}

func checkEnv(next desiredCluster) field.ErrorList {
	reserved := []string{member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv}

	var problems field.ErrorList

	for i, variable := range next.Spec.Etcd.Env {
		if slices.Contains(reserved, variable.Name) {
			problems = append(problems, invalid.Field(etcdPath.Child("env").Index(i).Child("name"),
				"the operator sets %s itself; remove it", variable.Name))
		}
	}

	return problems
}

// checkNodeAccess keeps a tenant from reaching the node through a volume that the operator mounts for them.
func checkNodeAccess(state State, next desiredCluster) field.ErrorList {
	allowed := storeaccess.HostRoots(state.Settings.HostPathRoots)

	var problems field.ErrorList

	for i, volume := range next.Spec.Volumes {
		at := specPath.Child("volumes").Index(i)

		switch {
		case volume.HostPath != nil:
			problems = append(problems, allowed.Check(at.Child("hostPath", "path"), volume.HostPath.Path)...)
		case volume.GitRepo != nil, volume.FlexVolume != nil:
			problems = append(problems, invalid.Field(at,
				"gitRepo and flexVolume run programs on the node; use another kind of volume"))
		}
	}

	if hasStore(next.Spec) {
		at := backupPath.Child("store")
		problems = append(problems, allowed.CheckStore(at, *next.Spec.Backup.Store, state.storeSecret())...)
	}

	return problems
}
