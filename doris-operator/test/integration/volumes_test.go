package integration_test

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

const noVolumes = "{feSpec: {image: 'fe:1', replicas: 1}, beSpec: {image: 'be:1', replicas: 3}}"

// evictable is how many of a group's pods a node drain may take at a time.
func (w world[R, S]) evictable(set string) int {
	w.t.Helper()
	return get[policyv1.PodDisruptionBudget](w, set).Spec.MaxUnavailable.IntValue()
}

// consent sets an annotation to the value with which the condition Stalled ends.
func (w world[R, S]) consent(annotation string) {
	w.t.Helper()
	w.annotate(annotation, regexp.MustCompile(`\w+$`).FindString(w.condition(component.ConditionStalled)))
}

func (w world[R, S]) orphan(set string) {
	w.t.Helper()

	orphaning := client.PropagationPolicy(metav1.DeletePropagationOrphan)
	w.Expect(w.Client.Delete(w.t.Context(), get[appsv1.StatefulSet](w, set), orphaning)).To(Succeed())
}

func TestAClusterThatNamesNoVolumeKeepsItsDataWhenEveryPodGoes(t *testing.T) {
	w := running(t, named[classic](noVolumes))
	w.Expect(w.Model.CreateTable("t", 6, 1)).To(Succeed())
	w.Expect(w.condition(common.ConditionDataOnVolumes)).To(HavePrefix("True"))
	w.Expect(w.evictable("db-be")).To(Equal(1))

	for _, pod := range []string{"db-fe-0", "db-be-0", "db-be-1", "db-be-2"} {
		w.deletePod(pod)
	}

	w.becomesReady()
	w.exec("SELECT COUNT(*) FROM test.t")
}

func TestAComputeNodesLogOutlastsItsPod(t *testing.T) {
	t.Parallel()

	for name, conf := range map[string]string{
		"by default":             "",
		"with a path of its own": "group_commit_wal_path = /wal",
	} {
		t.Run(name, func(t *testing.T) {
			resource := cloud("{computeGroups: [{uniqueId: a, image: 'be:1', configMaps: [{name: be}]}]}")
			w := runningDisaggregated(t, resource, configMap("be", "be.conf", conf))
			w.loadAsynchronously()

			w.deletePod("db-a-0")
			w.becomesReady()
			w.hasEveryRow()
		})
	}
}

func TestADefaultClaimGrowsOnceItIsNamed(t *testing.T) {
	w := running(t, named[classic](noVolumes))
	restarts := w.restarts()

	const larger = "{beSpec: {persistentVolumes: [{name: data, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Ti}}}}]}}"
	w.Expect(w.Model.CreateTable("t", 6, 1)).To(Succeed())
	w.edit(larger)
	w.becomesReady()

	grown := get[corev1.PersistentVolumeClaim](w, "quartet-data-storage-db-be-0")
	w.Expect(grown.Spec.Resources.Requests.Storage().String()).To(Equal("1Ti"))
	w.Expect(restarts()).To(BeEmpty())

	w.deleteResource()
	w.start(named[classic](noVolumes, larger))
	w.exec("SELECT COUNT(*) FROM test.t")
}

// onEmptyDir has BEs as version 0.1.0 makes them from a manifest that names no volume.
func onEmptyDir(t *testing.T) classicWorld {
	t.Parallel()

	w := newWorld(t, classicSuite())
	w.startAsReleased(cluster(1, 3, "{beSpec: {persistentVolumes: null, emptyDir: true}}"))
	w.Expect(w.Model.CreateTable("t", 6, 3)).To(Succeed())
	w.edit("{beSpec: {emptyDir: false}}")

	return w
}

func TestNodesOnEmptyDirAreLeftRunningAndKeptFromDrains(t *testing.T) {
	w := onEmptyDir(t)
	restarts := w.restarts()

	w.becomesReady()
	w.Expect(w.evictable("db-be")).To(BeZero())
	w.Expect(w.evictable("db-fe")).To(Equal(1))
	w.Expect(w.condition(common.ConditionDataOnVolumes)).To(
		MatchRegexp(`^False NoVolume: .*spec.beSpec \(/opt/apache-doris/be/storage\).*persistentVolumes`))

	w.orphan("db-be")
	w.becomesReady()
	w.Expect(get[appsv1.StatefulSet](w, "db-be").Spec.VolumeClaimTemplates).To(BeEmpty())

	w.edit("{beSpec: {emptyDir: true}}")
	w.becomesReady()
	w.Expect(w.evictable("db-be")).To(Equal(1))
	w.Expect(w.condition(common.ConditionDataOnVolumes)).To(HavePrefix("False EmptyDirChosen"))
	w.Expect(restarts()).To(BeEmpty())
}

func TestFollowingTheStatusMovesNodesFromEmptyDirToClaims(t *testing.T) {
	w := onEmptyDir(t)

	w.edit("{beSpec: {persistentVolumes: [{name: data, " + claim + "}]}}")
	w.stalls("CannotChange", "--cascade=orphan")

	w.orphan("db-be")
	w.stalls("RestartErasesData", doris.ConsentAnnotation)
	w.Expect(w.evictable("db-be")).To(BeZero())

	w.consent(doris.ConsentAnnotation)
	w.becomesReady()
	w.Expect(w.evictable("db-be")).To(Equal(1))
	w.Expect(w.condition(common.ConditionDataOnVolumes)).To(HavePrefix("True"))
}

func TestARolloutErasesAComputeNodesLogOnlyByChoice(t *testing.T) {
	w := runningDisaggregated(t, cloud("{computeGroups: [{uniqueId: a, image: 'be:1', emptyDir: true}]}"))

	w.edit("{computeGroups: [{image: 'be:2', emptyDir: false}]}")
	w.stalls("RestartErasesData", "db-a-0")

	w.edit("{computeGroups: [{emptyDir: true}]}")
	w.becomesReady()
}
