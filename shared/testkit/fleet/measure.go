package fleet

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Measure runs the operator once, in a namespace of its own.
func (b Benchmark[M]) Measure(t *testing.T, size Size) (Figures, error) {
	t.Helper()
	namespace := b.Env.Namespace(t)
	world, err := b.startWorld(t, namespace)
	if err != nil {
		return Figures{}, err
	}
	filler := strings.Repeat("x", 10<<10)
	if err := world.createAll(2*size.Noise, func(i int) client.Object {
		name := metav1.ObjectMeta{Name: fmt.Sprint("noise-", i)}
		if i%2 == 0 {
			return &corev1.Secret{ObjectMeta: name, StringData: map[string]string{"filler": filler}}
		}
		return &corev1.ConfigMap{ObjectMeta: name, Data: map[string]string{"filler": filler}}
	}); err != nil {
		return Figures{}, err
	}
	operator, err := startOperator(t, size.Program, namespace, b.Account)
	var figures Figures
	if err == nil {
		figures, err = b.measure(world, operator, size)
	}
	if err != nil && operator != nil {
		log := operator.log()
		err = fmt.Errorf("%w\nThe end of the operator's log:\n%s", err, log[max(len(log)-2000, 0):])
	}
	return figures, err
}

func (b Benchmark[M]) measure(world *world[M], operator *operator, size Size) (Figures, error) {
	figures := Figures{Count: size.Count}
	start, err := operator.cost()
	if err != nil {
		return figures, err
	}
	if err := world.createAll(size.Count, func(i int) client.Object {
		resource := b.Resource.DeepCopyObject().(client.Object)
		resource.SetName(fmt.Sprintf("%s-%04d", resource.GetName(), i))
		return resource
	}); err != nil {
		return figures, err
	}
	for _, phase := range []struct {
		name  string
		count func() int
		cost  *Cost
	}{{"StatefulSets", world.withStatefulSets, &figures.Created}, {"ready resources", world.ready, &figures.Ready}} {
		limit := time.Minute + time.Duration(size.Count)*time.Second
		err := await(world.ctx, limit, fmt.Sprint(size.Count, " ", phase.name), func() (bool, error) { return phase.count() == size.Count, world.failure() })
		end, costErr := operator.cost()
		if err = errors.Join(err, costErr); err != nil {
			return figures, err
		}
		*phase.cost = end.since(start)
	}

	time.Sleep(size.Rest)
	start, startErr := operator.cost()
	time.Sleep(size.Idle)
	end, endErr := operator.cost()
	status, statusErr := operator.process.NewStatus()
	figures.Idle, figures.PeakMemory, figures.FinalMemory = end.since(start), status.VmHWM, status.VmRSS
	return figures, errors.Join(startErr, endErr, statusErr)
}

func (w *world[M]) createAll(count int, object func(int) client.Object) error {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error {
			created := object(i)
			created.SetNamespace(w.namespace)
			return w.client.Create(w.ctx, created)
		})
	}
	return group.Wait()
}
