package fleet

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
)

// sample goes ahead of the fleet, to show what a resource's children are.
const sample = "fleet-first"

func member(i int) string { return fmt.Sprintf("fleet-%05d", i) }

// run is one measurement.
type run struct {
	Size
	*world
	operator *operator
	figures  Figures
}

// Measure runs the operator once, with a fleet in a namespace of its own.
func (b Benchmark) Measure(t *testing.T, size Size) (_ Figures, err error) {
	t.Helper()
	r := &run{Size: size, figures: Figures{Count: size.Count}}
	r.world, err = b.startWorld(t)
	if err != nil {
		return Figures{}, err
	}

	if err = r.makeNoise(); err != nil {
		return Figures{}, err
	}

	if b.Args == nil {
		b.Args = []string{"--namespace", r.namespace}
	}

	r.operator, err = startOperator(t, size.Program, b.Args, b.Account)
	if err != nil {
		return Figures{}, err
	}

	if b.Prepare != nil {
		b.Prepare()
	}

	children, err := r.createSample()
	r.figures.Children = len(children)
	if err == nil && b.Pods != nil {
		r.figures.Bare, err = b.createBare(t, r.namespace, children, size.Count)
	}

	for _, phase := range []func() error{r.createFleet, r.idle, r.outage} {
		if err == nil {
			err = phase()
		}
	}

	return r.figures, err
}

func (r *run) makeNoise() error {
	filler := strings.Repeat("x", 10<<10)
	return inParallel(r.Noise, func(i int) error {
		name := metav1.ObjectMeta{Namespace: r.namespace, Name: fmt.Sprint("noise-", i)}
		return errors.Join(r.client.Create(r.ctx, &corev1.Secret{
			ObjectMeta: name,
			StringData: map[string]string{"filler": filler},
		}),
			r.client.Create(r.ctx, &corev1.ConfigMap{ObjectMeta: name, Data: map[string]string{"filler": filler}}))
	})
}

func (r *run) createSample() (children []string, err error) {
	const quiet = 2 * time.Second
	time.Sleep(min(r.Rest, quiet))
	before := len(r.operator.creations())

	first, err := r.create(sample)
	if err != nil {
		return nil, err
	}

	if err = await(r.ctx, time.Minute, "the first resource", func() (bool, error) { return r.ready() == 1, r.failure() }); err != nil {
		err = errors.Join(err, r.client.Get(r.ctx, client.ObjectKeyFromObject(first), first))
		return nil, fmt.Errorf("%w; its conditions are %v", err, progress.Of(first).Conditions)
	}

	time.Sleep(min(r.Rest, quiet))

	return r.operator.creations()[before:], nil
}

func (r *run) createFleet() error {
	start, err := r.operator.cost()
	before := len(r.operator.creations())
	creating := errgroup.Group{}
	creating.Go(func() error {
		r.fail(inParallel(r.Count, func(i int) error {
			_, err := r.create(member(i))
			return err
		}))

		return nil
	})
	defer func() { _ = creating.Wait() }()

	for _, phase := range []struct {
		name string
		done func() bool
		cost *Cost
	}{
		{"children", func() bool { return len(r.operator.creations())-before >= r.Count*r.figures.Children }, &r.figures.Created},
		{"resources to be ready", func() bool { return r.ready() > r.Count }, &r.figures.Ready},
	} {
		limit := time.Minute + time.Duration(r.Count)*time.Second
		err = errors.Join(err, await(r.ctx, limit, "all "+phase.name, func() (bool, error) { return phase.done(), r.failure() }))
		end, costErr := r.operator.cost()
		if err = errors.Join(err, costErr); err != nil {
			return fmt.Errorf("with %d ready: %w", r.ready(), err)
		}

		*phase.cost = end.since(start)
	}

	return nil
}

func (r *run) idle() error {
	time.Sleep(r.Rest)
	start, startErr := r.operator.cost()
	time.Sleep(r.Idle)
	end, endErr := r.operator.cost()
	status, statusErr := r.operator.process.NewStatus()
	r.figures.Idle = end.since(start)
	r.figures.PeakMemory = status.VmHWM
	r.figures.FinalMemory = status.VmRSS

	return errors.Join(startErr, endErr, statusErr)
}

// outage keeps editing a healthy resource while the pods of others take calls and never answer them.
func (r *run) outage() error {
	if r.Pods == nil || r.Unreachable == 0 {
		return nil
	}

	r.figures.Unreachable = r.Unreachable
	for i := range r.Unreachable {
		r.silent.Store(member(i), true)
	}

	healthy := r.Resource(sample)
	healthy.SetName(sample)
	healthy.SetNamespace(r.namespace)

	for round, end := 1, time.Now().Add(r.Outage); time.Now().Before(end); round++ {
		if err := r.client.Patch(r.ctx, healthy, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, r.Pods.Edit, round))); err != nil {
			return err
		}

		edited := time.Now()

		generation := healthy.GetGeneration()
		if err := await(r.ctx, time.Minute, "an edit to be applied", func() (bool, error) {
			err := r.client.Get(r.ctx, client.ObjectKeyFromObject(healthy), healthy)
			seen := meta.FindStatusCondition(progress.Of(healthy).Conditions, component.ConditionReconciling).ObservedGeneration

			return seen == generation && isReconciled(healthy), err
		}); err != nil {
			return fmt.Errorf("%w; at generation %d the conditions are %v", err, generation, progress.Of(healthy).Conditions)
		}

		r.figures.Delay = max(r.figures.Delay, time.Since(edited))
		time.Sleep(r.Outage / 30)
	}

	r.figures.Noticed = r.Count + 1 - r.ready()

	return nil
}

func inParallel(count int, do func(int) error) error {
	var group errgroup.Group
	group.SetLimit(8)

	for i := range count {
		group.Go(func() error { return do(i) })
	}

	return group.Wait()
}
