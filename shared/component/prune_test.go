package component_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func TestAChildIsPrunedOnlyAfterItsComponentRendered(t *testing.T) {
	var prerequisite outcome.Outcome
	var failure error

	optional := whileExposed(pageComponent("a", "gate"))
	render := optional.Render
	optional.Render = func(s site) (rendered, error) {
		if failure != nil {
			return nil, failure
		}

		return render(s)
	}

	h := newHarness(t, actionWithOutcome("gate", &prerequisite), optional)
	h.setExpose(true)
	h.pass()
	h.setExpose(false)

	prerequisite = outcome.Waiting("Busy", "busy")
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil(), "a skipped component is not an empty one")

	prerequisite = outcome.Done()
	failure = errors.New("broken")
	_, err := h.tryPass()
	h.Expect(err).To(MatchError(failure))
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil(), "nor is a failed one")

	failure = nil
	h.restart()
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a")).To(BeNil())
}

func TestACopyOfAChildIsNotPruned(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.pass()

	original := get[corev1.ConfigMap](h, "a")
	backup := &corev1.ConfigMap{ObjectMeta: h.meta("backup")}
	backup.Labels = original.Labels
	backup.Annotations = original.Annotations
	h.create(backup)
	h.Expect(h.pass()).To(BeEmpty())
}

func TestAChildThatMovesToAnotherComponentIsKept(t *testing.T) {
	early := pageComponent("a")
	late := whileExposed(pageComponent("a"))
	late.Name = "late"

	render := early.Render
	early.Render = func(s site) (rendered, error) {
		if s.Spec.Expose {
			return nil, nil
		}

		return render(s)
	}

	h := newHarness(t, early, late)
	h.pass()

	uid := get[corev1.ConfigMap](h, "a").UID
	h.setExpose(true)
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").UID).To(Equal(uid))
}

func TestADrainHoldsPruningAndScaleDownButNothingElse(t *testing.T) {
	var drain outcome.Outcome
	optional := whileExposed(pageComponent("a"))
	optional.HeldBy = "drain"

	set := statefulSet()
	set.HeldBy = "drain"

	h := newHarness(t, actionWithOutcome("drain", &drain), optional, set)
	h.editSpec(func(s *api.WebsiteSpec) {
		s.Expose = true
		s.Replicas = 3
	})

	h.pass()

	drain = outcome.Waiting("Draining", "2 tablets left")

	h.editSpec(func(s *api.WebsiteSpec) {
		s.Expose = false
		s.Replicas = 1
		s.Page = "two"
	})

	h.pass()

	held := get[appsv1.StatefulSet](h, "db")
	h.Expect(*held.Spec.Replicas).To(BeEquivalentTo(3))
	h.Expect(held.Spec.Template.Spec.Containers[0].Image).To(Equal("two"))
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil())
	h.Expect(h.condition("Reconciling")).To(Equal("True Draining: 2 tablets left"))
	h.Expect(h.pass()).To(BeEmpty())

	drain = outcome.Done()
	h.pass()
	h.Expect(*get[appsv1.StatefulSet](h, "db").Spec.Replicas).To(BeEquivalentTo(1))
	h.Expect(get[corev1.ConfigMap](h, "a")).To(BeNil())
}

func TestAStaleResourceDestroysNothing(t *testing.T) {
	h := newHarness(t, whileExposed(pageComponent("a")), statefulSet())
	h.pass()
	small := h.site()

	h.editSpec(func(s *api.WebsiteSpec) {
		s.Expose = true
		s.Replicas = 3
	})

	h.pass()

	h.restart()
	h.cache.frozen = []client.Object{small}
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil())
	h.Expect(*get[appsv1.StatefulSet](h, "db").Spec.Replicas).To(BeEquivalentTo(3))
}

func TestAStaleDeletionSparesTheSuccessorsChildren(t *testing.T) {
	h := newHarness(t, classComponent())
	h.pass()
	h.delete(h.site())
	terminating := h.site()
	h.pass()
	h.createSite()
	h.pass()

	h.restart()
	h.cache.frozen = []client.Object{terminating}
	h.Expect(h.pass()).To(BeEmpty())
	h.Expect(get[storagev1.StorageClass](h, h.key.Namespace)).NotTo(BeNil())
}

func TestAStaleChildIsNotMistakenForItsSuccessor(t *testing.T) {
	h := newHarness(t, whileExposed(pageComponent("a")))
	h.setExpose(true)
	h.pass()

	ours := get[corev1.ConfigMap](h, "a")
	h.delete(ours)
	theirs := &corev1.ConfigMap{ObjectMeta: h.meta("a")}
	theirs.Labels = ours.Labels
	h.create(theirs)

	h.cache.frozen = []client.Object{ours}
	h.setPage("two")
	h.pass()
	h.setExpose(false)
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a").ResourceVersion).To(Equal(theirs.ResourceVersion))
}

