package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

const drainThree = `ALTER SYSTEM DECOMMISSION BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`

func sixBackends(t *testing.T) *world {
	w := classicWorld(t, 1, 6)
	w.Expect(w.CreateTable("t", 12, 3)).To(Succeed())

	return w
}

func TestRemovingBackendsWithoutDecommissioningLosesTablets(t *testing.T) {
	w := sixBackends(t)
	w.Blame(w.departing(Departure{ForGood: true}, "be-3", "be-4", "be-5"))
	w.Expect(w.Harms()).To(And(harmOf(TabletLost), harmOf(Undrained)))
	w.stop("be-3", "be-4", "be-5")
	w.settle()
	w.Expect(w.health("UnrecoverableNum")).To(Equal("2"))
	w.Expect(w.Exec("SELECT COUNT(*) FROM test.t")).To(refusedWith("too few queryable replicas"))
	w.do(`ALTER SYSTEM DROPP BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`)
	lost, _ := w.Tablets()
	w.Expect(lost).To(Equal(2))
}

func TestDecommissioningLosesNone(t *testing.T) {
	w := sixBackends(t)
	w.do(`INSERT INTO test.t SELECT number FROM numbers("number" = "7")`)
	w.do(drainThree)
	w.Expect(w.health("ReplicaRelocatingNum")).To(Equal("10"))
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(Equal([]string{"14", "14", "14"}), "the rows have gone, though the pods run")
	w.Blame(w.departing(Departure{ForGood: true}, "be-3", "be-4", "be-5"))
	w.Expect(w.Harms()).To(BeEmpty())
	w.stop("be-3", "be-4", "be-5")
	w.Expect(w.column("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("7"))

	w.start("be-3")
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Alive")).To(HaveLen(4), "a dropped node whose container starts rejoins")
}

func TestADecommissionCanStall(t *testing.T) {
	for cause, stall := range map[string]func(*world){
		"no scheduler": func(w *world) { w.do(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "true")`) },
		"no space":     func(w *world) { w.FillDisks(90) },
	} {
		w := sixBackends(t)
		stall(w)
		w.do(drainThree)
		w.settle()
		w.Expect(w.column("SHOW BACKENDS", "SystemDecommissioned")).To(ConsistOf("false", "false", "false", "true", "true", "true"), cause)
		w.do(`CANCEL DECOMMISSION BACKEND "{be-3}:9050", "{be-4}:9050", "{be-5}:9050"`)
		w.Expect(w.health("HealthyNum")).To(Equal("12"))
	}
}

func TestInternalTablesKeepThreeBackends(t *testing.T) {
	w := classicWorld(t, 1, 3)
	statement := hosts(`ALTER SYSTEM DECOMMISSION BACKEND "{be-2}:9050"`)
	w.Expect(w.Exec(statement)).To(refusedWith("> available backend num 2"))
	w.NoReplicaCheck = true
	w.Expect(w.Exec(statement)).To(Succeed())
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
}

func TestReplicasFallBehindAndHealOnlyWithTheScheduler(t *testing.T) {
	w := classicWorld(t, 1, 3)
	w.Expect(w.CreateTable("t", 4, 3)).To(Succeed())
	w.do(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "true")`)
	w.Blame(w.departing(Departure{}, "be-2"))
	w.stop("be-2")
	w.round()
	w.Expect(w.column("SHOW BACKENDS", "Alive")).To(HaveEach("true"), "the master has yet to notice")
	w.settle()
	w.Expect(w.health("ReplicaMissingNum")).To(Equal("4"))
	w.start("be-2")
	w.settle()
	w.Expect(w.health("VersionIncompleteNum")).To(Equal("4"))
	w.Expect(w.Harms()).To(BeEmpty())
	w.Blame(w.departing(Departure{}, "be-1"))
	w.Expect(w.Harms()).To(harmOf(TabletQuorum))

	w.do(`ADMIN SET FRONTEND CONFIG ("disable_tablet_scheduler" = "false")`)
	w.settle()
	w.Expect(w.health("HealthyNum")).To(Equal("4"))
}

func TestAnEmptiedBackendIsRefilledFromOthers(t *testing.T) {
	w := classicWorld(t, 1, 3)
	w.Expect(w.CreateTable("three", 3, 3)).To(Succeed())
	w.Expect(w.CreateTable("one", 3, 1)).To(Succeed())
	w.stop("be-1")
	w.Erase("be-1")
	w.start("be-1")
	w.settle()
	w.Expect([]string{w.health("HealthyNum"), w.health("UnrecoverableNum")}).To(Equal([]string{"5", "1"}))
}

func TestBalancingSpreadsReplicasUnlessPaused(t *testing.T) {
	w := classicWorld(t, 1, 3)
	w.Expect(w.CreateTable("t", 10, 3)).To(Succeed())
	w.do(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)
	w.start("be-3")
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(ContainElement("0"))
	w.do(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "false")`)
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).To(HaveEach("9"))
}
