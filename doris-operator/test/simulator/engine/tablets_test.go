package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

const decommissionThree = `ALTER SYSTEM DECOMMISSION BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`

// clusterOfSixBackends has one table, with twelve tablets of three replicas each.
func clusterOfSixBackends(t *testing.T) *testbed {
	bed := classicCluster(t, 1, 6)
	bed.Expect(bed.CreateTable("t", 12, 3)).To(Succeed())

	return bed
}

func TestRemovingBackendsWithoutDecommissioningLosesTablets(t *testing.T) {
	bed := clusterOfSixBackends(t)
	bed.checkRemoval("be-3", "be-4", "be-5")
	bed.Expect(bed.Harms()).To(And(containHarm(TabletLost), containHarm(Undrained)))

	bed.stop("be-3", "be-4", "be-5")
	bed.settle()
	bed.Expect(bed.health("UnrecoverableNum")).To(Equal("2"))
	bed.Expect(bed.Exec("SELECT COUNT(*) FROM test.t")).To(beRefusedWith("too few queryable replicas"))

	bed.mustExec(`ALTER SYSTEM DROPP BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`)
	lost, _ := bed.Tablets()
	bed.Expect(lost).To(Equal(2))
}

func TestDecommissioningLosesNone(t *testing.T) {
	bed := clusterOfSixBackends(t)
	bed.mustExec(`INSERT INTO test.t SELECT number FROM numbers("number" = "7")`)
	bed.mustExec(decommissionThree)
	bed.Expect(bed.health("ReplicaRelocatingNum")).To(Equal("10"))

	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")).To(Equal([]string{"14", "14", "14"}),
		"Doris has dropped three backends, although their pods run")

	bed.checkRemoval("be-3", "be-4", "be-5")
	bed.Expect(bed.Harms()).To(BeEmpty())

	bed.stop("be-3", "be-4", "be-5")
	bed.Expect(bed.column("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("7"))

	bed.start("be-3")
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Alive")).To(HaveLen(4), "a dropped node whose container starts rejoins")
}

func TestADecommissionCanStall(t *testing.T) {
	causes := map[string]func(bed *testbed){
		"the scheduler is off": func(bed *testbed) {
			bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "true")`)
		},
		"the disks are full": func(bed *testbed) { bed.FillDisks(90) },
	}

	for name, arrange := range causes {
		t.Run(name, func(t *testing.T) {
			bed := clusterOfSixBackends(t)
			arrange(bed)

			bed.mustExec(decommissionThree)
			bed.settle()
			bed.Expect(bed.column("SHOW BACKENDS", "SystemDecommissioned")).To(
				ConsistOf("false", "false", "false", "true", "true", "true"))

			bed.mustExec(`CANCEL DECOMMISSION BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`)
			bed.Expect(bed.health("HealthyNum")).To(Equal("12"))
		})
	}
}

func TestInternalTablesKeepThreeBackends(t *testing.T) {
	bed := classicCluster(t, 1, 3)
	statement := withHosts(`ALTER SYSTEM DECOMMISSION BACKEND "{be-2}:9050"`)
	bed.Expect(bed.Exec(statement)).To(beRefusedWith("> available backend num 2"))

	bed.NoReplicaCheck = true
	bed.Expect(bed.Exec(statement)).To(Succeed())

	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
}

func TestReplicasFallBehindAndHealOnlyWithTheScheduler(t *testing.T) {
	bed := classicCluster(t, 1, 3)
	bed.Expect(bed.CreateTable("t", 4, 3)).To(Succeed())
	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "true")`)

	bed.checkRestart("be-2")
	bed.stop("be-2")
	bed.round()
	bed.Expect(bed.column("SHOW BACKENDS", "Alive")).To(HaveEach("true"), "the master has yet to notice")

	bed.settle()
	bed.Expect(bed.health("ReplicaMissingNum")).To(Equal("4"))

	bed.start("be-2")
	bed.settle()
	bed.Expect(bed.health("VersionIncompleteNum")).To(Equal("4"))
	bed.Expect(bed.Harms()).To(BeEmpty())

	bed.checkRestart("be-1")
	bed.Expect(bed.Harms()).To(containHarm(TabletQuorum))

	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "false")`)
	bed.settle()
	bed.Expect(bed.health("HealthyNum")).To(Equal("4"))
}

func TestAnEmptiedBackendIsRefilledFromOthers(t *testing.T) {
	bed := classicCluster(t, 1, 3)
	bed.Expect(bed.CreateTable("three", 3, 3)).To(Succeed())
	bed.Expect(bed.CreateTable("one", 3, 1)).To(Succeed())

	bed.stop("be-1")
	bed.Erase("be-1")
	bed.start("be-1")
	bed.settle()

	bed.Expect(bed.health("HealthyNum")).To(Equal("5"))
	bed.Expect(bed.health("UnrecoverableNum")).To(Equal("1"))
}

func TestBalancingSpreadsReplicasUnlessPaused(t *testing.T) {
	bed := classicCluster(t, 1, 3)
	bed.Expect(bed.CreateTable("t", 10, 3)).To(Succeed())
	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)

	bed.start("be-3")
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")).To(ContainElement("0"))

	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "false")`)
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")).To(HaveEach("9"))
}
