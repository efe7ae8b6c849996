package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
)

const drainedGroups = `{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 3}, {uniqueId: b, image: 'be:1'}]}`

func TestComputeNodesAreDecommissionedOnce(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(drainedGroups))
		w.Expect(w.Model.CreateTable("t", 30, 1)).To(Succeed())

		w.edit("{computeGroups: [{replicas: 1}]}")
		w.becomesReady()
		w.Expect(w.sent("DECOMMISSION")).To(HaveLen(1))
		w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("db-a-0"))
		w.Expect(w.resource().Status.ComputeGroupStatuses).To(ConsistOf(HaveField("ComputeGroupID", Not(BeEmpty()))))
	})
}

func TestAComputeNodeThatLeavesCommitsItsLogFirst(t *testing.T) {
	const spec = "{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 2}]}"
	w := runningDisaggregated(t, cloud(spec))
	w.loadAsynchronously()

	w.edit("{computeGroups: [{replicas: 1}]}")
	w.becomesReady()
	w.hasEveryRow()
}

func TestAComputeNodeThatIsWantedAgainReturnsAsANewOne(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(drainedGroups))
		w.Expect(w.Model.CreateTable("t", 30, 1)).To(Succeed())

		w.edit("{computeGroups: [{replicas: 2}]}")
		w.until(func() bool { return len(w.sent("DECOMMISSION")) > 0 })

		w.edit("{computeGroups: [{replicas: 3}]}")
		w.becomesReady()
		w.Expect(w.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveEach("false"))
		w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(HaveExactElements("10", "10", "10"))
	})
}

func TestADropThatShowsLateIsSentOnceAndStallsNothing(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.Model.SafeTime = 0
		w.start(cloud("{feSpec: {replicas: 2}, computeGroups: [{uniqueId: a, image: 'be:1', replicas: 2}]}"))

		w.edit("{feSpec: {replicas: 1}, computeGroups: [{replicas: 1}]}")

		w.until(func() bool {
			w.Expect(w.condition(component.ConditionStalled)).NotTo(HavePrefix("True"))
			return w.size("db-fe") == 1 && w.size("db-a") == 1
		})

		w.Expect(w.sent("DROP")).To(HaveLen(2))
	})
}

func TestAnFEThatIsTooNewToDropIsWaitedFor(t *testing.T) {
	t.Parallel()

	w := newWorld(t, disaggregatedSuite())
	w.Model.SafeTime = 40
	w.start(cloud("{feSpec: {replicas: 2}}"))

	w.edit("{feSpec: {replicas: 1}}")
	w.until(func() bool { return strings.Contains(w.condition(component.ConditionReconciling), "safe time") })
	w.Expect(w.isStalled()).To(BeFalse())

	w.becomesReady()
	w.Expect(w.size("db-fe")).To(Equal(1))
}

func TestADisaggregatedClusterIsNeverAskedForItsTabletsHealth(t *testing.T) {
	w := runningDisaggregated(t, cloud("{computeGroups: [{uniqueId: a, image: 'be:1', replicas: 2}]}"))

	w.edit("{computeGroups: [{image: 'be:2', replicas: 1}]}")
	w.becomesReady()
	w.Expect(w.Model.HealthWalks()).To(BeZero())
}

func TestAnAdministratorOtherThanRootManagesADisaggregatedCluster(t *testing.T) {
	t.Parallel()

	w := newWorld(t, disaggregatedSuite())
	w.Model.Release = engine.Release30
	w.startAsReleased(cloud("{computeGroups: [{uniqueId: a, image: 'be:1'}]}"))
	w.exec("CREATE USER 'ops' IDENTIFIED BY 'secret'; GRANT NODE_PRIV, ADMIN_PRIV ON *.*.* TO 'ops'")

	w.edit("{adminUser: {name: ops, password: secret}}")
	w.becomesReady()
	w.Expect(w.condition(common.ConditionFullyManaged)).To(HavePrefix("True"))
}

func TestTheLastComputeNodeOfAGroupIsNotDecommissionedWhenItIsWantedAgain(t *testing.T) {
	w := runningDisaggregated(t, cloud(drainedGroups))
	w.Expect(w.Model.CreateTable("t", 30, 1)).To(Succeed())

	w.edit("{computeGroups: [{replicas: 0}]}")
	w.until(func() bool { return len(w.sent("db-a-2")) > 0 })

	w.edit("{computeGroups: [{replicas: 1}]}")
	w.becomesReady()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(HaveExactElements("30"))
	w.Expect(w.sent("DECOMMISSION")).To(BeEmpty())
}

func TestAnFEThatIsWantedAgainBeforeItsDropShowsJoinsAsANewOne(t *testing.T) {
	t.Parallel()

	w := newWorld(t, disaggregatedSuite())
	w.Model.SafeTime = 0
	w.start(cloud("{feSpec: {replicas: 3}}"))

	w.edit("{feSpec: {replicas: 2}}")
	w.until(func() bool { return len(w.sent("DROP")) > 0 })

	w.edit("{feSpec: {replicas: 3}}")
	w.becomesReady()
	w.hasThreeLiveFEs()
}
