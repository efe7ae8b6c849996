package etcd_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// editRecords changes the ConfigMap of records, and returns the writes that follow.
func (w *world) editRecords(change func(map[string]string)) []string {
	w.t.Helper()

	records := w.records()
	change(records.Data)

	return w.update(records)
}

// runRestore restores revision 2, as the controller of an EtcdOpsTask with that name and UID would.
func (w *world) runRestore(name, uid string) *quorum.Result {
	w.t.Helper()

	task := quorum.Task{UID: uid, Name: name, Restore: &member.Target{Revision: 2}}
	w.update(etcd.Assign(w.records(), w.etcd(), task))

	result := etcd.AssignmentIn(w.records(), w.etcd()).Result
	w.update(etcd.Unassign(w.records()))

	return result
}

func TestAFinishedRestoreNeverRunsAgain(t *testing.T) {
	waysToForget := map[string]func(*world){
		"kubectl replace": func(w *world) {
			w.edit(func(db *v1alpha1.Etcd) { db.Annotations = nil })
		},
		"delete and apply": func(w *world) {
			w.deleteEtcd()
			w.create(etcdWith(oneWithBackup))
		},
		"the cluster's record removed": func(w *world) {
			w.editRecords(func(records map[string]string) { delete(records, "cluster") })
		},
	}

	for name, forget := range waysToForget {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, oneWithBackup, storeSecret("s3"))
			w.Model.Write()

			first := w.runRestore("undo", "first")
			w.Expect(first.Verdict).To(Equal(quorum.Succeeded))

			w.Model.Write()
			before := w.Model.State()
			forget(w)

			second := w.runRestore("undo", "second")
			w.Expect(second.Verdict).To(Equal(quorum.Rejected))
			w.Expect(second.Message).To(Equal(member.RepeatedRestore))
			w.Expect(w.Model.State()).To(Equal(before))
		})
	}
}

func TestReplacingTheManifestKeepsTheAcceptedSpecAndTheCluster(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	w.restartOperator(manualReconcile(), testImages)
	before := w.records().Data

	w.edit(func(db *v1alpha1.Etcd) {
		db.Annotations = nil
		db.Spec.Replicas = 1
	})

	w.Expect(w.condition("SpecAccepted")).To(HavePrefix("False AwaitingReconcileAnnotation"))
	w.Expect(w.Model.Members()).To(HaveLen(3))
	w.Expect(w.records().Data).To(Equal(before))
}

func TestAManifestCannotForgeARecord(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	forged := strings.ReplaceAll(w.records().Data["accepted"], testImages.Agent, "example.invalid/other:1")

	writes := w.edit(annotating(legacyPrefix+"accepted", forged))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.etcd().Annotations).To(BeEmpty())

	// The same holds for a new Etcd, which has no records yet.
	w.deleteEtcd()

	recreated := etcdWith("{replicas: 1}")
	recreated.Annotations = map[string]string{legacyPrefix + "accepted": forged}
	w.create(recreated)

	w.Expect(w.images().Agent).To(Equal(testImages.Agent))
}

func TestARestoredNamespaceDoesNotFoundASecondCluster(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	saved := w.records()
	volume := w.Model.VolumeOf("db-0")

	w.deleteEtcd()
	w.Model.Wipe(volume)

	// The backup of the namespace has the objects, but not the volume's content.
	saved.ObjectMeta = metav1.ObjectMeta{Name: saved.Name, Labels: saved.Labels, Annotations: saved.Annotations}
	w.create(etcdWith("{replicas: 1}"), saved)

	w.Expect(w.condition("Stalled")).To(HavePrefix("True AllVolumesEmpty"))
	w.Expect(w.Model.Violations()).To(Succeed())
}

func TestACopyOfAManifestIgnoresTheOriginalsRecords(t *testing.T) {
	w := emptyWorld(t)

	copied := etcdWith("{replicas: 1}")
	copied.Annotations = map[string]string{
		legacyPrefix + "cluster": `{"for":"other/db","value":{"clusterID":"ab","size":3}}`,
	}
	w.create(copied)

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestADamagedRecordStopsAllWork(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")

	writes := w.editRecords(func(records map[string]string) { records["cluster"] = "{" })

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix(
		"True RecordDamaged: in ConfigMap db-etcd-records, the record cluster"))

	writes = w.editRecords(func(records map[string]string) { delete(records, "cluster") })

	w.Expect(writes).To(HaveEach("PATCH configmaps/db-etcd-records"))
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestDeletingTheRecordsRestartsNothing(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	before := w.records()
	earlierWrites := len(w.Writes())

	w.Expect(w.Client.Delete(t.Context(), before)).To(Succeed())
	w.settle()

	w.Expect(restarts(w.Writes()[earlierWrites:])).To(BeEmpty())
	w.Expect(w.records().Data).To(Equal(before.Data))
}
