package component_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
)

// startManager runs the harness's definition with real caches and watches, until the test ends.
func (h *harness) startManager() manager.Manager {
	mgr, err := manager.New(h.config, manager.Options{
		NewCache:   component.NewCache(operatorName, labels.Everything(), &api.Website{}),
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{h.key.Namespace: {}}},
		Metrics:    server.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})

	h.Expect(err).NotTo(HaveOccurred())

	reconciler, err := component.NewReconciler(h.definition, component.ClientsOf(mgr, operatorName))
	h.Expect(err).NotTo(HaveOccurred())
	h.Expect(reconciler.RegisterWithManager(mgr, "test")).To(Succeed())

	stopped := make(chan error)
	go func() { stopped <- mgr.Start(h.ctx) }()
	h.t.Cleanup(func() { h.Expect(<-stopped).To(Succeed()) })

	h.Eventually(h.condition).WithArguments("Ready").Should(HavePrefix("True"))

	return mgr
}

// servedPage returns the page in the ConfigMap "a". It is empty unless that exists and has the operator's label.
func (h *harness) servedPage() string {
	child := get[corev1.ConfigMap](h, "a")
	if child != nil && child.Labels["app.kubernetes.io/managed-by"] == operatorName {
		return child.Data["page"]
	}

	return ""
}

// requestsDuring waits until the operator makes no more requests, and calls cause. It returns the requests, other
// than events, that the operator makes in the period after that.
func (h *harness) requestsDuring(period time.Duration, cause func()) []string {
	h.Eventually(h.requests.drain).WithPolling(300 * time.Millisecond).Should(BeEmpty())
	cause()
	time.Sleep(period)

	isEvent := func(request string) bool { return strings.Contains(request, " events") }

	return slices.DeleteFunc(h.requests.drain(), isEvent)
}

func TestWatchesRepairChildrenWithNoResync(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.startManager()

	h.delete(get[corev1.ConfigMap](h, "a"))
	h.Eventually(h.servedPage).Should(Equal("one"))

	edit(h, "a", func(c *corev1.ConfigMap) { c.Data["page"] = "edited" })
	h.Eventually(h.servedPage).Should(Equal("one"))

	edit(h, "a", func(c *corev1.ConfigMap) { c.Labels = nil })
	h.Eventually(h.servedPage).Should(Equal("one"))
}

func TestANewObjectOfAListedKindStartsAPass(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.definition.References = append(h.definition.References, &corev1.Secret{})
	h.definition.Observe = func(ctx context.Context, view *component.View, s site) (site, error) {
		names, err := view.Names(ctx, s.Namespace, &corev1.Secret{})

		s = s.DeepCopy()
		s.Spec.Page = "secrets: " + strings.Join(names, " ")

		return s, err
	}

	h.startManager()

	h.create(&corev1.Secret{ObjectMeta: h.meta("second")})
	h.create(&corev1.Secret{ObjectMeta: h.meta("first")})

	h.Eventually(h.servedPage).Should(Equal("secrets: first second"))
}

func TestAResourceAtRestCostsNoRequest(t *testing.T) {
	h := newHarness(t, pageComponent("a"), statefulSet())
	h.definition.SyncPeriod = 50 * time.Millisecond
	h.startManager()

	requests := h.requestsDuring(time.Second, func() {
		set := get[appsv1.StatefulSet](h, "db")
		set.Status.Replicas = 1
		h.Expect(h.admin.Status().Update(h.ctx, set)).To(Succeed())
	})

	h.Expect(requests).To(BeEmpty())
}

func TestReferencesAreNoticedAtOnceAndOthersNotCached(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.definition.References = []client.Object{&corev1.ConfigMap{}}
	h.definition.Observe = func(ctx context.Context, view *component.View, s site) (site, error) {
		var source corev1.ConfigMap
		err := view.Reference(ctx, client.ObjectKey{Namespace: s.Namespace, Name: "source"}, &source)
		s = s.DeepCopy()
		s.Spec.Page = "from " + source.Data["page"]

		return s, client.IgnoreNotFound(err)
	}

	mgr := h.startManager()

	source := &corev1.ConfigMap{ObjectMeta: h.meta("source"), Data: map[string]string{"page": "first"}}
	source.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "a copy of the data"}
	h.create(source)
	h.Eventually(h.servedPage).Should(Equal("from first"))

	edit(h, "source", func(c *corev1.ConfigMap) { c.Data["page"] = "second" })
	h.Eventually(h.servedPage).Should(Equal("from second"))

	requests := h.requestsDuring(500*time.Millisecond, func() {
		edit(h, "site", func(s site) { s.Labels = map[string]string{"nudge": "1"} })
	})
	h.Expect(requests).To(BeEmpty(), "unchanged content is not fetched again")

	key := client.ObjectKeyFromObject(source)
	h.Expect(mgr.GetCache().Get(h.ctx, key, &corev1.ConfigMap{})).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

	metadata := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}}
	h.Expect(mgr.GetCache().Get(h.ctx, key, metadata)).To(Succeed())
	h.Expect(metadata.Annotations).To(BeEmpty())
	h.Expect(metadata.ManagedFields).To(BeEmpty())

	h.delete(source)
	h.Eventually(h.servedPage).Should(Equal("from "))
}

