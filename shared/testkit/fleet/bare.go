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
	bodies := make([]string, len(children))
	owner := ""
	for i, child := range children {
		object := &unstructured.Unstructured{}
		text, err := api.Get().AbsPath(child).DoRaw(w.ctx)
		if err == nil {
			err = object.UnmarshalJSON(text)
		}

		if err != nil {
			return 0, err
		}

		for _, reference := range object.GetOwnerReferences() {
			owner = string(reference.UID)
		}

		text, err = asNew(object).MarshalJSON()
		if err != nil {
			return 0, err
		}

		bodies[i] = string(text)
	}

	start := time.Now()

	err = inParallel(count, func(i int) error {
		resource, err := w.create(member(i))
		rename := strings.NewReplacer(sample, member(i), from, w.namespace, owner, string(resource.GetUID())).Replace
		for j := 0; j < len(children) && err == nil; j++ {
			err = api.Post().AbsPath(rename(path.Dir(children[j]))).SetHeader("Content-Type", "application/json").Body([]byte(rename(bodies[j]))).Do(w.ctx).Error()
		}

		return err
	})

	return time.Since(start), err
}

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
