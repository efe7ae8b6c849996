package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

const (
	twoComputeNodes  = "{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 2}]}"
	twoComputeGroups = "{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 3}, {uniqueId: b, image: 'be:1'}]}"
)

// In these tests, an edit that lists only one compute group also removes the second.

func TestComputeNodesAreDecommissionedOnce(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(twoComputeGroups))
		w.createTable(table{tablets: 30, replicas: 1})

		w.edit("{computeGroups: [{replicas: 1}]}")
		w.expectReady()

		w.Expect(w.statementsWith("DECOMMISSION")).To(HaveLen(1))
		w.Expect(w.backendPods()).To(ConsistOf("db-a-0"))
		w.Expect(w.resource().Status.ComputeGroupStatuses).To(ConsistOf(HaveField("ComputeGroupID", Not(BeEmpty()))))
	})
}

func TestAComputeNodeThatLeavesCommitsItsLogFirst(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newCloudCluster(twoComputeNodes))
	w.loadAsynchronously()

	w.edit("{computeGroups: [{replicas: 1}]}")
	w.expectReady()

	w.expectAllLoadedRows()
}

func TestAComputeNodeThatIsWantedAgainReturnsAsANewOne(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(twoComputeGroups))
		w.createTable(table{tablets: 30, replicas: 1})

		w.edit("{computeGroups: [{replicas: 2}]}")
		w.runUntilSent("DECOMMISSION")

		w.edit("{computeGroups: [{replicas: 3}]}")
		w.expectReady()

		w.Expect(w.queryColumn("SHOW BACKENDS", "SystemDecommissioned")).To(HaveEach("false"))
		w.Expect(w.queryColumn("SHOW BACKENDS", "TabletNum")).To(HaveExactElements("10", "10", "10"))
	})
}

func TestADropThatShowsLateIsSentOnceAndStallsNothing(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.Model.SafeTime = 0
		w.start(newCloudCluster(twoComputeNodes, "{feSpec: {replicas: 2}}"))

		w.edit("{feSpec: {replicas: 1}, computeGroups: [{replicas: 1}]}")

		w.runUntil(func() bool {
			w.Expect(w.condition(conditionStalled)).NotTo(HavePrefix("True"))

			return w.replicasOf("db-fe") == 1 && w.replicasOf("db-a") == 1
		})

		w.Expect(w.statementsWith("DROP")).To(HaveLen(2))
	})
}

func TestAnFEThatIsTooNewToDropIsWaitedFor(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newDisaggregatedSuite())
	w.Model.SafeTime = 40
	w.start(newCloudCluster("{feSpec: {replicas: 2}}"))

	w.edit("{feSpec: {replicas: 1}}")
	w.runUntil(func() bool { return w.isWaitingFor("safe time") })
	w.Expect(w.isStalled()).To(BeFalse())

	w.expectReady()
	w.Expect(w.replicasOf("db-fe")).To(Equal(1))
}

func TestADisaggregatedClusterIsNeverAskedForItsTabletsHealth(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newCloudCluster(twoComputeNodes))

	w.edit("{computeGroups: [{image: 'be:2', replicas: 1}]}")
	w.expectReady()

	w.Expect(w.Model.HealthQueries()).To(BeZero())
}

func TestAnAdministratorOtherThanRootManagesADisaggregatedCluster(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newDisaggregatedSuite())
	w.Model.Release = engine.Release30
	w.startAsFirstRelease(newCloudCluster("{computeGroups: [{uniqueId: a, image: 'be:1'}]}"))
	w.exec("CREATE USER 'ops' IDENTIFIED BY 'secret'; GRANT NODE_PRIV, ADMIN_PRIV ON *.*.* TO 'ops'")

	w.edit("{adminUser: {name: ops, password: secret}}")
	w.expectReady()

	w.Expect(w.condition(conditionFullyManaged)).To(HavePrefix("True"))
}

func TestTheLastComputeNodeOfAGroupIsNotDecommissionedWhenItIsWantedAgain(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newCloudCluster(twoComputeGroups))
	w.createTable(table{tablets: 30, replicas: 1})

	w.edit("{computeGroups: [{replicas: 0}]}")
	w.runUntilSent("db-a-2")

	w.edit("{computeGroups: [{replicas: 1}]}")
	w.expectReady()

	w.Expect(w.queryColumn("SHOW BACKENDS", "TabletNum")).To(HaveExactElements("30"))
	w.Expect(w.statementsWith("DECOMMISSION")).To(BeEmpty())
}

func TestAnFEThatIsWantedAgainBeforeItsDropShowsJoinsAsANewOne(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newDisaggregatedSuite())
	w.Model.SafeTime = 0
	w.start(newCloudCluster("{feSpec: {replicas: 3}}"))

	w.edit("{feSpec: {replicas: 2}}")
	w.runUntilSent("DROP")

	w.edit("{feSpec: {replicas: 3}}")
	w.expectReady()

	w.expectThreeLiveFEs()
}
