package component_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// recorder is the state of an action that records the site's first page. It holds the records that the last pass
// saw, and counts the writes.
type recorder struct {
	seen   map[string]string
	writes int
}

func newRecordingHarness(t *testing.T, more ...component.Step[site]) (*harness, *recorder) {
	recorded := &recorder{}

	note := action{
		Name: "note",
		Run: func(ctx context.Context, pass *component.Pass, s site) (outcome.Outcome, error) {
			if recorded.seen["first-page"] != "" {
				return outcome.Done(), nil
			}

			recorded.writes++

			if err := pass.WriteRecords(ctx, map[string]string{"first-page": s.Spec.Page}); err != nil {
				return outcome.Outcome{}, err
			}

			return outcome.Done(), nil
		},
	}

	h := newHarness(t, append([]component.Step[site]{note}, more...)...)
	h.definition.RecordsIn = func(s site) string { return s.Name + "-records" }
	h.definition.Observe = func(_ context.Context, view *component.View, s site) (site, error) {
		recorded.seen, _ = view.Records()
		return s, nil
	}

	h.restart()

	return h, recorded
}

func TestRecordsOutliveTheManifestAndTheResource(t *testing.T) {
	h, recorded := newRecordingHarness(t)
	h.pass()

	edit(h, "site", func(s site) {
		s.Annotations = nil
		s.Spec.Page = "two"
	})

	h.pass()

	h.delete(h.site())
	h.pass()
	h.createSite()
	h.restart()
	h.pass()

	h.Expect(recorded.writes).To(Equal(1))
	h.Expect(recorded.seen).To(Equal(map[string]string{"first-page": "one"}))
	h.Expect(get[corev1.ConfigMap](h, "site-records").OwnerReferences).To(BeEmpty())
}

func TestACacheThatLagsDoesNotHideARecord(t *testing.T) {
	h, recorded := newRecordingHarness(t)
	h.pass()

	edit(h, "site-records", func(records *corev1.ConfigMap) { records.Data = nil })
	h.cache.frozen = append(h.cache.frozen, get[corev1.ConfigMap](h, "site-records"))
	h.pass()
	h.pass()

	h.Expect(recorded.writes).To(Equal(2))
}

func TestNoStepIsConfirmedOnRecordsThatHaveChanged(t *testing.T) {
	var h *harness
	var confirmation error

	act := action{
		Name: "act",
		Run: func(ctx context.Context, pass *component.Pass, _ site) (outcome.Outcome, error) {
			edit(h, "site-records", func(records *corev1.ConfigMap) { records.Data["first-page"] += "!" })
			confirmation = pass.Confirm(ctx)

			return outcome.Done(), nil
		},
	}

	h, _ = newRecordingHarness(t, act)
	h.pass()
	h.pass()

	h.Expect(confirmation).To(HaveOccurred())
}

func TestSomebodyElsesConfigMapIsNoRecord(t *testing.T) {
	h, recorded := newRecordingHarness(t)
	h.create(&corev1.ConfigMap{ObjectMeta: h.meta("site-records"), Data: map[string]string{"first-page": "theirs"}})

	_, err := h.tryPass()

	h.Expect(err).To(MatchError(ContainSubstring("ConfigMap site-records")))
	h.Expect(recorded.seen).To(BeEmpty())
	h.Expect(get[corev1.ConfigMap](h, "site-records").Data).To(HaveKeyWithValue("first-page", "theirs"))
}

func TestAChangeOfTheRecordsStartsAPass(t *testing.T) {
	h, _ := newRecordingHarness(t)
	h.startManager()

	h.delete(get[corev1.ConfigMap](h, "site-records"))

	h.Eventually(func() *corev1.ConfigMap { return get[corev1.ConfigMap](h, "site-records") }).ShouldNot(BeNil())
}
