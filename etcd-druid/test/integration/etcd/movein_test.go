package etcd_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// These tests are about clusters that the operator did not create.

func TestGardenersMembersAreLeftAsTheyAre(t *testing.T) {
	const labels = "{app.kubernetes.io/managed-by: etcd-druid, app.kubernetes.io/part-of: db}"

	w := emptyWorld(t)
	gardeners := testkit.FromYAML[appsv1.StatefulSet](`{
		metadata: {name: db, labels: ` + labels + `},
		spec: {
			replicas: 3,
			selector: {matchLabels: ` + labels + `},
			template: {
				metadata: {labels: ` + labels + `},
				spec: {containers: [{name: etcd, image: etcd-wrapper}, {name: backup-restore, image: etcdbrctl}]}}}}`)

	w.create(etcdWith("{replicas: 3}"), gardeners)

	w.Expect(w.Writes()).To(beOnlyWritesToTheEtcd())
	w.Expect(w.condition("Stalled")).To(And(
		HavePrefix("True MigrationRequired"),
		ContainSubstring("delete this Etcd, which keeps the volumes"),
	))

	gardeners.Namespace = w.Namespace
	w.Expect(w.Client.Delete(t.Context(), gardeners, client.PropagationPolicy("Orphan"))).To(Succeed())
	w.settle()

	w.Expect(w.Writes()).To(beOnlyWritesToTheEtcd(), "their pods alone are enough")
}

func TestAClusterThatJoinsOneWithoutTLSHasNone(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+joinOldCluster+"}")

	startOldCluster(w.Model)
	w.settle()

	w.Expect(w.Model.Members()).To(And(HaveLen(2), haveOnlyPeerURLsWith("http://")))
}

func TestAMoveCanBeCalledOff(t *testing.T) {
	w := newWorld(t, "{replicas: 2, "+joinOldCluster+"}")
	w.Expect(w.condition("BootstrappedWithExistingCluster")).To(MatchRegexp(
		"^False ExistingClusterUnreachable: .*clientEndpoints: .*connection refused"))

	startOldCluster(w.Model)
	w.settle()

	w.Expect(w.condition("BootstrappedWithExistingCluster")).To(HavePrefix("True Joined"))
	w.Expect(w.etcd().Status.BootstrapWithExistingCluster.Members).To(ConsistOf(HaveField("Name", "old")))

	// Hibernating is not the way to call it off.
	writes := w.edit(setting("{replicas: 0}"))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.replicas: stopping these members"))

	w.deleteEtcd()

	_, err := w.Resource()
	w.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	w.Expect(w.Model.Members()).To(ConsistOf(HaveField("Name", "old")))
}
