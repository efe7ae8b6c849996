package integration_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/disaggregated"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/metaservice"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is one resource in a namespace of its own, with its controller and a simulated Doris. Nothing in it moves
// unless the test plays a round. The simulator's invariants are checked after each of the operator's writes.
type world[R component.Resource, S any] struct {
	*testkit.World[R, S, *model]
	*WithT

	t *testing.T
}

type (
	classicWorld       = world[*dorisCluster, doriscluster.State]
	disaggregatedWorld = world[*disaggregatedCluster, disaggregated.State]
	metaServiceWorld   = world[*metaService, metaservice.State]
)

func newWorld[R component.Resource, S any](t *testing.T, suite testkit.Suite[R, S, *model]) world[R, S] {
	t.Helper()

	return world[R, S]{World: suite.NewWorld(t), WithT: NewWithT(t), t: t}
}

// startCluster returns a world with a DorisCluster that is ready. The objects are those that it refers to.
func startCluster(t *testing.T, resource *dorisCluster, objects ...client.Object) classicWorld {
	t.Helper()

	w := newWorld(t, newClassicSuite())
	w.start(resource, objects...)

	return w
}

// startClusterWithTable is startCluster, and then a table with three replicas of each tablet.
func startClusterWithTable(t *testing.T, resource *dorisCluster) classicWorld {
	t.Helper()

	w := startCluster(t, resource)
	w.createTable(table{tablets: 24, replicas: 3})

	return w
}

// startDisaggregated is startCluster for a DorisDisaggregatedCluster of either shape.
func startDisaggregated(t *testing.T, resource *disaggregatedCluster, objects ...client.Object) disaggregatedWorld {
	t.Helper()

	w := newWorld(t, newDisaggregatedSuiteWithMetaService())
	w.start(resource, objects...)

	return w
}

// onEachClassicRelease runs a test once for each of Doris's releases, in parallel, and each time in an empty world.
func onEachClassicRelease(t *testing.T, test func(w classicWorld)) {
	t.Helper()

	for _, release := range []engine.Release{engine.Release21, engine.Release30, engine.Release40} {
		t.Run("classic "+string(release), func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, newClassicSuite())
			w.Model.Release = release

			test(w)
		})
	}
}

// onEachDisaggregatedRelease does the same for a disaggregated cluster, which Doris 2.1 cannot run.
func onEachDisaggregatedRelease(t *testing.T, test func(w disaggregatedWorld)) {
	t.Helper()

	for _, release := range []engine.Release{engine.Release30, engine.Release40} {
		t.Run("disaggregated "+string(release), func(t *testing.T) {
			t.Parallel()

			w := newWorld(t, newDisaggregatedSuite())
			w.Model.Release = release

			test(w)
		})
	}
}

// Changing the resource.

// create plays no round.
func (w world[R, S]) create(resource R, objects ...client.Object) {
	w.t.Helper()

	w.Expect(w.Create(resource, objects...)).To(Succeed())
}

// start creates the resource, and plays rounds until it is ready.
func (w world[R, S]) start(resource R, objects ...client.Object) {
	w.t.Helper()

	w.create(resource, objects...)
	w.expectReady()
}

// startAsFirstRelease is start for a cluster that release 0.1.0 has begun to create. It has the first record that
// that release writes, so the operator does not treat it as new.
func (w world[R, S]) startAsFirstRelease(resource R) {
	w.t.Helper()

	intent := fmt.Sprintf(`{"for": "%s/db", "founding": true, "sizes": {"db-fe": 1}}`, w.Namespace)
	resource.SetAnnotations(map[string]string{intentAnnotation: intent})

	w.start(resource)
}

func (w world[R, S]) update(change func(R)) {
	w.t.Helper()

	w.Expect(w.Edit(change)).To(Succeed())
}

// edit merges the YAML into the resource's spec. It plays no round.
func (w world[R, S]) edit(spec string) {
	w.t.Helper()

	w.update(func(resource R) {
		mergeSpecs(resource, spec)
	})
}

func (w world[R, S]) annotate(key, value string) {
	w.t.Helper()

	w.update(func(resource R) {
		resource.SetAnnotations(labels.Merge(resource.GetAnnotations(), labels.Set{key: value}))
	})
}

func (w world[R, S]) suspend() {
	w.t.Helper()

	w.annotate(suspendAnnotation, "")
}

func (w world[R, S]) resume() {
	w.t.Helper()

	w.update(func(resource R) {
		delete(resource.GetAnnotations(), suspendAnnotation)
	})
}

var lastWord = regexp.MustCompile(`\w+$`)

// giveConsent does what the condition Stalled asks for: it sets the annotation to the value that ends the message.
func (w world[R, S]) giveConsent(annotation string) {
	w.t.Helper()

	value := lastWord.FindString(w.condition(conditionStalled))
	w.annotate(annotation, value)
}

// deleteResource plays rounds until the deletion has ended. The claims stay.
func (w world[R, S]) deleteResource() {
	w.t.Helper()

	w.deleteObject(w.resource())
	w.settle()
}

// Playing rounds.

// settle plays rounds until nothing happens any more.
func (w world[R, S]) settle() {
	w.t.Helper()

	w.Expect(w.Settle()).To(Succeed())
}

