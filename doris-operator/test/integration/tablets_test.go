package integration_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	plain     = `"replication_num" = "3"`
	colocated = `"colocate_with" = "orders"`
	// slowCommit keeps rows in the group-commit log for longer than a backend takes to hand its tablets over.
	slowCommit = `"group_commit_interval_ms" = "30000"`
)

func (w world[R, S]) exec(statement string) {
	w.t.Helper()
	w.Expect(w.Model.Exec(statement)).To(Succeed())
}

func (w world[R, S]) createTable(properties string) {
	w.t.Helper()
	w.exec("CREATE DATABASE IF NOT EXISTS test")
	w.exec("CREATE TABLE test.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 8 PROPERTIES (" + properties + ")")
}

func (w world[R, S]) configure(key string, value bool) {
	w.t.Helper()
	w.exec(fmt.Sprintf(`ADMIN SET FRONTEND CONFIG ("%s" = "%t")`, key, value))
}

// loadAsynchronously leaves 100 acknowledged rows in the backends' group-commit logs.
func (w world[R, S]) loadAsynchronously() {
	w.t.Helper()
	w.createTable(slowCommit)
	w.exec(`SET group_commit = async_mode; INSERT INTO test.t SELECT number FROM numbers("number" = "100")`)
}

func (w world[R, S]) hasEveryRow() {
	w.t.Helper()
	w.Expect(w.column("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("100"))
}

func TestARolloutWaitsForAMissingOrBadReplicaWhateverDorisCallsIt(t *testing.T) {
	for state, test := range map[string]struct {
		properties string
		// repairRounds is how far the repair gets before it is held up.
		repairRounds int
	}{
		"ForceRedundantNum":    {plain, 0},
		"ColocateRedundantNum": {colocated, 0},
		"ColocateMismatchNum":  {colocated, 1},
	} {
		t.Run(state, func(t *testing.T) {
			w := running(t, cluster(1, 3))
			w.createTable(test.properties)
			w.Model.DamageReplicas("db-be-0")

			for range test.repairRounds {
				w.Model.Tick()
			}

			w.configure("disable_tablet_scheduler", true)
			w.Expect(w.column("SHOW PROC '/cluster_health/tablet_health'", state)).To(ContainElement("8"))

			restarts := w.restarts()
			w.edit("{beSpec: {image: 'be:2'}}")
			w.Expect(w.Settle()).To(Succeed())
			w.Expect(w.condition(component.ConditionReconciling)).To(ContainSubstring("TabletsUnhealthy"))
			w.Expect(restarts()).To(BeEmpty())

			w.configure("disable_tablet_scheduler", false)
			w.becomesReady()
			w.Expect(restarts()).To(HaveLen(3))
		})
	}
}

func TestARolloutPassesOnlyTheTabletsThatAreListedAsBroken(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(1, 3))
		w.createTable(plain)
		first := w.Model.BreakTablet("t", 0)
		second := w.Model.BreakTablet("t", 1)

		restarts := w.restarts()
		w.edit("{beSpec: {image: 'be:2'}}")
		w.annotate(doris.BrokenTabletsAnnotation, first+", 7")
		w.Expect(w.Settle()).To(Succeed())
		w.Expect(w.condition(component.ConditionReconciling)).To(ContainSubstring("1 tablets lack an up-to-date replica (" + second + ")"))

		w.annotate(doris.BrokenTabletsAnnotation, "all")
		w.stalls("InvalidAnnotation", doris.BrokenTabletsAnnotation)
		w.Expect(restarts()).To(BeEmpty())

		// The simulator fails the test if a restart does not wait for the other tablets to catch up.
		w.annotate(doris.BrokenTabletsAnnotation, first+","+second)
		w.Expect(w.Settle()).To(Succeed())
		w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))
		w.Expect(restarts()).To(HaveLen(3))
	})
}

func TestTheRecycleBinDoesNotStopAScaleIn(t *testing.T) {
	w := loaded(t, cluster(1, 4))
	w.Expect(w.Model.CreateTable("yesterday", 4, 3)).To(Succeed())
	w.exec("DROP TABLE test.yesterday")

	w.edit("{beSpec: {replicas: 3}}")
	w.becomesReady()
	w.Expect(w.size("db-be")).To(Equal(3))
}

func TestABackendGoesOnlyOnceItsGroupCommitLogIsEmpty(t *testing.T) {
	for name, shrink := range map[string]string{"BE": "{beSpec: {replicas: 3}}", "CN": "{cnSpec: null}"} {
		t.Run(name, func(t *testing.T) {
			resource := cluster(1, 4, "{cnSpec: {image: 'be:1', configMapInfo: {configMapName: cn}}}")
			w := running(t, resource, configMap("cn", "be.conf", "be_node_role = computation"))
			w.loadAsynchronously()

			w.edit(shrink)
			w.becomesReady()
			w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(4))
			w.hasEveryRow()
		})
	}
}

func TestABackendThatDorisWillNotDropIsReported(t *testing.T) {
	w := loaded(t, cluster(1, 4))
	w.configure("drop_backend_after_decommission", false)

	w.edit("{beSpec: {replicas: 3}}")
	w.stalls("DropDisabled", "drop_backend_after_decommission")
	w.Expect(w.size("db-be")).To(Equal(4))

	w.configure("drop_backend_after_decommission", true)
	w.becomesReady()
	w.Expect(w.size("db-be")).To(Equal(3))
}

func TestAScaleInDuringARolloutEndsWithColocatedTables(t *testing.T) {
	w := running(t, cluster(1, 5))
	w.createTable(colocated)

	restarts := w.restarts()
	w.edit("{beSpec: {image: 'be:2'}}")
	w.until(func() bool { return len(restarts()) > 0 })

	w.edit("{beSpec: {replicas: 4}}")
	w.until(func() bool { return w.size("db-be") == 4 && len(restarts()) > 1 })
	w.Expect(w.setting("disable_colocate_balance")).To(Equal("true"), "the rollout pauses it again")

	w.becomesReady()
	w.Expect(w.setting("disable_colocate_balance")).To(Equal("false"))
}

func (w world[R, S]) isStalled() bool {
	return strings.HasPrefix(w.condition(component.ConditionStalled), "True")
}
