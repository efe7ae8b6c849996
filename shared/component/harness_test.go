package component_test

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// The tests use the example's kind, Website. Each has a registry of its own, and the state is the resource itself.
type (
	site          = *api.Website
	spec          = api.WebsiteSpec
	definition    = component.Definition[site, site]
	siteComponent = component.Component[site]
	action        = component.Action[site]
	kinds         = []component.Kind
	rendered      = []runtime.ApplyConfiguration
)

const (
	operatorName = "test-operator"
	finalizer    = "example.quartet.dev/test"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(20 * time.Second)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)

	testenv.Main(m, testenv.Options{CRDs: []string{"../example/crds"}}, func(started *testenv.Env) error {
		env = started
		return nil
	}, api.AddToScheme)
}

// harness is one resource, and a reconciler that the test drives pass by pass.
type harness struct {
	*WithT
	t          *testing.T
	ctx        context.Context
	admin      client.Client
	key        client.ObjectKey
	definition definition

	// config is the operator's client configuration. Its requests are recorded in requests.
	config   *rest.Config
	requests *requestLog
	events   *events.FakeRecorder

	// cache stands in for the operator's cache, and is live unless a test makes it stale.
	cache      *staleCache
	reconciler *component.Reconciler[site, site]

	// clockOffset is how far a test has moved the reconciler's clock forward.
	clockOffset time.Duration
}

var startTime = time.Now()

func (h *harness) clock() time.Time { return startTime.Add(h.clockOffset) }

func newHarness(t *testing.T, steps ...component.Step[site]) *harness {
	t.Helper()

	h := &harness{
		WithT:    NewWithT(t),
		t:        t,
		ctx:      t.Context(),
		requests: &requestLog{},
		events:   events.NewFakeRecorder(100),
	}

	h.key = client.ObjectKey{Namespace: env.Namespace(t), Name: "site"}
	h.config = component.Tolerant(env.Config, scheme.Scheme)
	h.config.Wrap(h.requests.record)

	var err error
	h.admin, err = client.New(env.Config, client.Options{})
	h.Expect(err).NotTo(HaveOccurred())

	h.definition = definition{
		Operator:  operatorName,
		Finalizer: finalizer,
		Registry:  steps,
		New:       func() site { return &api.Website{} },
		Observe:   func(_ context.Context, _ *component.View, s site) (site, error) { return s, nil },
	}

	h.createSite()
	h.restart()

	return h
}

func (h *harness) createSite() {
	h.create(&api.Website{ObjectMeta: h.meta(h.key.Name), Spec: api.WebsiteSpec{Page: "one"}})
}

// restart replaces the reconciler with a new one, as if the operator had restarted. It uses the harness's current
// definition.
func (h *harness) restart() {
	h.t.Helper()

	live, err := client.New(h.config, client.Options{Mapper: h.admin.RESTMapper()})
	h.Expect(err).NotTo(HaveOccurred())

	h.cache = &staleCache{Client: live}
	h.reconciler, err = component.NewReconciler(h.definition, component.Clients{
		Client: h.cache,
		Live:   live,
		Events: h.events,
		Clock:  h.clock,
	})

	h.Expect(err).NotTo(HaveOccurred())
}

// tryPass reconciles once, and returns the result and the error.
func (h *harness) tryPass() (reconcile.Result, error) {
	return h.reconciler.Reconcile(h.ctx, reconcile.Request{NamespacedName: h.key})
}

// pass reconciles once, expects no error, and returns the write requests that the operator made.
func (h *harness) pass() []string {
	h.t.Helper()

	h.requests.drain()
	_, err := h.tryPass()
	h.Expect(err).NotTo(HaveOccurred())

	isRead := func(request string) bool { return strings.HasPrefix(request, http.MethodGet) }

	return slices.DeleteFunc(h.requests.drain(), isRead)
}

func (h *harness) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: h.key.Namespace, Name: name}
}

func (h *harness) create(object client.Object) {
	h.t.Helper()

	h.Expect(h.admin.Create(h.ctx, object)).To(Succeed())
}

func (h *harness) delete(object client.Object, options ...client.DeleteOption) {
	h.t.Helper()

	h.Expect(h.admin.Delete(h.ctx, object, options...)).To(Succeed())
}

func (h *harness) site() site { return get[api.Website](h, h.key.Name) }