// runUntil plays rounds, and stops as soon as the condition holds.
func (w world[R, S]) runUntil(holds func() bool) {
	w.t.Helper()

	for round := 0; !holds(); round++ {
		w.Expect(round).To(BeNumerically("<", maxRounds), "pending: %v", w.pendingSteps())
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
	}
}

// expectReady settles. The resource must then be ready, and every tablet readable.
func (w world[R, S]) expectReady() {
	w.t.Helper()

	w.settle()
	w.Expect(w.condition(conditionReady)).To(HavePrefix("True"), "pods: %v", w.Model.UnreadyReasons())

	lost, unreadable := w.Model.Tablets()
	w.Expect(lost).To(BeZero())
	w.Expect(unreadable).To(BeZero())
}

// expectStalled settles. The resource must then be stalled for the reason, with the text in its message.
func (w world[R, S]) expectStalled(reason, text string) {
	w.t.Helper()

	w.settle()

	isStalledAsExpected := And(HavePrefix("True "+reason+":"), ContainSubstring(text))
	w.Expect(w.condition(conditionStalled)).To(isStalledAsExpected, "pending: %v", w.pendingSteps())
}

// Reading the resource.

func (w world[R, S]) resource() R {
	w.t.Helper()

	resource, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return resource
}

func (w world[R, S]) pendingSteps() []metav1.Condition {
	w.t.Helper()

	return progress.Of(w.resource()).PendingSteps
}

// condition returns a condition of the resource as "Status Reason: message".
func (w world[R, S]) condition(conditionType string) string {
	w.t.Helper()

	condition := meta.FindStatusCondition(progress.Of(w.resource()).Conditions, conditionType)
	if condition == nil {
		return "absent"
	}

	return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
}

func (w world[R, S]) isStalled() bool {
	return strings.HasPrefix(w.condition(conditionStalled), "True")
}

// isWaitingFor reports whether the condition Reconciling has the text.
func (w world[R, S]) isWaitingFor(text string) bool {
	return strings.Contains(w.condition(conditionReconciling), text)
}

// Other objects in the world's namespace.

func (w world[R, S]) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: w.Namespace, Name: name}
}

func (w world[R, S]) get(name string, into client.Object) {
	w.t.Helper()

	w.Expect(w.Client.Get(w.t.Context(), w.key(name), into)).To(Succeed())
}

// apply creates the object, or replaces it if it exists.
func (w world[R, S]) apply(object client.Object) {
	w.t.Helper()

	object.SetNamespace(w.Namespace)

	existing := object.DeepCopyObject().(client.Object)

	err := w.Client.Get(w.t.Context(), w.key(object.GetName()), existing)
	if apierrors.IsNotFound(err) {
		w.Expect(w.Client.Create(w.t.Context(), object)).To(Succeed())
		return
	}

	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(w.Client.Update(w.t.Context(), object)).To(Succeed())
}

func (w world[R, S]) deleteObject(object client.Object, options ...client.DeleteOption) {
	w.t.Helper()

	w.Expect(w.Client.Delete(w.t.Context(), object, options...)).To(Succeed())
}

func (w world[R, S]) pod(name string) *corev1.Pod {
	w.t.Helper()

	pod := &corev1.Pod{}
	w.get(name, pod)

	return pod
}

// container returns the first container of a pod, which runs Doris.
func (w world[R, S]) container(podName string) corev1.Container {
	w.t.Helper()

	return w.pod(podName).Spec.Containers[0]
}

func (w world[R, S]) deletePod(name string) {
	w.t.Helper()

	w.deleteObject(w.pod(name))
}

func (w world[R, S]) statefulSet(name string) *appsv1.StatefulSet {
	w.t.Helper()

	set := &appsv1.StatefulSet{}
	w.get(name, set)

	return set
}

// replicasOf returns the size of a StatefulSet.
func (w world[R, S]) replicasOf(name string) int {
	w.t.Helper()

	return int(*w.statefulSet(name).Spec.Replicas)
}

// replacePods gives a StatefulSet pods from a changed template, as another operator would have created them.
func (w world[R, S]) replacePods(name string, change func(*corev1.PodTemplateSpec)) {
	w.t.Helper()

	w.suspend()

	set := w.statefulSet(name)
	change(&set.Spec.Template)
	w.apply(set)

	for ordinal := range *set.Spec.Replicas {
		w.deletePod(fmt.Sprintf("%s-%d", name, ordinal))
	}

	w.settle()

	w.resume()
	w.expectReady()
}

func (w world[R, S]) claim(name string) *corev1.PersistentVolumeClaim {
	w.t.Helper()

	claim := &corev1.PersistentVolumeClaim{}
	w.get(name, claim)

	return claim
}

// claimSize returns the storage that a claim requests, such as "2Gi".
func (w world[R, S]) claimSize(name string) string {
	w.t.Helper()

	return w.claim(name).Spec.Resources.Requests.Storage().String()
}

func (w world[R, S]) frontendService() *corev1.Service {
	w.t.Helper()

	service := &corev1.Service{}
	w.get("db-fe-service", service)

	return service
}

func (w world[R, S]) configMap(name string) *corev1.ConfigMap {
	w.t.Helper()

	object := &corev1.ConfigMap{}
	w.get(name, object)

	return object
}

func (w world[R, S]) secret(name string) *corev1.Secret {
	w.t.Helper()

	object := &corev1.Secret{}
	w.get(name, object)

	return object
}
