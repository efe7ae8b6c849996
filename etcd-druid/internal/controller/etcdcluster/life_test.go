package etcdcluster

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func settled[M testkit.Model](g Gomega, w *testkit.World[*cluster, State, M]) *cluster {
	g.Expect(w.Settle()).To(Succeed())
	result, err := w.Resource()
	g.Expect(err).NotTo(HaveOccurred())

	return result
}

func TestAForeignEtcdIsNeverTouched(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	w := suite.NewWorld(t)
	foreign := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: v1alpha1.EtcdSpec{Replicas: 1}}
	g.Expect(w.Create(clusterWith("{replicas: 3}"), foreign)).To(Succeed())
	db := settled(g, w)
	g.Expect(conditionOf(db, "Stalled")).To(HavePrefix("True ForeignObject: Etcd db"))
	g.Expect(db.Status.Ready).To(Equal("0/3"))
	g.Expect(w.Client.Delete(t.Context(), db)).To(Succeed())
	g.Expect(w.Settle()).To(Succeed())
	g.Expect(w.Client.Get(t.Context(), client.ObjectKeyFromObject(db), foreign)).To(Succeed())
	g.Expect(foreign.ObjectMeta).To(And(HaveField("Generation", int64(1)), HaveField("DeletionTimestamp", BeNil()), HaveField("OwnerReferences", BeEmpty())))
}

func TestUpstreamsPodsRunOn(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	ctx := t.Context()
	w := suite.NewWorld(t)
	const claims = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
	g.Expect(w.Create(clusterWith(ownPods, "{replicas: 3, "+claims+"}"))).To(Succeed())
	db, err := w.Resource()
	g.Expect(err).NotTo(HaveOccurred())

	owned := metav1.ObjectMeta{
		Namespace:       w.Namespace,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(db, v1beta1.GroupVersion.WithKind("EtcdCluster"))},
	}

	service := &corev1.Service{ObjectMeta: owned}
	set := &appsv1.StatefulSet{ObjectMeta: owned}
	decode(service,
		"{metadata: {name: peers}, spec: {clusterIP: None, selector: {app: db}, ports: [{name: client, port: 2379}]}}")
	decode(set, "{metadata: {name: db-etcd}, spec: {replicas: 3, serviceName: peers, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}}, "+claims+"}}")
	decode(&set.Spec.Template.Spec, string(db.Spec.Template.Spec.Raw))

	for _, object := range []client.Object{service, set} {
		g.Expect(w.Client.Create(ctx, object, client.FieldOwner("manager"))).To(Succeed())
	}

	db = settled(g, w)
	g.Expect(db.Status.Ready).To(Equal("3/3"), conditionOf(db, "Ready"))
	g.Expect(conditionOf(db, "Ready")).To(HavePrefix("True"))
	after := &appsv1.StatefulSet{}
	g.Expect(w.Client.Get(ctx, client.ObjectKeyFromObject(set), after)).To(Succeed())
	g.Expect(after).To(And(HaveField("UID", set.UID), HaveField("Spec.Template", set.Spec.Template)))

	// While the rollout is stuck, the old pods keep their addresses.
	g.Expect(w.Edit(editing("{template: {labels: {tier: gold}, spec: {containers: [{name: etcd, image: '" + unpullable + "'}]}}}"))).To(Succeed())
	db = settled(g, w)
	g.Expect(db.Status.Ready).To(Equal("2/3"))
	g.Expect(w.Client.Get(ctx, client.ObjectKeyFromObject(service), service)).To(Succeed())
	g.Expect(service.Spec.Selector).To(Equal(map[string]string{"app": "db"}))
	g.Expect(w.Edit(func(c *cluster) { c.Spec.Template = nil })).To(MatchError(ContainSubstring("cannot be added or removed")))
}

func TestASmallVolumeGetsAQuotaThatFits(t *testing.T) {
	g := NewWithT(t)
	s := readSpec(clusterWith(
		"{volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast, resources: {requests: " +
			"{storage: 3Gi}}}}]}"))

	spec := etcdSpec(s).WithDefaults()
	g.Expect([]string{*spec.VolumeClaimTemplate, *spec.StorageClass, spec.StorageCapacity.String()}).To(Equal([]string{"data", "fast", "3Gi"}))
	g.Expect(spec.Etcd.Quota.String()).To(Equal("1Gi"))

	s.Etcd = &v1alpha1.Etcd{}
	s.Etcd.Spec.Etcd.Quota = new(resource.MustParse("1536Mi"))
	g.Expect(etcdSpec(s).Etcd.Quota.String()).To(Equal("1536Mi"), "the quota of version 0.1.0 stays")
}
