package etcdcluster_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdcluster"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// suiteWithEtcdController runs the real controller of Etcd too, on modelled members.
func suiteWithEtcdController() testkit.Suite[*cluster, etcdcluster.State, *kitmodel.Model] {
	defaultImages := images.Defaults{Etcd: "example.invalid/etcd:v3.6.17", Agent: "example.invalid/agent:1"}

	return testkit.Suite[*cluster, etcdcluster.State, *kitmodel.Model]{
		Env:      suite.Env,
		Account:  suite.Account,
		Scheme:   suite.Scheme,
		CRDs:     crds.FS,
		NewModel: kitmodel.New,
		Define: func(*kitmodel.Model, testkit.Outside) etcdcluster.Definition {
			return etcdcluster.Define()
		},
		Beside: func(members *kitmodel.Model, outside testkit.Outside) []testkit.Companion {
			definition := etcd.Define(config.Default().Controllers, defaultImages, members.Counted(outside))

			return []testkit.Companion{testkit.NewCompanion(definition)}
		},
	}
}

func TestAClusterWithNoTemplateIsManaged(t *testing.T) {
	t.Parallel()

	g := NewWithT(t)
	w := suiteWithEtcdController().NewTrial(t)

	w.Must(w.Create(clusterWith("{replicas: 3}")))
	db := w.Settled()

	g.Expect(testkit.Condition(db, "Ready")).To(HavePrefix("True Quorate"))
	g.Expect(db.Status.Ready).To(Equal("3/3"))
	g.Expect(db.Status.Endpoints).To(Equal("https://db-client." + w.Namespace + ".svc:2379"))
	g.Expect(db.Status.ClientSecretName).To(Equal("db-client-tls"))

	// An edit reaches the Etcd with no annotation, and a field that needs a template is reported.
	w.Must(w.Edit(setting("{replicas: 1, minReadySeconds: 5}")))
	db = w.Settled()

	g.Expect(db.Status.Ready).To(Equal("1/1"), testkit.Condition(db, "Reconciling"))
	g.Expect(testkit.Condition(db, "FieldsSupported")).To(And(
		HavePrefix("False UnsupportedFields: "),
		HaveSuffix(": spec.minReadySeconds"),
	))

	// At rest, nothing is written.
	writes := len(w.Writes())
	w.Must(w.Settle())
	g.Expect(w.Writes()).To(HaveLen(writes))

	g.Expect(w.Edit(setting(ownPods))).To(MatchError(ContainSubstring("cannot be added or removed")))

	// Deleting the cluster removes the Etcd, and keeps the volumes.
	w.Must(w.Client.Delete(t.Context(), db))
	w.Must(w.Settle())

	claim := &corev1.PersistentVolumeClaim{}
	g.Expect(w.Read("db", &v1alpha1.Etcd{})).To(BeFalse())
	g.Expect(w.Read("db-db-0", claim)).To(BeTrue())
	g.Expect(claim.DeletionTimestamp).To(BeNil())
}

func TestAForeignEtcdIsNeverTouched(t *testing.T) {
	t.Parallel()

	g := NewWithT(t)
	w := suite.NewTrial(t)
	foreign := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: v1alpha1.EtcdSpec{Replicas: 1}}

	w.Must(w.Create(clusterWith("{replicas: 3}"), foreign))
	db := w.Settled()

	g.Expect(testkit.Condition(db, "Stalled")).To(HavePrefix("True ForeignObject: Etcd db"))
	g.Expect(db.Status.Ready).To(Equal("0/3"))

	w.Must(w.Client.Delete(t.Context(), db))
	w.Must(w.Settle())

	g.Expect(w.Read("db", foreign)).To(BeTrue())
	g.Expect(foreign.Generation).To(BeEquivalentTo(1))
	g.Expect(foreign.DeletionTimestamp).To(BeNil())
	g.Expect(foreign.OwnerReferences).To(BeEmpty())
}
