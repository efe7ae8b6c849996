package fleet

import (
	"fmt"
	"maps"
	"strings"
	"sync"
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

// sample names the resource that is created before the fleet, to find out what a resource's children are.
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
func (b Benchmark) Measure(t *testing.T, size Size) (Figures, error) {
	t.Helper()

	r, err := b.startRun(t, size)
	if err != nil {
		return Figures{}, err
	}

	children, err := r.createSample()
	if err != nil {
		return Figures{}, err
	}

	r.figures.Children = len(children)

	if b.Pods != nil {
		r.figures.Bare, err = b.createBare(t, r.namespace, children, size.Count)
		if err != nil {
			return Figures{}, err
		}
	}

	for _, phase := range []func() error{r.createFleet, r.idle, r.outage} {
		if err := phase(); err != nil {
			return r.figures, err
		}
	}

	return r.figures, nil
}

func (b Benchmark) startRun(t *testing.T, size Size) (*run, error) {
	world, err := b.startWorld(t)
	if err != nil {
		return nil, err
	}

	r := &run{Size: size, world: world, figures: Figures{Count: size.Count}}
	if err := r.makeNoise(); err != nil {
		return nil, err
	}

	args := b.Args
	if args == nil {
		args = []string{"--namespace", r.namespace}
	}

	r.operator, err = startOperator(t, size.Program, args, b.Account)
	if err != nil {
		return nil, err
	}

	if b.Prepare != nil {
		b.Prepare()
	}

	return r, nil
}

// makeNoise creates other people's Secrets and ConfigMaps, which the operator must not hold in memory.
func (r *run) makeNoise() error {
	content := map[string]string{"filler": strings.Repeat("x", 10<<10)}

	return inParallel(r.Noise, func(i int) error {
		name := metav1.ObjectMeta{Namespace: r.namespace, Name: fmt.Sprint("noise-", i)}

		if err := r.client.Create(r.ctx, &corev1.Secret{ObjectMeta: name, StringData: maps.Clone(content)}); err != nil {
			return err
		}

		return r.client.Create(r.ctx, &corev1.ConfigMap{ObjectMeta: name, Data: maps.Clone(content)})
	})
}

// createSample creates the first resource, and returns the API paths of its children.
func (r *run) createSample() ([]string, error) {
	pause := min(r.Rest, 2*time.Second)

	time.Sleep(pause)
	before := len(r.operator.creations())

	first, err := r.create(sample)
	if err != nil {
		return nil, err
	}

	isReady := func() (bool, error) { return r.ready() == 1, r.failure() }
	if err := await(r.ctx, time.Minute, "the first resource", isReady); err != nil {
		_ = r.client.Get(r.ctx, client.ObjectKeyFromObject(first), first) // This only improves the message.
		return nil, fmt.Errorf("%w; its conditions are %v", err, progress.Of(first).Conditions)
	}

	time.Sleep(pause)

	return r.operator.creations()[before:], nil
}

func (r *run) createFleet() error {
	start, err := r.operator.cost()
	if err != nil {
		return err
	}

	wantedCreations := len(r.operator.creations()) + r.Count*r.figures.Children

	var creating sync.WaitGroup
	defer creating.Wait()

	creating.Go(func() {
		r.fail(inParallel(r.Count, func(i int) error {
			_, err := r.create(member(i))
			return err
		}))
	})

	haveChildren := func() bool { return len(r.operator.creations()) >= wantedCreations }

	r.figures.Created, err = r.costUntil(start, "all children", haveChildren)
	if err != nil {
		return err
	}

	// The sample is ready too, and is not part of the count.
	areReady := func() bool { return r.ready() > r.Count }

	r.figures.Ready, err = r.costUntil(start, "all resources to be ready", areReady)

	return err
}

func (r *run) costUntil(start Cost, what string, isDone func() bool) (Cost, error) {
	limit := time.Minute + time.Duration(r.Count)*time.Second

	err := await(r.ctx, limit, what, func() (bool, error) { return isDone(), r.failure() })
	if err != nil {
		return Cost{}, fmt.Errorf("with %d ready: %w", r.ready(), err)
	}

	end, err := r.operator.cost()
	if err != nil {
		return Cost{}, err
	}

	return end.since(start), nil
}

func (r *run) idle() error {
	time.Sleep(r.Rest)

	start, err := r.operator.cost()
	if err != nil {
		return err
	}

	time.Sleep(r.Idle)

	end, err := r.operator.cost()
	if err != nil {
		return err
	}

	status, err := r.operator.process.NewStatus()
	if err != nil {
		return err
	}

	r.figures.Idle = end.since(start)
	r.figures.PeakMemory = status.VmHWM
	r.figures.FinalMemory = status.VmRSS

	return nil
}

// outage keeps editing a healthy resource while the pods of others take calls and never answer them.
func (r *run) outage() error {
	const mostEdits = 30

	if r.Pods == nil || r.Unreachable == 0 {
		return nil
	}

	for i := range r.Unreachable {
		r.silent.Store(member(i), true)
	}

	end := time.Now().Add(r.Outage)

	for edit := 1; time.Now().Before(end); edit++ {
		delay, err := r.timeEdit(edit)
		if err != nil {
			return err
		}

		r.figures.Delay = max(r.figures.Delay, delay)
		time.Sleep(r.Outage / mostEdits)
	}

	r.figures.Unreachable = r.Unreachable
	r.figures.Noticed = r.Count + 1 - r.ready()

	return nil
}

// timeEdit edits the sample, and returns how long the operator took to apply that.
func (r *run) timeEdit(number int) (time.Duration, error) {
	healthy := r.Resource(sample)
	healthy.SetName(sample)
	healthy.SetNamespace(r.namespace)

	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, r.Pods.Edit, number))
	if err := r.client.Patch(r.ctx, healthy, patch); err != nil {
		return 0, err
	}

	edited := time.Now()
	generation := healthy.GetGeneration()

	isApplied := func() (bool, error) {
		if err := r.client.Get(r.ctx, client.ObjectKeyFromObject(healthy), healthy); err != nil {
			return false, err
		}

		reconciling := meta.FindStatusCondition(progress.Of(healthy).Conditions, component.ConditionReconciling)

		return reconciling.ObservedGeneration == generation && isReconciled(healthy), nil
	}

	if err := await(r.ctx, time.Minute, "an edit to be applied", isApplied); err != nil {
		return 0, fmt.Errorf(
			"%w; at generation %d the conditions are %v", err, generation, progress.Of(healthy).Conditions)
	}

	return time.Since(edited), nil
}

func inParallel(count int, do func(int) error) error {
	var group errgroup.Group
	group.SetLimit(8)

	for i := range count {
		group.Go(func() error { return do(i) })
	}

	return group.Wait()
}
