package integration_test

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
)

type disaggregatedWorld = world[*disaggregatedCluster, disaggregated.State]

const threeFollowers = "{feSpec: {replicas: 3, electionNumber: 3}, computeGroups: [{uniqueId: a, image: 'be:1'}]}"

// onEachClassicRelease runs a test in an empty world for each of Doris's releases.
func onEachClassicRelease(t *testing.T, test func(w classicWorld)) {
	t.Helper()

	for _, release := range []engine.Release{engine.Release21, engine.Release30, engine.Release40} {
		t.Run("classic "+string(release), func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, classicSuite())
			w.Model.Release = release
			test(w)
		})
	}
}

// onEachDisaggregatedRelease leaves out 2.1, which has no such mode.
func onEachDisaggregatedRelease(t *testing.T, test func(w disaggregatedWorld)) {
	t.Helper()

	for _, release := range []engine.Release{engine.Release30, engine.Release40} {
		t.Run("disaggregated "+string(release), func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, disaggregatedSuite())
			w.Model.Release = release
			test(w)
		})
	}
}

func (w world[R, S]) hasThreeLiveFEs() {
	w.t.Helper()
	w.Expect(w.column("SHOW FRONTENDS", "Alive")).To(HaveExactElements("true", "true", "true"))
}

func TestEveryReleaseReachesThreeFEs(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(3, 1))
		w.hasThreeLiveFEs()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(threeFollowers))
		w.hasThreeLiveFEs()
	})
}

func TestAnEmptiedDisaggregatedFEJoinsAgain(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(threeFollowers))
		w.Expect(w.Model.CreateTable("t", 2, 1)).To(Succeed())

		// Each is the first in the meta service's list when its turn comes, and so would found a cluster.
		for _, pod := range []string{"db-fe-0", "db-fe-1"} {
			w.Model.Wipe(pod)
			w.becomesReady()
			w.hasThreeLiveFEs()
		}

		w.Expect(w.Model.Exec("SELECT COUNT(*) FROM test.t")).To(Succeed())
	})
}

func TestAnEmptiedDisaggregatedFEWaitsOutAnOutage(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(threeFollowers))

		w.Model.Crash("db-fe-1", "db-fe-2")
		w.Model.Wipe("db-fe-0")
		w.Expect(w.Settle()).To(Succeed())
		w.Expect(w.Model.Master()).To(BeEmpty())

		w.Model.Revive("db-fe-1", "db-fe-2")
		w.becomesReady()
		w.hasThreeLiveFEs()
	})
}

func (w world[R, S]) survivesAFullOutage() {
	w.t.Helper()

	frontends := []string{"db-fe-0", "db-fe-1", "db-fe-2"}
	w.Model.Crash(frontends...)
	w.Expect(w.Settle()).To(Succeed())

	w.Model.Revive(frontends...)
	w.becomesReady()
	w.hasThreeLiveFEs()
}

func TestFollowersWithAnotherMetaDirReturnAfterAFullOutage(t *testing.T) {
	t.Parallel()

	conf := func() client.Object { return configMap("fe", "fe.conf", "enable_fqdn_mode = true\nmeta_dir = /meta") }

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(3, 0, "{feSpec: {configMapInfo: {configMapName: fe}}}"), conf())
		w.survivesAFullOutage()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(threeFollowers, "{feSpec: {configMaps: [{name: fe}]}}"), conf())
		w.survivesAFullOutage()
	})
}

func TestDisaggregatedFEsWithNoVolumeAreRolledWithTheirTablesKept(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud(threeFollowers, "{feSpec: {persistentVolumes: null, emptyDir: true}}"))
		w.Expect(w.Model.CreateTable("t", 2, 1)).To(Succeed())

		restarts := w.restarts()
		w.edit("{feSpec: {annotations: {restart: once}}}")
		w.stalls("RestartErasesData", doris.ConsentAnnotation)

		consent := regexp.MustCompile(`\w+$`).FindString(w.condition(component.ConditionStalled))
		w.annotate(doris.ConsentAnnotation, consent)
		w.becomesReady()
		w.Expect(restarts()).To(HaveExactElements("db-fe-2", "db-fe-1", "db-fe-0"))
		w.Expect(w.Model.Exec("SELECT COUNT(*) FROM test.t")).To(Succeed())
	})
}
