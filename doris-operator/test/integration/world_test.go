package integration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quartet-operators/quartet/shared/progress"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is a test of one behaviour. The simulator's invariants are checked after each of the operator's writes.
type world[R component.Resource, S any] struct {
	*testkit.World[R, S, *model]
	*WithT
	t *testing.T
}

type classicWorld = world[*classic, doriscluster.State]

func newWorld[R component.Resource, S any](t *testing.T, suite testkit.Suite[R, S, *model]) world[R, S] {
	return world[R, S]{suite.NewWorld(t), NewWithT(t), t}
}

// running is a settled cluster, in a test that runs beside others.
func running(t *testing.T, resource *classic, objects ...client.Object) classicWorld {
	t.Helper()
	t.Parallel()
	w := newWorld(t, classicSuite())
	w.start(resource, objects...)

	return w
}

func (w world[R, S]) start(resource R, objects ...client.Object) {
	w.t.Helper()
	w.Expect(w.Create(resource, objects...)).To(Succeed())
	w.becomesReady()
}

func (w world[R, S]) edit(spec string) {
	w.t.Helper()
	w.Expect(w.Edit(editing[R](spec))).To(Succeed())
}

func (w world[R, S]) annotate(key, value string) {
	w.t.Helper()

	w.Expect(w.Edit(func(resource R) {
		object := metav1.ObjectMeta{Annotations: resource.GetAnnotations()}
		metav1.SetMetaDataAnnotation(&object, key, value)
		resource.SetAnnotations(object.Annotations)
	})).To(Succeed())
}

// put creates or replaces an object.
func (w world[R, S]) put(object client.Object) {
	w.t.Helper()
	object.SetNamespace(w.Namespace)

	if w.Client.Create(w.t.Context(), object) != nil {
		w.Expect(w.Client.Update(w.t.Context(), object)).To(Succeed())
	}
}

func (w world[R, S]) resource() R {
	w.t.Helper()
	resource, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return resource
}

// condition is "Status Reason: message".
func (w world[R, S]) condition(name string) string {
	w.t.Helper()

	if found := meta.FindStatusCondition(progress.Of(w.resource()).Conditions, name); found != nil {
		return fmt.Sprintf("%s %s: %s", found.Status, found.Reason, found.Message)
	}

	return "absent"
}

func (w world[R, S]) becomesReady() {
	w.t.Helper()
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"), "pods: %v", w.Model.Why())
	lost, unreadable := w.Model.Tablets()
	w.Expect(lost + unreadable).To(BeZero())
}

func (w world[R, S]) stalls(reason, words string) {
	w.t.Helper()
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.condition(component.ConditionStalled)).To(And(HavePrefix("True "+reason+":"), ContainSubstring(words)), "pending: %v", progress.Of(w.resource()).PendingSteps)
}

// until plays rounds up to the moment that something is true.
func (w world[R, S]) until(happened func() bool) {
	w.t.Helper()

	for round := 0; !happened(); round++ {
		w.Expect(round).To(BeNumerically("<", 300), "pending: %v", progress.Of(w.resource()).PendingSteps)
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
	}
}

func get[T any, P interface {
	*T
	client.Object
}, R component.Resource, S any](w world[R, S], name string) P {
	w.t.Helper()
	object := P(new(T))
	w.Expect(w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: name}, object)).To(Succeed())

	return object
}

func (w world[R, S]) size(set string) int {
	return int(*get[appsv1.StatefulSet](w, set).Spec.Replicas)
}

func (w world[R, S]) deletePod(name string) {
	w.Expect(w.Client.Delete(w.t.Context(), get[corev1.Pod](w, name))).To(Succeed())
}

// restarts returns a function that lists the pods in which Doris has started since.
func (w world[R, S]) restarts() func() []string {
	before := len(w.Model.Starts())
	return func() (pods []string) {
		for _, start := range w.Model.Starts()[before:] {
			pods = append(pods, start.Pod)
		}

		return pods
	}
}

// column is of a statement's rows, with hosts cut down to their pods.
func (w world[R, S]) column(statement, name string) (values []string) {
	w.t.Helper()
	rows, err := w.Model.Query(statement)
	w.Expect(err).NotTo(HaveOccurred())

	for _, row := range rows {
		value, _, _ := strings.Cut(row[name], ".")
		values = append(values, value)
	}

	return values
}

func (w world[R, S]) setting(key string) string {
	return w.column("SHOW FRONTEND CONFIG LIKE '"+key+"'", "Value")[0]
}

func (w world[R, S]) sent(words string) []string {
	return slices.DeleteFunc(w.Model.Statements(), func(statement string) bool { return !strings.Contains(statement, words) })
}
