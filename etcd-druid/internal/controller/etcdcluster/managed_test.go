package etcdcluster

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestThreeLinesGiveAManagedCluster(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)

	w := testkit.Suite[*cluster, State, *kitmodel.Model]{
		Env:      suite.Env,
		Account:  suite.Account,
		Scheme:   suite.Scheme,
		CRDs:     crds.FS,
		NewModel: kitmodel.New,
		Define:   func(*kitmodel.Model, testkit.Outside) Definition { return Define() },
		Beside: func(m *kitmodel.Model, outside testkit.Outside) []testkit.Companion {
			defaults := images.Defaults{Etcd: "example.invalid/etcd:v3.6.17", Agent: "example.invalid/agent:1"}
			return []testkit.Companion{testkit.NewCompanion(etcd.Define(config.Default().Controllers, defaults, m.Counted(outside)))}
		},
	}.NewWorld(t)

	g.Expect(w.Create(clusterWith("{replicas: 3}"))).To(Succeed())
	db := settled(g, w)
	g.Expect(conditionOf(db, "Ready")).To(HavePrefix("True Quorate"))
	g.Expect(db.Status).To(And(HaveField("Ready", "3/3"), HaveField("Endpoints", "https://db-client."+w.Namespace+".svc:2379")))
	g.Expect(db.Status.ClientSecretName).To(Equal("db-client-tls"))

	g.Expect(w.Edit(editing("{replicas: 1, minReadySeconds: 5}"))).To(Succeed())
	db = settled(g, w)
	g.Expect(db.Status.Ready).To(Equal("1/1"), conditionOf(db, "Reconciling"))
	g.Expect(conditionOf(db, "FieldsSupported")).To(HavePrefix("False UnsupportedFields: spec.minReadySeconds"))
	writes := len(w.Writes())
	settled(g, w)
	g.Expect(w.Writes()).To(HaveLen(writes))
	g.Expect(w.Edit(editing(ownPods))).To(MatchError(ContainSubstring("cannot be added or removed")))

	g.Expect(w.Client.Delete(t.Context(), db)).To(Succeed())
	g.Expect(w.Settle()).To(Succeed())
	g.Expect(w.Client.Get(t.Context(), client.ObjectKeyFromObject(db), &v1alpha1.Etcd{})).To(MatchError(ContainSubstring("not found")))
	claim := &corev1.PersistentVolumeClaim{}
	g.Expect(w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "db-db-0"}, claim)).To(Succeed())
	g.Expect(claim.DeletionTimestamp).To(BeNil())
}
