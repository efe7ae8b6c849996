package fleet

import (
	"context"
	"net"
	"path"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testkit"
)

// createBare times a client that creates as many resources, each with copies of the sample's children, by plain POSTs
// through the same kind of proxy. Pods are made for it too, but they do nothing.
func (b Benchmark) createBare(t *testing.T, from string, children []string, count int) (time.Duration, error) {
	b.Pods = &Pods{
		NewModel: func() (testkit.Model, func(net.Listener)) { return inert{}, nil },
		Address:  func(*corev1.Pod) string { return "" },
	}

	w, err := b.startWorld(t)
	if err != nil {
		return 0, err
	}
	defer w.stop()

	counter, err := startProxy(t, b.Env.Config)
	if err != nil {
		return 0, err
	}

	clients, err := kubernetes.NewForConfig(counter.config)
	if err != nil {
		return 0, err
	}

	api := clients.RESTClient()

	bodies, ownerUID, err := readChildren(w.ctx, api, children)
	if err != nil {
		return 0, err
	}

	createOne := func(i int) error {
		resource, err := w.create(member(i))
		if err != nil {
			return err
		}

		rename := strings.NewReplacer(sample, member(i), from, w.namespace, ownerUID, string(resource.GetUID())).Replace

		for j, child := range children {
			request := api.Post().
				AbsPath(rename(path.Dir(child))).
				SetHeader("Content-Type", "application/json").
				Body([]byte(rename(bodies[j])))
			if err := request.Do(w.ctx).Error(); err != nil {
				return err
			}
		}

		return nil
	}

	start := time.Now()
	err = inParallel(count, createOne)

	return time.Since(start), err
}

// readChildren returns the JSON with which to create each of the objects at those paths, and their owner's UID.
func readChildren(ctx context.Context, api rest.Interface, paths []string) ([]string, string, error) {
	var bodies []string
	var ownerUID string

	for _, child := range paths {
		stored, err := api.Get().AbsPath(child).DoRaw(ctx)
		if err != nil {
			return nil, "", err
		}

		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(stored); err != nil {
			return nil, "", err
		}

		for _, reference := range object.GetOwnerReferences() {
			ownerUID = string(reference.UID)
		}

		body, err := asNew(object).MarshalJSON()
		if err != nil {
			return nil, "", err
		}

		bodies = append(bodies, string(body))
	}

	return bodies, ownerUID, nil
}

// asNew removes what the API server has filled in.
func asNew(object *unstructured.Unstructured) *unstructured.Unstructured {
	for _, field := range []string{"uid", "resourceVersion", "managedFields", "creationTimestamp", "generation"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}

	address, _, _ := unstructured.NestedString(object.Object, "spec", "clusterIP")
	if address != corev1.ClusterIPNone {
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(object.Object, "spec", "clusterIPs")
	}

	delete(object.Object, "status")

	return object
}

// inert is a model whose pods are ready at once.
type inert struct{}

func (inert) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }
func (inert) Stop(*corev1.Pod)                                               {}
func (inert) Tick() bool                                                     { return false }
func (inert) Check(context.Context, client.Reader) error                     { return nil }
func (inert) State() string                                                  { return "" }
