package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const specWithNoVolumes = "{feSpec: {image: 'fe:1', replicas: 1}, beSpec: {image: 'be:1', replicas: 3}}"

// evictableAtOnce returns how many of a StatefulSet's pods a node drain may evict at a time.
func (w world[R, S]) evictableAtOnce(setName string) int {
	w.t.Helper()

	budget := &policyv1.PodDisruptionBudget{}
	w.get(setName, budget)

	return budget.Spec.MaxUnavailable.IntValue()
}

// orphanPods deletes a StatefulSet as kubectl does with --cascade=orphan.
func (w world[R, S]) orphanPods(setName string) {
	w.t.Helper()

	w.deleteObject(w.statefulSet(setName), client.PropagationPolicy(metav1.DeletePropagationOrphan))
}

func TestAClusterThatNamesNoVolumeKeepsItsDataWhenEveryPodGoes(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newClusterFromSpec(specWithNoVolumes))
	w.createTable(table{tablets: 6, replicas: 1})

	w.Expect(w.condition(conditionDataOnVolumes)).To(HavePrefix("True"))
	w.Expect(w.evictableAtOnce("db-be")).To(Equal(1))

	for _, pod := range []string{"db-fe-0", "db-be-0", "db-be-1", "db-be-2"} {
		w.deletePod(pod)
	}

	w.expectReady()
	w.expectTableReadable()
}

func TestAComputeNodesLogOutlastsItsPod(t *testing.T) {
	t.Parallel()

	confs := map[string]string{
		"by default":             "",
		"with a path of its own": "group_commit_wal_path = /wal",
	}

	for name, conf := range confs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			resource := newCloudCluster("{computeGroups: [{uniqueId: a, image: 'be:1', configMaps: [{name: be}]}]}")
			w := startDisaggregated(t, resource, configMap("be", data{"be.conf": conf}))
			w.loadAsynchronously()

			w.deletePod("db-a-0")
			w.expectReady()

			w.expectAllLoadedRows()
		})
	}
}

func TestADefaultClaimGrowsOnceItIsNamed(t *testing.T) {
	t.Parallel()

	const namedVolume = `{beSpec: {persistentVolumes: [
		{name: data, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Ti}}}}]}}`

	w := startCluster(t, newClusterFromSpec(specWithNoVolumes))
	w.createTable(table{tablets: 6, replicas: 1})
	restarts := w.trackRestarts()

	w.edit(namedVolume)
	w.expectReady()

	w.Expect(w.claimSize("quartet-data-storage-db-be-0")).To(Equal("1Ti"))
	w.Expect(restarts()).To(BeEmpty())

	// A cluster that is created again finds the claims under their default name.
	w.deleteResource()
	w.start(newClusterFromSpec(specWithNoVolumes, namedVolume))
	w.expectTableReadable()
}

// startWithBackendsOnEmptyDir returns BEs as release 0.1.0 creates them from a manifest that names no volume: on
// emptyDir, although the spec has not chosen that.
func startWithBackendsOnEmptyDir(t *testing.T) classicWorld {
	t.Helper()

	w := newWorld(t, newClassicSuite())
	w.startAsFirstRelease(newCluster(replicas{fe: 1, be: 3}, "{beSpec: {persistentVolumes: null, emptyDir: true}}"))
	w.createTable(table{tablets: 6, replicas: 3})

	w.edit("{beSpec: {emptyDir: false}}")

	return w
}

func TestNodesOnEmptyDirAreLeftRunningAndKeptFromDrains(t *testing.T) {
	t.Parallel()

	w := startWithBackendsOnEmptyDir(t)
	restarts := w.trackRestarts()

	w.expectReady()
	w.Expect(w.evictableAtOnce("db-be")).To(BeZero())
	w.Expect(w.evictableAtOnce("db-fe")).To(Equal(1))
	w.Expect(w.condition(conditionDataOnVolumes)).To(
		MatchRegexp(`^False NoVolume: .*spec.beSpec \(/opt/apache-doris/be/storage\).*persistentVolumes`))

	// A StatefulSet that is created again around such pods gets no default claim.
	w.orphanPods("db-be")
	w.expectReady()
	w.Expect(w.statefulSet("db-be").Spec.VolumeClaimTemplates).To(BeEmpty())

	w.edit("{beSpec: {emptyDir: true}}")
	w.expectReady()
	w.Expect(w.evictableAtOnce("db-be")).To(Equal(1))
	w.Expect(w.condition(conditionDataOnVolumes)).To(HavePrefix("False EmptyDirChosen"))

	w.Expect(restarts()).To(BeEmpty())
}

func TestFollowingTheStatusMovesNodesFromEmptyDirToClaims(t *testing.T) {
	t.Parallel()

	w := startWithBackendsOnEmptyDir(t)

	w.edit("{beSpec: {persistentVolumes: [{name: data, " + claimSpec + "}]}}")
	w.expectStalled("CannotChange", "--cascade=orphan")

	w.orphanPods("db-be")
	w.expectStalled("RestartErasesData", restartConsentAnnotation)
	w.Expect(w.evictableAtOnce("db-be")).To(BeZero())

	w.giveConsent(restartConsentAnnotation)
	w.expectReady()
	w.Expect(w.evictableAtOnce("db-be")).To(Equal(1))
	w.Expect(w.condition(conditionDataOnVolumes)).To(HavePrefix("True"))
}

func TestARolloutErasesAComputeNodesLogOnlyByChoice(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newCloudCluster("{computeGroups: [{uniqueId: a, image: 'be:1', emptyDir: true}]}"))

	w.edit("{computeGroups: [{image: 'be:2', emptyDir: false}]}")
	w.expectStalled("RestartErasesData", "db-a-0")

	w.edit("{computeGroups: [{emptyDir: true}]}")
	w.expectReady()
}
