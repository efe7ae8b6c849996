package component_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var dbLabels = map[string]string{"app": "db"}

// claimNames are the PVC of the one member, the PVC of a member that was scaled away, and a PVC that only looks alike.
var claimNames = []string{"data-db-0", "data-db-1", "data-db-copy"}

func claimSpec(size, class string) *corev1ac.PersistentVolumeClaimSpecApplyConfiguration {
	requests := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}

	return corev1ac.PersistentVolumeClaimSpec().
		WithAccessModes(corev1.ReadWriteOnce).
		WithStorageClassName(class).
		WithResources(corev1ac.VolumeResourceRequirements().WithRequests(requests))
}

// statefulSet returns a component with one StatefulSet. It reads the site's page as "image" or "image,volume size".
func statefulSet() siteComponent {
	return siteComponent{
		Name: "db",
		Owns: kinds{{Object: &appsv1.StatefulSet{}, ExpandVolumes: true}},
		Render: func(s site) (rendered, error) {
			image, size, _ := strings.Cut(s.Spec.Page, ",")
			if size == "" {
				size = "1Gi"
			}

			claim := &corev1ac.PersistentVolumeClaimApplyConfiguration{}
			claim.WithName("data").WithSpec(claimSpec(size, s.Namespace))

			container := corev1ac.Container().WithName("db").WithImage(image)
			template := corev1ac.PodTemplateSpec().
				WithLabels(dbLabels).
				WithSpec(corev1ac.PodSpec().WithContainers(container))

			setSpec := appsv1ac.StatefulSetSpec().
				WithReplicas(s.Spec.Replicas).
				WithSelector(metav1ac.LabelSelector().WithMatchLabels(dbLabels)).
				WithVolumeClaimTemplates(claim).
				WithTemplate(template)

			return rendered{appsv1ac.StatefulSet("db", s.Namespace).WithSpec(setSpec)}, nil
		},
	}
}

// newVolumeHarness returns a harness with a StatefulSet of one replica, and a bound PVC for each of claimNames.
func newVolumeHarness(t *testing.T, expandable bool) *harness {
	h := newHarness(t, statefulSet())
	h.create(&storagev1.StorageClass{
		ObjectMeta:           metav1.ObjectMeta{Name: h.key.Namespace},
		Provisioner:          "example.quartet.dev/a",
		AllowVolumeExpansion: &expandable,
	})

	h.pass()

	for _, name := range claimNames {
		claim := corev1ac.PersistentVolumeClaim(name, h.key.Namespace).
			WithLabels(dbLabels).
			WithSpec(claimSpec("1Gi", h.key.Namespace))
		h.Expect(h.admin.Apply(h.ctx, claim, client.FieldOwner("test"))).To(Succeed())

		bound := get[corev1.PersistentVolumeClaim](h, name)
		bound.Status.Phase = corev1.ClaimBound
		h.Expect(h.admin.Status().Update(h.ctx, bound)).To(Succeed())
	}

	return h
}

func (h *harness) claimSizes() []string {
	var sizes []string

	for _, name := range claimNames {
		claim := get[corev1.PersistentVolumeClaim](h, name)
		sizes = append(sizes, claim.Spec.Resources.Requests.Storage().String())
	}

	return sizes
}

func TestVolumesExpandWithoutTouchingPods(t *testing.T) {
	h := newVolumeHarness(t, true)
	h.setPage("one,2Gi")
	h.pass()
	h.Expect(h.claimSizes()).To(Equal([]string{"2Gi", "2Gi", "1Gi"}))
	h.Expect(get[appsv1.StatefulSet](h, "db").Finalizers).
		To(ConsistOf(metav1.FinalizerOrphanDependents), "the pods are orphaned, not deleted")

	h.restart()
	h.pass()
	h.Expect(h.condition("Reconciling")).To(HavePrefix("True ChildTerminating"))

	// No garbage collector runs here, so the test ends the deletion.
	edit(h, "db", func(s *appsv1.StatefulSet) { s.Finalizers = nil })
	h.restart()
	h.pass()

	template := get[appsv1.StatefulSet](h, "db").Spec.VolumeClaimTemplates[0]
	h.Expect(template.Spec.Resources.Requests.Storage().String()).To(Equal("2Gi"))
	h.Expect(h.condition("Ready")).To(HavePrefix("True"))
	h.Expect(h.pass()).To(BeEmpty())

	h.setPage("one,1Gi")
	h.pass()
	h.Expect(h.condition("Stalled")).To(HavePrefix("True VolumeCannotShrink: claim data-db-0"))
	h.Expect(get[appsv1.StatefulSet](h, "db").DeletionTimestamp).To(BeNil())
}

func TestAClassThatCannotExpandSaysSoAndHoldsNoOtherEdit(t *testing.T) {
	h := newVolumeHarness(t, false)
	h.setPage("two,2Gi")
	h.pass()
	h.Expect(h.condition("Stalled")).
		To(And(HavePrefix("True VolumeNotExpandable"), ContainSubstring("allowVolumeExpansion")))
	h.Expect(h.claimSizes()).To(HaveEach("1Gi"))

	set := get[appsv1.StatefulSet](h, "db")
	h.Expect(set.DeletionTimestamp).To(BeNil())
	h.Expect(set.Spec.Template.Spec.Containers[0].Image).To(Equal("two"))
	h.Expect(h.pass()).To(BeEmpty())

	h.setPage("two,1024Mi")
	h.pass()
	h.Expect(h.condition("Ready")).To(HavePrefix("True"))
}

func TestAStatefulSetIsNotDeletedForAReplacementThatWouldBeRefused(t *testing.T) {
	h := newVolumeHarness(t, true)
	h.setPage(",2Gi")
	h.pass()
	h.Expect(h.condition("Stalled")).To(HavePrefix("True ChildRefused"))
	h.Expect(get[appsv1.StatefulSet](h, "db").DeletionTimestamp).To(BeNil())
}