func TestTeardownRunsInReverseAndWaits(t *testing.T) {
	var undone []string
	result := outcome.Waiting("Busy", "still in use")
	undo := func(name string) action {
		step := actionWithOutcome(name, &outcome.Outcome{})
		step.Teardown = func(context.Context, *component.Pass, site) (outcome.Outcome, error) {
			undone = append(undone, name)
			return result, nil
		}

		return step
	}

	h := newHarness(t, undo("first"), classComponent(), undo("last"), pageComponent("a"))
	h.pass()
	h.delete(h.site())
	h.pass()
	h.Expect(undone).To(Equal([]string{"last"}))
	h.Expect(get[corev1.ConfigMap](h, "a")).To(BeNil())
	h.Expect(get[storagev1.StorageClass](h, h.key.Namespace)).NotTo(BeNil())
	h.Expect(h.condition("Ready")).To(Equal("False Busy: still in use"))

	result = outcome.Done()
	undone = nil
	h.pass()
	h.Expect(undone).To(Equal([]string{"last", "first"}))
	h.Expect(get[storagev1.StorageClass](h, h.key.Namespace)).To(BeNil())
	h.Expect(h.site()).To(BeNil())
}

func TestVolumesAndKeysOutliveTheResource(t *testing.T) {
	h := newHarness(t, whileExposed(siteComponent{
		Name: "data",
		Owns: kinds{{Object: &corev1.PersistentVolumeClaim{}}, {Object: &corev1.Secret{}, Retain: true}},
		Render: func(s site) (rendered, error) {
			claim := corev1ac.PersistentVolumeClaim("data", s.Namespace).WithSpec(claimSpec("1Gi", "any"))
			key := corev1ac.Secret("key", s.Namespace)

			return rendered{claim, key}, nil
		},
	}))

	h.setExpose(true)
	h.pass()
	h.setExpose(false)
	h.pass()
	h.delete(h.site(), client.PropagationPolicy(metav1.DeletePropagationForeground))
	h.pass()
	h.Expect(h.site().Finalizers).To(ConsistOf(metav1.FinalizerDeleteDependents))

	// The garbage collector follows owner references, and nothing else.
	for _, kept := range []client.Object{get[corev1.PersistentVolumeClaim](h, "data"), get[corev1.Secret](h, "key")} {
		h.Expect(kept.GetDeletionTimestamp()).To(BeNil())
		h.Expect(kept.GetOwnerReferences()).To(BeEmpty())
	}

	edit(h, "site", func(s site) { s.Finalizers = nil })
	h.createSite()
	h.setExpose(true)
	h.pass()
	h.Expect(h.condition("Ready")).To(HavePrefix("True"), "a resource of the same name takes them back")
}

func TestDeletingWithOrphansLeavesTheChildrenAndUndoesTheActions(t *testing.T) {
	undone := false
	step := actionWithOutcome("action", &outcome.Outcome{})
	step.Teardown = func(context.Context, *component.Pass, site) (outcome.Outcome, error) {
		undone = true
		return outcome.Done(), nil
	}

	h := newHarness(t, step, pageComponent("a"))
	h.pass()
	h.delete(h.site(), client.PropagationPolicy(metav1.DeletePropagationOrphan))
	h.pass()
	h.Expect(h.site().Finalizers).To(ConsistOf(metav1.FinalizerOrphanDependents))
	h.Expect(undone).To(BeTrue())
	h.Expect(get[corev1.ConfigMap](h, "a")).NotTo(BeNil())
}

func TestAnActionDeletesOnlyWhatItSaw(t *testing.T) {
	var target *corev1.ConfigMap
	h := newHarness(t, action{
		Name: "delete",
		Run: func(ctx context.Context, pass *component.Pass, _ site) (outcome.Outcome, error) {
			if err := pass.Delete(ctx, target); err != nil {
				return outcome.Outcome{}, err
			}

			return outcome.Done(), nil
		},
	})

	target = &corev1.ConfigMap{ObjectMeta: h.meta("target")}
	h.create(target)
	h.delete(target)
	h.create(&corev1.ConfigMap{ObjectMeta: h.meta("target")})
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "target")).NotTo(BeNil())

	target = get[corev1.ConfigMap](h, "target")
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "target")).To(BeNil())
}
