package etcd

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

const backedUp = "{replicas: 1, backup: {" + s3Store + "}}"

func (w *world) records() *corev1.ConfigMap {
	w.t.Helper()

	return get[corev1.ConfigMap](w, "db-etcd-records")
}

// editRecords returns the writes that follow, other than to the Etcd.
func (w *world) editRecords(change func(map[string]string)) []string {
	w.t.Helper()

	records := w.records()
	change(records.Data)
	w.Expect(w.Client.Update(w.t.Context(), records)).To(Succeed())

	return w.edit(func(*v1alpha1.Etcd) {})
}

func (w *world) deleteEtcd() {
	w.t.Helper()

	w.Expect(w.Client.Delete(w.t.Context(), w.etcd())).To(Succeed())
	w.settle()
}

// restore has a task of that name restore revision 2, as the task's controller would.
func (w *world) restore(name, uid string) *quorum.Result {
	w.t.Helper()

	assign := func(task *quorum.Task) {
		w.Expect(w.Client.Update(w.t.Context(), Assign(w.records(), w.etcd(), task))).To(Succeed())
		w.settle()
	}

	assign(&quorum.Task{UID: uid, Name: name, Restore: &member.Target{Revision: 2}})
	defer assign(nil)

	return AssignmentIn(w.records(), w.etcd()).Result
}

func TestAFinishedRestoreNeverRunsAgain(t *testing.T) {
	for name, forget := range map[string]func(*world){
		"kubectl replace": func(w *world) {
			w.edit(func(etcd *v1alpha1.Etcd) { etcd.Annotations = nil })
		},
		"delete and apply": func(w *world) {
			w.deleteEtcd()
			w.Expect(w.Create(etcdWith(backedUp))).To(Succeed())
			w.settle()
		},
		"the cluster's record removed": func(w *world) {
			w.editRecords(func(records map[string]string) { delete(records, intentRecord) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, backedUp, storeSecret("s3"))
			w.Model.Write()
			w.Expect(w.restore("undo", "first")).To(HaveField("Verdict", quorum.Succeeded))

			w.Model.Write()
			before := w.Model.State()
			forget(w)

			w.Expect(w.restore("undo", "second")).To(And(HaveField("Verdict", quorum.Rejected), HaveField("Message", member.RepeatedRestore)))
			w.Expect(w.Model.State()).To(Equal(before))
		})
	}
}

func TestReplacingTheManifestLosesNeitherTheGateNorTheCluster(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	w.upgradeOperator(false, testDefaults)
	before := w.records().Data

	w.edit(func(etcd *v1alpha1.Etcd) {
		etcd.Annotations = nil
		etcd.Spec.Replicas = 1
	})

	w.Expect(w.condition("SpecAccepted")).To(HavePrefix("False " + reasonAwaiting))
	w.Expect(w.Model.Members()).To(HaveLen(3))
	w.Expect(w.records().Data).To(Equal(before))
}

func TestAManifestCannotForgeARecord(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	forged := strings.ReplaceAll(w.records().Data[acceptedRecord], testDefaults.Agent, "example.invalid/other:1")

	w.Expect(w.edit(annotating(releasedPrefix+acceptedRecord, forged))).To(BeEmpty())
	w.Expect(w.etcd().Annotations).To(BeEmpty())

	// Nor can that of a new Etcd, which has no records yet.
	w.deleteEtcd()

	fresh := etcdWith("{replicas: 1}")
	fresh.Annotations = map[string]string{releasedPrefix + acceptedRecord: forged}
	w.Expect(w.Create(fresh)).To(Succeed())
	w.settle()

	w.Expect(w.images().Agent).To(Equal(testDefaults.Agent))
}

func TestARestoredNamespaceDoesNotFoundASecondCluster(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	saved := w.records()
	volume := w.Model.VolumeOf("db-0")

	w.deleteEtcd()
	w.Model.Wipe(volume)

	saved.ObjectMeta = metav1.ObjectMeta{Name: saved.Name, Labels: saved.Labels, Annotations: saved.Annotations}
	w.Expect(w.Create(etcdWith("{replicas: 1}"), saved)).To(Succeed())
	w.settle()

	w.Expect(w.condition("Stalled")).To(HavePrefix("True AllVolumesEmpty"))
	w.Expect(w.Model.Harm()).To(Succeed())
}

func TestACopyOfAManifestStartsAfresh(t *testing.T) {
	w := emptyWorld(t)

	copied := etcdWith("{replicas: 1}")
	copied.Annotations = map[string]string{releasedPrefix + intentRecord: `{"for":"other/db","value":{"clusterID":"ab","size":3}}`}
	w.Expect(w.Create(copied)).To(Succeed())
	w.settle()

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestADamagedRecordStopsAllWork(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")

	w.Expect(w.editRecords(func(records map[string]string) { records[intentRecord] = "{" })).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(HavePrefix("True RecordDamaged: the key cluster of ConfigMap db-etcd-records"))

	writes := w.editRecords(func(records map[string]string) { delete(records, intentRecord) })
	w.Expect(writes).To(HaveEach("PATCH configmaps/db-etcd-records"))
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestDeletingTheRecordsRestartsNothing(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	before := w.records()
	writes := len(w.Writes())

	w.Expect(w.Client.Delete(t.Context(), before)).To(Succeed())
	w.settle()

	w.Expect(restarts(w.Writes()[writes:])).To(BeEmpty())
	w.Expect(w.records().Data).To(Equal(before.Data))
}
