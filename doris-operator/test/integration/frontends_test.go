package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// threeFollowers is a spec for a disaggregated cluster.
const threeFollowers = "{feSpec: {replicas: 3, electionNumber: 3}, computeGroups: [{uniqueId: a, image: 'be:1'}]}"

func TestEveryReleaseReachesThreeFEs(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 3, be: 1}))
		w.expectThreeLiveFEs()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(threeFollowers))
		w.expectThreeLiveFEs()
	})
}

func TestAnEmptiedDisaggregatedFEJoinsAgain(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(threeFollowers))
		w.createTable(table{tablets: 2, replicas: 1})

		// When its turn comes, each of these is the first FE in the meta service's list. Without the guard, it would
		// found a second cluster.
		for _, pod := range []string{"db-fe-0", "db-fe-1"} {
			w.Model.Wipe(pod)
			w.expectReady()
			w.expectThreeLiveFEs()
		}

		w.expectTableReadable()
	})
}

func TestAnEmptiedDisaggregatedFEWaitsOutAnOutage(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(threeFollowers))

		w.Model.Crash("db-fe-1", "db-fe-2")
		w.Model.Wipe("db-fe-0")
		w.settle()
		w.Expect(w.Model.Master()).To(BeEmpty())

		w.Model.Revive("db-fe-1", "db-fe-2")
		w.expectReady()
		w.expectThreeLiveFEs()
	})
}

// expectRecoveryFromFullOutage stops all three FEs, and then lets them start again.
func (w world[R, S]) expectRecoveryFromFullOutage() {
	w.t.Helper()

	frontends := []string{"db-fe-0", "db-fe-1", "db-fe-2"}

	w.Model.Crash(frontends...)
	w.settle()

	w.Model.Revive(frontends...)
	w.expectReady()
	w.expectThreeLiveFEs()
}

func TestFollowersWithAnotherMetaDirReturnAfterAFullOutage(t *testing.T) {
	t.Parallel()

	newConf := func() client.Object {
		return configMap("fe", data{"fe.conf": "enable_fqdn_mode = true\nmeta_dir = /meta"})
	}

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 3}, "{feSpec: {configMapInfo: {configMapName: fe}}}"), newConf())
		w.expectRecoveryFromFullOutage()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(threeFollowers, "{feSpec: {configMaps: [{name: fe}]}}"), newConf())
		w.expectRecoveryFromFullOutage()
	})
}

func TestDisaggregatedFEsWithNoVolumeAreRolledWithTheirTablesKept(t *testing.T) {
	t.Parallel()

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster(threeFollowers, "{feSpec: {persistentVolumes: null, emptyDir: true}}"))
		w.createTable(table{tablets: 2, replicas: 1})
		restarts := w.trackRestarts()

		w.edit("{feSpec: {annotations: {restart: once}}}")
		w.expectStalled("RestartErasesData", restartConsentAnnotation)

		w.giveConsent(restartConsentAnnotation)
		w.expectReady()

		w.Expect(restarts()).To(HaveExactElements("db-fe-2", "db-fe-1", "db-fe-0"))
		w.expectTableReadable()
	})
}
