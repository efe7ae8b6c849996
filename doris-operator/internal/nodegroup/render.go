package nodegroup

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	autoscalingv2ac "k8s.io/client-go/applyconfigurations/autoscaling/v2"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyv1ac "k8s.io/client-go/applyconfigurations/policy/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

// Kinds are those that Render and RenderNetworkPolicy return.
var Kinds = []component.Kind{
	{Object: &corev1.Secret{}},
	{Object: &networkingv1.NetworkPolicy{}},
	{Object: &corev1.Service{}, TakeOver: true, ReplaceOn: []string{"spec.clusterIP", "spec.clusterIPs"}},
	{Object: &appsv1.StatefulSet{}, TakeOver: true, ExpandVolumes: true},
	{Object: &policyv1.PodDisruptionBudget{}},
	{Object: &autoscalingv2.HorizontalPodAutoscaler{}, TakeOver: true},
}

// Marks are the labels by which the operator finds a group's StatefulSet, pods and claims.
func (c Cluster) Marks(g Group) map[string]string {
	return map[string]string{
		"app.kubernetes.io/managed-by": OperatorName,
		ClusterLabel:                   c.Name,
		KindLabel:                      c.Kind,
		RoleLabel:                      string(g.Role),
		GroupLabel:                     g.Name,
	}
}

// Revision changes when, and only when, the group's pods need a restart.
func (c Cluster) Revision(g Group) string {
	// Neither matters to a node that runs.
	g.StartEnv = nil
	g.Settings.StopSeconds = 0

	g.GuardResources = cmp.Or(g.GuardResources, guardResourcesInRevision())

	// A claim template keeps the name that it was created with.
	g.Volumes = slices.Clone(g.Volumes)
	for i := range g.Volumes {
		g.Volumes[i].Name = fmt.Sprint(i)
	}

	// By way of a map, so that the order of Kubernetes' own fields does not count.
	text, _ := json.Marshal(convert[map[string]any](convert[corev1ac.PodTemplateSpecApplyConfiguration](c.pod(g, ""))))

	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// Render returns a group's copy of its conf, Services, StatefulSet, disruption budget and autoscaler.
func (c Cluster) Render(g Group, live Live) (rendered []runtime.ApplyConfiguration) {
	revision := c.Revision(g)
	g = live.inherit(g)

	if g.hasConfCopy() {
		rendered = append(rendered, c.confCopy(g))
	}

	rendered = append(rendered, c.services(g)...)
	rendered = append(rendered, c.statefulSet(g, live, revision), c.budget(g, live))

	if g.Autoscaler != nil {
		rendered = append(rendered, c.autoscaler(g))
	}

	return rendered
}

func (c Cluster) autoscaler(g Group) runtime.ApplyConfiguration {
	target := autoscalingv2ac.CrossVersionObjectReference().WithAPIVersion("apps/v1").WithKind("StatefulSet").WithName(g.Name)
	spec := convert[autoscalingv2ac.HorizontalPodAutoscalerSpecApplyConfiguration](g.Autoscaler).WithScaleTargetRef(target)

	return autoscalingv2ac.HorizontalPodAutoscaler(g.AutoscalerName(), c.Namespace).WithLabels(c.objectLabels(g)).WithSpec(spec)
}

func (c Cluster) objectLabels(g Group) map[string]string {
	return labels.Merge(g.Labels, c.Marks(g))
}

// statefulSet restarts no pod: the rollout does that, knowing who is master and which tablets are healthy.
func (c Cluster) statefulSet(g Group, live Live, revision string) *appsv1ac.StatefulSetApplyConfiguration {
	const retain = appsv1.RetainPersistentVolumeClaimRetentionPolicyType

	guardImage := live.guardImage(revision)

	template := c.pod(g, guardImage)
	fit(&template, g, live.PullSecrets)

	template.Annotations[RevisionAnnotation] = revision
	template.Annotations[ImageAnnotation] = g.Image
	if g.Role == doris.FE && c.IsGuarded() {
		template.Annotations[guardImageAnnotation] = guardImage
	}

	// In a template it would have every FE recover at every start. It counts for the revision, as it always has.
	delete(template.Annotations, doris.RecoveryAnnotation)

	if dirs := g.DataDirsValue(); dirs != "" {
		template.Annotations[DataDirsAnnotation] = dirs
	}

	if g.hasConfCopy() {
		c.mountConfCopy(g, &template.Spec)
	}

	return appsv1ac.StatefulSet(g.Name, c.Namespace).WithLabels(c.objectLabels(g)).WithSpec(appsv1ac.StatefulSetSpec().
		WithReplicas(live.replicas(g)).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(g.Selector)).
		WithServiceName(g.PeerService).
		WithPodManagementPolicy(live.podManagement()).
		WithUpdateStrategy(appsv1ac.StatefulSetUpdateStrategy().WithType(appsv1.OnDeleteStatefulSetStrategyType)).
		WithPersistentVolumeClaimRetentionPolicy(appsv1ac.StatefulSetPersistentVolumeClaimRetentionPolicy().WithWhenDeleted(retain).WithWhenScaled(retain)).
		WithTemplate(convert[corev1ac.PodTemplateSpecApplyConfiguration](template)).
		WithVolumeClaimTemplates(c.claimTemplates(g, live)...))
}

func (c Cluster) claimTemplates(g Group, live Live) (templates []*corev1ac.PersistentVolumeClaimApplyConfiguration) {
	for _, volume := range g.Volumes {
		if volume.Claim == nil {
			continue
		}

		marks := c.Marks(g)
		annotations := volume.Claim.Annotations
		if i := live.template(volume.Name); i >= 0 {
			kept := live.StatefulSet.Spec.VolumeClaimTemplates[i]
			marks = kept.Labels
			annotations = kept.Annotations
		}

		templates = append(templates, (&corev1ac.PersistentVolumeClaimApplyConfiguration{}).WithName(volume.Name).WithLabels(marks).WithAnnotations(annotations).
			WithSpec(convert[corev1ac.PersistentVolumeClaimSpecApplyConfiguration](volume.Claim.Spec)))
	}

	slices.SortStableFunc(templates, func(a, b *corev1ac.PersistentVolumeClaimApplyConfiguration) int {
		return live.template(*a.Name) - live.template(*b.Name)
	})

	return templates
}

// budget lets one pod go even where there is only one, so that a node can always be drained in the end. It lets
// none go whose data would go with it, unless the spec has chosen that.
func (c Cluster) budget(g Group, live Live) runtime.ApplyConfiguration {
	erases := live.Unclaimed || len(live.UnclaimedDirsOfNewPods(g)) > 0

	maxUnavailable := intstr.FromInt32(1)
	if erases && !g.Storage.EmptyDir {
		maxUnavailable = intstr.FromInt32(0)
	}

	spec := policyv1ac.PodDisruptionBudgetSpec().
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(g.Selector)).
		WithMaxUnavailable(maxUnavailable)

	return policyv1ac.PodDisruptionBudget(g.Name, c.Namespace).WithLabels(c.objectLabels(g)).WithSpec(spec)
}

// convert moves a value between two types with the same JSON form, such as an API type and its apply configuration.
func convert[To any](from any) *To {
	to := new(To)
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, to)
	}

	if err != nil {
		panic(fmt.Sprintf("%T and %T have different JSON forms: %v", from, to, err))
	}

	return to
}
