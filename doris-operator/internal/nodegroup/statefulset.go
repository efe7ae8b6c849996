package nodegroup

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

func (c Cluster) renderStatefulSet(group Group, live Live, revision string) runtime.ApplyConfiguration {
	// Kubernetes restarts no pod. The operator does that, since it knows which FE is the master and whether the
	// tablets are healthy.
	updateStrategy := appsv1ac.StatefulSetUpdateStrategy().WithType(appsv1.OnDeleteStatefulSetStrategyType)

	retainClaims := appsv1ac.StatefulSetPersistentVolumeClaimRetentionPolicy().
		WithWhenDeleted(appsv1.RetainPersistentVolumeClaimRetentionPolicyType).
		WithWhenScaled(appsv1.RetainPersistentVolumeClaimRetentionPolicyType)

	template := c.statefulSetTemplate(group, live, revision)

	spec := appsv1ac.StatefulSetSpec().
		WithReplicas(live.replicas(group)).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(group.Selector)).
		WithServiceName(group.PeerService).
		WithPodManagementPolicy(live.podManagementPolicy()).
		WithUpdateStrategy(updateStrategy).
		WithPersistentVolumeClaimRetentionPolicy(retainClaims).
		WithTemplate(convert.Must[*corev1ac.PodTemplateSpecApplyConfiguration](template)).
		WithVolumeClaimTemplates(c.claimTemplates(group, live)...)

	return appsv1ac.StatefulSet(group.Name, c.Namespace).
		WithLabels(c.objectLabels(group)).
		WithSpec(spec)
}

// statefulSetTemplate completes podTemplate with everything that is not part of the revision.
func (c Cluster) statefulSetTemplate(group Group, live Live, revision string) corev1.PodTemplateSpec {
	guardImage := live.guardImage(revision)

	template := c.podTemplate(group, guardImage)
	addNamespaceDefaults(&template, group, live.PullSecrets)

	template.Annotations[RevisionAnnotation] = revision
	template.Annotations[ImageAnnotation] = group.Image

	if c.hasGuard(group) {
		template.Annotations[guardImageAnnotation] = guardImage
	}

	if dataDirs := group.dataDirsAnnotationValue(); dataDirs != "" {
		template.Annotations[DataDirsAnnotation] = dataDirs
	}

	// In a template, this annotation would make every FE recover at every start. It is removed only here, because
	// release 0.1.0 included it in the revision.
	delete(template.Annotations, doris.RecoveryAnnotation)

	if group.hasConfCopy() {
		c.mountConfCopy(group, &template.Spec)
	}

	return template
}

// addNamespaceDefaults lets a pod start in a namespace that has a service mesh, a quota or a private registry.
// These defaults matter only when a pod starts, so they are not part of the revision.
func addNamespaceDefaults(template *corev1.PodTemplateSpec, group Group, pullSecrets pods.PullSecrets) {
	template.Annotations = labels.Merge(pods.MeshAnnotations(), template.Annotations)
	template.Spec.ImagePullSecrets = pullSecrets.Or(template.Spec.ImagePullSecrets)

	// A pod is charged for its init containers or for its other containers, whichever need more. So copying Doris's
	// resources costs nothing, keeps the pod's QoS class, and meets every LimitRange and quota that Doris meets.
	for i := range template.Spec.InitContainers {
		container := &template.Spec.InitContainers[i]

		if len(container.Resources.Requests) == 0 && len(container.Resources.Limits) == 0 {
			container.Resources = RequestsAndLimits(group.Pod.ResourceRequirements)
		}
	}
}

// claimTemplates keeps the order, labels and annotations of an existing StatefulSet's templates, because Kubernetes
// does not let them change.
func (c Cluster) claimTemplates(group Group, live Live) []*corev1ac.PersistentVolumeClaimApplyConfiguration {
	var templates []*corev1ac.PersistentVolumeClaimApplyConfiguration

	for _, volume := range group.Volumes {
		if volume.Claim == nil {
			continue
		}

		claimLabels := c.TrackingLabels(group)
		claimAnnotations := volume.Claim.Annotations

		if i := live.claimTemplateIndex(volume.Name); i >= 0 {
			existing := live.StatefulSet.Spec.VolumeClaimTemplates[i]
			claimLabels = existing.Labels
			claimAnnotations = existing.Annotations
		}

		template := &corev1ac.PersistentVolumeClaimApplyConfiguration{}
		template.
			WithName(volume.Name).
			WithLabels(claimLabels).
			WithAnnotations(claimAnnotations).
			WithSpec(convert.Must[*corev1ac.PersistentVolumeClaimSpecApplyConfiguration](volume.Claim.Spec))

		templates = append(templates, template)
	}

	slices.SortStableFunc(templates, func(a, b *corev1ac.PersistentVolumeClaimApplyConfiguration) int {
		return cmp.Compare(live.claimTemplateIndex(*a.Name), live.claimTemplateIndex(*b.Name))
	})

	return templates
}