func TestAMutedReferenceIsSeenOnlyByTheNextPass(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	h.definition.References = []client.Object{&corev1.ConfigMap{}}
	h.definition.Observe = func(ctx context.Context, view *component.View, s site) (site, error) {
		key := client.ObjectKey{Namespace: s.Namespace, Name: "source"}
		source := &corev1.ConfigMap{}
		err := view.Reference(ctx, key, source)
		s = s.DeepCopy()
		s.Spec.Page = source.Data["page"]
		if s.Spec.Page == "enough" {
			err = view.Mute(key, source)
		}

		return s, err
	}

	h.create(&corev1.ConfigMap{ObjectMeta: h.meta("source"), Data: map[string]string{"page": "enough"}})
	h.startManager()
	write := func(page string) { edit(h, "source", func(c *corev1.ConfigMap) { c.Data["page"] = page }) }

	h.Expect(h.requestsDuring(time.Second, func() { write("more") })).To(BeEmpty())
	h.delete(get[corev1.ConfigMap](h, "a"))
	h.Eventually(h.servedPage).Should(Equal("more"))

	write("still more")
	h.Eventually(h.servedPage).Should(Equal("still more"))
}

func TestChangesDuringARestMakeOnePass(t *testing.T) {
	h := newHarness(t, pageComponent("a"))

	var passes atomic.Int32
	h.definition.Rest = 500 * time.Millisecond
	h.definition.Observe = func(_ context.Context, _ *component.View, s site) (site, error) {
		passes.Add(1)
		return s, nil
	}

	began := time.Now()
	h.startManager()

	for i := range 30 {
		edit(h, "a", func(c *corev1.ConfigMap) { c.Data["page"] = strings.Repeat("x", i) })
	}

	h.Eventually(h.servedPage).Should(Equal("one"))
	h.Expect(passes.Load()).To(BeNumerically("<=", 1+time.Since(began)/h.definition.Rest))
}

func TestAListByLabelsFollowsTheCache(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	mgr := h.startManager()
	labelled := func(colour string) map[string]string {
		return map[string]string{"app.kubernetes.io/managed-by": operatorName, "colour": colour}
	}
	create := func(name, colour string) {
		object := &corev1.ConfigMap{ObjectMeta: h.meta(name)}
		object.Labels = labelled(colour)
		h.create(object)
	}

	names := func(text string) ([]string, error) {
		selector, err := labels.Parse(text)
		if err != nil {
			return nil, err
		}

		var list corev1.ConfigMapList
		if err := mgr.GetCache().List(h.ctx, &list, client.MatchingLabelsSelector{Selector: selector}); err != nil {
			return nil, err
		}

		var found []string
		for _, item := range list.Items {
			found = append(found, item.Name)
		}

		return found, nil
	}

	create("early", "red")
	create("blank", "")
	h.Eventually(names).WithArguments("colour=red").Should(ConsistOf("early"))

	create("late", "red")
	edit(h, "early", func(c *corev1.ConfigMap) { c.Labels = labelled("blue") })
	h.Eventually(names).WithArguments("colour=red").Should(ConsistOf("late"))
	h.Expect(names("colour in (red, blue)")).To(ConsistOf("early", "late"))
	h.Expect(names("colour=")).To(ConsistOf("blank"), "a missing label is not an empty one")
	h.Expect(names("colour=red,shade")).To(BeEmpty())
}

func TestAPackedKindIsWholeWhereverItIsRead(t *testing.T) {
	h := newHarness(t, pageComponent("a"))

	var watched atomic.Value
	h.definition.Watches = []component.Watch{{
		Object: &corev1.Pod{},
		Resource: func(object client.Object) client.ObjectKey {
			watched.Store(object.(*corev1.Pod).Spec.NodeName)
			return client.ObjectKey{}
		},
	}}

	cached := h.startManager().GetCache()
	h.Expect(cached.IndexField(h.ctx, &corev1.Pod{}, "node", func(object client.Object) []string {
		return []string{object.(*corev1.Pod).Spec.NodeName}
	})).To(Succeed())

	pod := &corev1.Pod{
		ObjectMeta: h.meta("pod"),
		Spec:       corev1.PodSpec{NodeName: "first", Containers: []corev1.Container{{Name: "main", Image: "main"}}},
	}

	pod.Labels = map[string]string{"app.kubernetes.io/managed-by": operatorName}
	h.create(pod)

	// The cache sets the kind, and drops the managed fields.
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	pod.ManagedFields = nil

	h.Eventually(watched.Load).Should(Equal("first"))

	options := []client.ListOption{
		client.UnsafeDisableDeepCopy,
		client.MatchingLabels(pod.Labels),
		client.MatchingFields{"node": "first"},
	}

	for _, option := range options {
		var list corev1.PodList
		h.Expect(cached.List(h.ctx, &list, option)).To(Succeed())
		h.Expect(list.Items).To(HaveExactElements(And(HaveField("ObjectMeta", pod.ObjectMeta),
			HaveField("Spec", pod.Spec), HaveField("Status", pod.Status))))
	}

	var read corev1.Pod
	for range 2 {
		h.Expect(cached.Get(h.ctx, client.ObjectKeyFromObject(pod), &read)).To(Succeed())
		h.Expect(&read).To(Equal(pod))
	}
}
