package etcd_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

// plan returns the effects that the plan command would print for an edit.
func (w *world) plan(spec string) []string {
	w.t.Helper()

	edited := w.etcd()
	mergeSpec(edited, spec)

	preview, err := w.Define(w.Model, nil).Plan(w.t.Context(), w.Client, edited)
	w.Expect(err).NotTo(HaveOccurred(), spec)

	return preview.Effects
}

func TestPlanSaysWhatWouldHappenToTheMembers(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 1Gi}")

	w.Expect(w.plan("{}")).To(BeEmpty())
	w.Expect(w.plan("{replicas: 5}")).To(ConsistOf("adds db-3, db-4, one at a time, each first as a learner"))
	w.Expect(w.plan("{replicas: 1}")).To(ConsistOf(HavePrefix("removes db-2, db-1, one at a time")))
	w.Expect(w.plan("{replicas: 0}")).To(ConsistOf(HavePrefix("stops all 3 members")))
	w.Expect(w.plan("{etcd: {quota: 9Mi}}")).To(ConsistOf(HavePrefix("restarts db-1, db-0, db-2, one at a time")))
	w.Expect(w.plan("{storageCapacity: 2Gi}")).To(HaveExactElements(
		"expands claim db-db-0 from 1Gi to 2Gi",
		HavePrefix("expands"),
		HavePrefix("expands"),
		ContainSubstring("leaving its pods running"),
	))
}

func TestPlanSaysWhenAnEditStopsBackups(t *testing.T) {
	w := newWorld(t, oneWithBackup, storeSecret("s3"))

	effectByEdit := map[string]string{
		"{backup: {store: {provider: null}}}": "stops the backups, because spec.backup.store names no provider",
		"{backup: {store: null}}":             "stops the backups, because",
		"{backup: {store: {prefix: other}}}":  "where earlier moments cannot be restored",
		"{backup: {deltaSnapshotPeriod: 0s}}": "stops the continuous backups",
	}

	for edit, effect := range effectByEdit {
		w.Expect(w.plan(edit)).To(ContainElement(ContainSubstring(effect)), edit)
	}
}