func (h *harness) editSpec(change func(*api.WebsiteSpec)) {
	edit(h, h.key.Name, func(s site) { change(&s.Spec) })
}

func (h *harness) setPage(page string) { h.editSpec(func(s *spec) { s.Page = page }) }

func (h *harness) setExpose(expose bool) { h.editSpec(func(s *spec) { s.Expose = expose }) }

// condition returns one of the resource's conditions as "Status Reason: message", or an empty string if it is
// absent.
func (h *harness) condition(conditionType string) string {
	condition := meta.FindStatusCondition(h.site().Status.Conditions, conditionType)
	if condition == nil {
		return ""
	}

	return fmt.Sprintf("%s %s: %s", condition.Status, condition.Reason, condition.Message)
}

type object[T any] interface {
	*T
	client.Object
}

// get returns an object in the test's namespace, or nil if it does not exist.
func get[T any, P object[T]](h *harness, name string) P {
	h.t.Helper()

	result := P(new(T))
	err := h.admin.Get(h.ctx, client.ObjectKey{Namespace: h.key.Namespace, Name: name}, result)
	if apierrors.IsNotFound(err) {
		return nil
	}

	h.Expect(err).NotTo(HaveOccurred())

	return result
}

// edit changes an object as a person would.
func edit[T any, P object[T]](h *harness, name string, change func(P)) {
	h.t.Helper()

	before := get[T, P](h, name)
	after := before.DeepCopyObject().(P)
	change(after)
	h.Expect(h.admin.Patch(h.ctx, after, client.MergeFrom(before), client.FieldOwner("kubectl-edit"))).To(Succeed())
}

// pageComponent returns a component with one ConfigMap. The ConfigMap has the component's name, and holds the site's
// page.
func pageComponent(name string, needs ...string) siteComponent {
	return siteComponent{
		Name:  name,
		Needs: needs,
		Owns:  kinds{{Object: &corev1.ConfigMap{}}},
		Render: func(s site) (rendered, error) {
			data := map[string]string{"page": s.Spec.Page}

			return rendered{corev1ac.ConfigMap(name, s.Namespace).WithData(data)}, nil
		},
	}
}

// whileExposed makes a component render nothing unless spec.expose is set.
func whileExposed(p siteComponent) siteComponent {
	render := p.Render
	p.Render = func(s site) (rendered, error) {
		if !s.Spec.Expose {
			return nil, nil
		}

		return render(s)
	}

	return p
}

// actionWithOutcome returns an action whose outcome is whatever the test has last put in result.
func actionWithOutcome(name string, result *outcome.Outcome) action {
	return action{
		Name: name,
		Run:  func(context.Context, *component.Pass, site) (outcome.Outcome, error) { return *result, nil },
	}
}

type requestLog struct {
	mu    sync.Mutex
	lines []string
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// record logs "METHOD resource/name", leaving out dry runs.
func (l *requestLog) record(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		path := request.URL.Path
		if _, rest, namespaced := strings.Cut(path, "/namespaces/"); namespaced {
			_, path, _ = strings.Cut(rest, "/")
		}

		if !request.URL.Query().Has("dryRun") {
			l.mu.Lock()
			l.lines = append(l.lines, request.Method+" "+path)
			l.mu.Unlock()
		}

		return next.RoundTrip(request)
	})
}

func (l *requestLog) drain() []string {
	l.mu.Lock()
	defer l.mu.Unlock()

	lines := l.lines
	l.lines = nil

	return lines
}

// staleCache is a client that can act as a stale cache. It returns the objects in frozen in place of their live
// versions.
type staleCache struct {
	client.Client
	frozen []client.Object
}

func (c *staleCache) Get(
	ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption,
) error {
	for _, object := range c.frozen {
		sameType := reflect.TypeOf(object) == reflect.TypeOf(into)
		if sameType && client.ObjectKeyFromObject(object) == key {
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
			if err != nil {
				return err
			}

			return runtime.DefaultUnstructuredConverter.FromUnstructured(content, into)
		}
	}

	return c.Client.Get(ctx, key, into, options...)
}

func (c *staleCache) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := c.Client.List(ctx, list, options...); err != nil {
		return err
	}

	return meta.EachListItem(list, func(item runtime.Object) error {
		object := item.(client.Object)

		return c.Get(ctx, client.ObjectKeyFromObject(object), object)
	})
}
