package etcd_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestAnUnsafeUpgradeNeverReachesTheStatefulSet(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+etcdVersion("3.5.31")+"}")

	edits := []struct{ version, refusal string }{
		{version: "3.6.17", refusal: "every member on 3.5.32 or later"},
		{version: "3.5.32"},
		{version: "3.7.4", refusal: "cannot skip a minor version"},
		{version: "3.6.17"},
		{version: "3.5.36", refusal: "3.5 cannot open their data"},
		{version: "3.7.4"},
	}

	for _, edit := range edits {
		writes := w.edit(setting("{" + etcdVersion(edit.version) + "}"))

		if edit.refusal != "" {
			w.Expect(writes).To(BeEmpty())
			w.Expect(w.condition("Stalled")).To(And(
				HavePrefix("True InvalidSpec: spec.etcd.image: "),
				ContainSubstring(edit.refusal),
			))
		}
	}

	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
	w.Expect(w.Events()).To(ContainElement(ContainSubstring("before-upgrade.db, in claim db-db-0")))
}

func TestNoPodIsUpgradedBeforeTheSnapshot(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+etcdVersion("3.6.17")+"}")
	w.Model.FillDisks(true)

	// Waking from hibernation creates a new pod, which must still get the old image.
	w.edit(setting("{replicas: 0, " + etcdVersion("3.7.4") + "}"))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("False"))

	w.edit(setting("{replicas: 1}"))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("False"))
	w.Expect(w.images().Etcd).To(HaveSuffix("3.6.17"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("True SnapshotFailing"))

	w.edit(annotating(v1alpha1.SkipSnapshotAnnotation, ""))
	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
}

// defineBehindMirror has StatefulSets stored with other images than were rendered, as a registry policy would.
func defineBehindMirror(members *model, outside testkit.Outside) etcd.Definition {
	definition := suite.Define(members, outside)

	for i, step := range definition.Registry {
		if part, isComponent := step.(component.Component[etcd.State]); isComponent && part.Name == "statefulset" {
			part.Render = withMirroredImages(part.Render)
			definition.Registry[i] = part
		}
	}

	return definition
}

type renderFunc = func(etcd.State) ([]runtime.ApplyConfiguration, error)

func withMirroredImages(renderStatefulSet renderFunc) renderFunc {
	const mirror = "mirror.invalid/"

	return func(state etcd.State) ([]runtime.ApplyConfiguration, error) {
		rendered, err := renderStatefulSet(state)
		if err != nil {
			return nil, err
		}

		set := rendered[0].(*appsv1ac.StatefulSetApplyConfiguration)
		for _, container := range set.Spec.Template.Spec.Containers {
			*container.Image = mirror + strings.TrimPrefix(*container.Image, mirror)
		}

		return rendered, nil
	}
}

func TestEditsAndUpgradesFinishBehindAMirror(t *testing.T) {
	ways := map[string]func(*world, *v1alpha1.Etcd, ...client.Object){
		"new":    (*world).create,
		"legacy": (*world).createLegacy,
	}

	for name, create := range ways {
		t.Run(name, func(t *testing.T) {
			w := emptyWorld(t)
			w.Define = defineBehindMirror
			w.Expect(w.Restart()).To(Succeed())

			create(w, etcdWith("{replicas: 1, "+etcdVersion("3.6.17")+"}"))
			w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
			w.Expect(restarts(w.Writes())).To(BeEmpty())

			// The rewritten image must not make an ordinary edit look like an upgrade.
			writes := w.edit(setting("{etcd: {quota: 300Mi}}"))
			w.Expect(restarts(writes)).To(HaveLen(1))
			w.Expect(w.Events()).NotTo(ContainElement(ContainSubstring("snapshot")))

			// A real upgrade still waits for its snapshot.
			w.Model.FillDisks(true)
			writes = w.edit(setting("{" + etcdVersion("3.7.4") + "}"))
			w.Expect(restarts(writes)).To(BeEmpty())
			w.Expect(w.condition("Stalled")).To(HavePrefix("True SnapshotFailing"))

			// An unrelated edit asks for the snapshot again.
			w.Model.FillDisks(false)
			writes = w.edit(setting("{recoverQuorumAfter: 1h}"))
			w.Expect(restarts(writes)).To(HaveLen(1))
			w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
			w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
		})
	}
}
