package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestARolloutWaitsForAMissingOrBadReplicaWhateverDorisCallsIt(t *testing.T) {
	tests := []struct {
		// column is the one in which Doris's health report counts the tablets.
		column     string
		properties string
		// repairRounds is how far the repair gets before the test stops it.
		repairRounds int
	}{
		{column: "ForceRedundantNum", properties: threeReplicas},
		{column: "ColocateRedundantNum", properties: colocated},
		{column: "ColocateMismatchNum", properties: colocated, repairRounds: 1},
	}

	for _, test := range tests {
		t.Run(test.column, func(t *testing.T) {
			t.Parallel()

			w := startCluster(t, newCluster(replicas{fe: 1, be: 3}))
			w.createTableWithProperties(test.properties)
			w.Model.DamageReplicas("db-be-0")

			for range test.repairRounds {
				w.Model.Tick()
			}

			w.setMasterSetting("disable_tablet_scheduler", "true")
			w.Expect(w.queryColumn("SHOW PROC '/cluster_health/tablet_health'", test.column)).To(ContainElement("8"))

			restarts := w.trackRestarts()

			w.edit("{beSpec: {image: 'be:2'}}")
			w.settle()
			w.Expect(w.condition(conditionReconciling)).To(ContainSubstring("TabletsUnhealthy"))
			w.Expect(restarts()).To(BeEmpty())

			w.setMasterSetting("disable_tablet_scheduler", "false")
			w.expectReady()
			w.Expect(restarts()).To(HaveLen(3))
		})
	}
}

func TestARolloutPassesOnlyTheTabletsThatAreListedAsBroken(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 1, be: 3}))
		w.createTableWithProperties(threeReplicas)

		firstID := w.Model.BreakTablet("t", 0)
		secondID := w.Model.BreakTablet("t", 1)
		restarts := w.trackRestarts()

		w.edit("{beSpec: {image: 'be:2'}}")
		w.annotate(brokenTabletsAnnotation, firstID+", 7")
		w.settle()
		w.Expect(w.condition(conditionReconciling)).To(
			ContainSubstring("1 tablets lack an up-to-date replica (" + secondID + ")"))

		w.annotate(brokenTabletsAnnotation, "all")
		w.expectStalled("InvalidAnnotation", brokenTabletsAnnotation)
		w.Expect(restarts()).To(BeEmpty())

		// The simulator fails the test if a restart does not wait for the other tablets to catch up.
		w.annotate(brokenTabletsAnnotation, firstID+","+secondID)
		w.settle()
		w.Expect(w.condition(conditionReady)).To(HavePrefix("True"))
		w.Expect(restarts()).To(HaveLen(3))
	})
}

func TestTheRecycleBinDoesNotStopAScaleIn(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}))
	w.createTable(table{name: "yesterday", tablets: 4, replicas: 3})
	w.exec("DROP TABLE test.yesterday")

	w.edit("{beSpec: {replicas: 3}}")
	w.expectReady()

	w.Expect(w.replicasOf("db-be")).To(Equal(3))
}

func TestABackendGoesOnlyOnceItsGroupCommitLogIsEmpty(t *testing.T) {
	editsByRole := map[string]string{
		"BE": "{beSpec: {replicas: 3}}",
		"CN": "{cnSpec: null}",
	}

	for role, removeOneNode := range editsByRole {
		t.Run(role, func(t *testing.T) {
			t.Parallel()

			resource := newCluster(replicas{fe: 1, be: 4},
				"{cnSpec: {image: 'be:1', configMapInfo: {configMapName: cn}}}")
			w := startCluster(t, resource, computeOnlyConfigMap())
			w.loadAsynchronously()

			w.edit(removeOneNode)
			w.expectReady()

			w.Expect(w.backendPods()).To(HaveLen(4))
			w.expectAllLoadedRows()
		})
	}
}

func TestABackendThatDorisWillNotDropIsReported(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}))
	w.setMasterSetting("drop_backend_after_decommission", "false")

	w.edit("{beSpec: {replicas: 3}}")
	w.expectStalled("DropDisabled", "drop_backend_after_decommission")
	w.Expect(w.replicasOf("db-be")).To(Equal(4))

	w.setMasterSetting("drop_backend_after_decommission", "true")
	w.expectReady()
	w.Expect(w.replicasOf("db-be")).To(Equal(3))
}

func TestAScaleInDuringARolloutEndsWithColocatedTables(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1, be: 5}))
	w.createTableWithProperties(colocated)
	restarts := w.trackRestarts()

	w.edit("{beSpec: {image: 'be:2'}}")
	w.runUntil(func() bool { return len(restarts()) > 0 })

	w.edit("{beSpec: {replicas: 4}}")
	w.runUntil(func() bool { return w.replicasOf("db-be") == 4 && len(restarts()) > 1 })
	w.Expect(w.masterSetting("disable_colocate_balance")).To(Equal("true"), "the rollout pauses it again")

	w.expectReady()
	w.Expect(w.masterSetting("disable_colocate_balance")).To(Equal("false"))
}
