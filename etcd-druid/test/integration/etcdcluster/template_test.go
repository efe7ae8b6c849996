package etcdcluster_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestUpstreamsPodsKeepRunning(t *testing.T) {
	const claims = `volumeClaimTemplates: [
		{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]`

	t.Parallel()

	g := NewWithT(t)
	w := suite.NewTrial(t)
	w.Must(w.Create(clusterWith(ownPods, "{replicas: 3, "+claims+"}")))
	db := w.Now()

	// Create the children as upstream's operator did.
	service := testkit.FromYAML[corev1.Service](`{
		metadata: {name: peers},
		spec: {clusterIP: None, selector: {app: db}, ports: [{name: client, port: 2379}]}}`)

	upstreams := testkit.FromYAML[appsv1.StatefulSet](`{
		metadata: {name: db-etcd},
		spec: {
			replicas: 3,
			serviceName: peers,
			selector: {matchLabels: {app: db}},
			template: {metadata: {labels: {app: db}}},
			` + claims + `}}`)
	decode(&upstreams.Spec.Template.Spec, string(db.Spec.Template.Spec.Raw))

	owner := metav1.NewControllerRef(db, v1beta1.GroupVersion.WithKind("EtcdCluster"))

	for _, child := range []client.Object{service, upstreams} {
		child.SetNamespace(w.Namespace)
		child.SetOwnerReferences([]metav1.OwnerReference{*owner})
		w.Must(w.Client.Create(t.Context(), child, client.FieldOwner("manager")))
	}

	db = w.Settled()
	g.Expect(db.Status.Ready).To(Equal("3/3"), testkit.Condition(db, "Ready"))
	g.Expect(testkit.Condition(db, "Ready")).To(HavePrefix("True"))

	adopted := &appsv1.StatefulSet{}
	g.Expect(w.Read("db-etcd", adopted)).To(BeTrue())
	g.Expect(adopted.UID).To(Equal(upstreams.UID))
	g.Expect(adopted.Spec.Template).To(Equal(upstreams.Spec.Template))

	// While a rollout with a new label is stuck, the old pods keep their addresses.
	w.Must(w.Edit(setting(`{template: {
		labels: {tier: gold},
		spec: {containers: [{name: etcd, image: '` + unpullableImage + `'}]}}}`)))

	g.Expect(w.Settled().Status.Ready).To(Equal("2/3"))
	g.Expect(w.Read("peers", service)).To(BeTrue())
	g.Expect(service.Spec.Selector).To(Equal(map[string]string{"app": "db"}))

	err := w.Edit(func(db *cluster) { db.Spec.Template = nil })
	g.Expect(err).To(MatchError(ContainSubstring("cannot be added or removed")))
}
