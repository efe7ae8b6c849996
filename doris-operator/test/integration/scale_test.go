package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
)

func (w world[R, S]) isDraining() bool {
	return w.isWaitingFor("tablets have yet to move")
}

func TestSixBackendsBecomeThreeWithNoTabletLost(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 6}))

	w.edit("{beSpec: {replicas: 3}}")
	w.runUntil(w.isDraining)

	w.Expect(w.replicasOf("db-be")).To(Equal(6))
	w.Expect(w.resource().Status.BEStatus.ComponentCondition.Phase).To(Equal("scaling"))

	w.expectReady()

	w.Expect(w.backendPods()).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
	w.Expect(w.replicasOf("db-be")).To(Equal(3))
	w.Expect(w.claim("data-db-be-5").DeletionTimestamp).To(BeNil())
}

func TestRaisingReplicasCancelsTheDecommission(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}))
	restarts := w.trackRestarts()

	w.edit("{beSpec: {replicas: 3}}")
	w.runUntil(w.isDraining)

	w.edit("{beSpec: {replicas: 4}}")
	w.expectReady()

	decommissioned := w.queryColumn("SHOW BACKENDS", "SystemDecommissioned")
	w.Expect(decommissioned).To(HaveExactElements("false", "false", "false", "false"))
	w.Expect(restarts()).To(BeEmpty())
}

func TestAScaleInThatCannotEndIsNotBegun(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}))

	w.edit("{beSpec: {replicas: 0}}")
	w.expectStalled("TooFewBackends", "spec.beSpec")

	w.edit("{beSpec: null}")
	w.expectStalled("TooFewBackends", "db-be")

	w.Model.FillDisks(90)
	w.update(func(resource *dorisCluster) {
		resource.Spec = newCluster(replicas{fe: 1, be: 3}).Spec
	})
	w.expectStalled("TooLittleSpace", "db-be-3")

	w.Expect(w.statementsWith("DECOMMISSION")).To(BeEmpty())
	w.Expect(w.replicasOf("db-be")).To(Equal(4))

	w.Model.FillDisks(0)
	w.expectReady()
}

func TestARefusalByDorisBecomesACondition(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1, be: 3}))
	w.createTable(table{name: "thin", tablets: 40, replicas: 1})

	// Doris's internal tables have three replicas, so it refuses to go below three backends.
	w.edit("{beSpec: {replicas: 2}}")
	w.runUntil(w.isStalled)

	stalled := w.condition(conditionStalled)
	w.Expect(stalled).To(HavePrefix("True RefusedByDoris"))
	w.Expect(stalled).To(ContainSubstring("available backend num"))
	w.Expect(w.replicasOf("db-be")).To(Equal(3))

	w.edit("{beSpec: {replicas: 3}}")
	w.expectReady()
}

func TestAScaleInThatDorisAcceptsOnlyBecauseOfACNSaysWhyItDoesNotEnd(t *testing.T) {
	t.Parallel()

	resource := newCluster(replicas{fe: 1, be: 3},
		"{cnSpec: {image: 'be:1', replicas: 1, configMapInfo: {configMapName: cn, resolveKey: be.conf}}}")

	w := startCluster(t, resource, computeOnlyConfigMap())
	w.createTable(table{tablets: 4, replicas: 3})

	w.edit("{beSpec: {replicas: 2}}")
	w.runUntil(func() bool { return w.isWaitingFor("raise spec.beSpec.replicas again") })
	w.Expect(w.replicasOf("db-be")).To(Equal(3))

	w.edit("{beSpec: {replicas: 3}}")
	w.expectReady()
}

func TestRemovingBeSpecDrainsToOtherBackends(t *testing.T) {
	t.Parallel()

	// This CN lacks be_node_role, and so takes tablets.
	resource := newCluster(replicas{fe: 1, be: 1},
		"{cnSpec: {image: 'be:1', persistentVolumes: [{name: data, "+claimSpec+"}]}}")

	w := startCluster(t, resource)
	w.createTable(table{tablets: 8, replicas: 1})

	w.edit("{beSpec: null}")
	w.expectReady()

	w.Expect(w.backendPods()).To(ConsistOf("db-cn-0"))

	err := w.Client.Get(t.Context(), w.key("db-be"), &appsv1.StatefulSet{})
	w.Expect(err).To(MatchError(ContainSubstring("not found")))
}

func TestFrontendsLeaveOneAtATimeAndComeBackAsNewMembers(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 5}))

	// This makes one of the FEs that will leave the master.
	w.Model.Crash("db-fe-0")
	w.runUntil(func() bool { return w.Model.Master() != "" })
	w.Model.Revive("db-fe-0")
	w.expectReady()

	oldNames := w.queryColumn("SHOW FRONTENDS", "Name")

	w.edit("{feSpec: {replicas: 1}}")
	w.expectReady()

	w.Expect(w.queryColumn("SHOW FRONTENDS", "Host")).To(ConsistOf("db-fe-0"))
	w.Expect(w.statementsWith("DROP")).To(HaveExactElements(
		ContainSubstring("OBSERVER"),
		ContainSubstring("OBSERVER"),
		ContainSubstring("FOLLOWER"),
		ContainSubstring("FOLLOWER"),
	))

	w.edit("{feSpec: {replicas: 3}}")
	w.expectReady()

	addedNames := w.queryColumn("SHOW FRONTENDS", "Name")[1:]
	w.Expect(addedNames).To(HaveLen(2))
	w.Expect(addedNames).To(HaveEach(Not(BeElementOf(oldNames))))
}

func TestAnEmptyFEZeroWaitsForItsCluster(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 3, be: 1}))
	clusterID := w.resource().Status.ClusterID

	w.Model.Crash("db-fe-1", "db-fe-2")
	w.Model.Wipe("db-fe-0")
	w.settle()
	w.Expect(w.Model.Master()).To(BeEmpty())

	w.Model.Revive("db-fe-1", "db-fe-2")
	w.expectReady()
	w.Expect(w.queryColumn("SHOW FRONTENDS", "ClusterId")).To(HaveExactElements(clusterID, clusterID, clusterID))
}

func TestAClusterThatIsCreatedAgainFindsItsVolumes(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 3, be: 3}))
	clusterID := w.resource().Status.ClusterID

	w.deleteResource()
	w.start(newCluster(replicas{fe: 3, be: 3}))

	w.Expect(w.resource().Status.ClusterID).To(Equal(clusterID))
}
