package testkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// World is one resource with its operator, its outside system and a simulated Kubernetes, all of which
// move only when told to. The searches are built on it, and an operator's own tests can be too.
type World[R component.Resource, S any, M Model] struct {
	// Client acts as an administrator.
	Client    client.Client
	Namespace string
	Model     M
	// Define starts as the suite's. A test may replace it before a Restart, as an upgrade would.
	Define func(M, Outside) component.Definition[R, S]

	suite   Suite[R, S, M]
	t       *testing.T
	ctx     context.Context
	mirror  *kubesim.Mirror
	cluster *kubesim.Cluster
	key     client.ObjectKey
	journal *journal
	process *process
	// clock times the library's waits. It moves only through Wait.
	clock time.Time
}

// NewWorld returns an empty world in a namespace of its own.
func (s Suite[R, S, M]) NewWorld(t *testing.T) *World[R, S, M] {
	t.Helper()

	// Each pass gets a logger of its own. Without a global one as well, controller-runtime complains.
	log.SetLogger(logr.Discard())

	w := &World[R, S, M]{
		Namespace: s.namespace(t),
		Define:    s.Define,
		suite:     s,
		t:         t,
		ctx:       t.Context(),
		clock:     time.Now(),
	}

	if err := w.setUp(); err != nil {
		t.Fatalf("setting up the world: %v", err)
	}

	return w
}

func (w *World[R, S, M]) setUp() error {
	admin := component.Tolerant(w.suite.Env.Config, w.suite.Scheme)

	mirror, err := kubesim.NewMirror(admin, w.suite.Scheme, w.Namespace, w.suite.kinds())
	if err != nil {
		return err
	}

	mirror.Everywhere = w.suite.Namespace != ""
	w.mirror = mirror
	w.Client = mirror.Client

	if err := mirror.InstallStorageClass(w.ctx); err != nil {
		return err
	}

	return w.reset()
}

// kinds returns the kinds that the definitions name, and common ones that an action might create by itself.
func (s Suite[R, S, M]) kinds() []client.Object {
	kinds := []client.Object{
		&appsv1.StatefulSet{}, &corev1.Pod{}, &corev1.PersistentVolumeClaim{},
		&corev1.ConfigMap{}, &corev1.Secret{}, &corev1.Service{},
	}
	for _, controller := range s.controllers(s.Define, s.NewModel(), nil) {
		kinds = append(kinds, controller.kinds...)
	}

	return kinds
}

// reset empties the world. Runs share the namespace, so that whatever is derived from its name compares equal.
func (w *World[R, S, M]) reset() error {
	w.Model = w.suite.NewModel()
	w.cluster = &kubesim.Cluster{Mirror: w.mirror, Containers: w.Model}
	w.journal = &journal{check: w.checkInvariants}

	if err := w.mirror.Clear(w.ctx); err != nil {
		return err
	}

	return w.Restart()
}

// Create puts the resource, after the objects that it refers to, in the world's namespace.
func (w *World[R, S, M]) Create(resource R, objects ...client.Object) error {
	return w.createGiven(nil, resource, objects)
}

func (w *World[R, S, M]) createGiven(given func(M), resource R, objects []client.Object) error {
	placed, err := w.place(resource)
	if err != nil {
		return err
	}

	w.key = client.ObjectKeyFromObject(placed)
	for _, object := range objects {
		if err := w.create(object); err != nil {
			return err
		}
	}

	if w.suite.Beside != nil {
		if err := w.journal.offRecord(w.Settle); err != nil {
			return fmt.Errorf("before the resource was created: %w", err)
		}
	}

	if given != nil {
		given(w.Model)

		if err := w.journal.offRecord(w.Settle); err != nil {
			return fmt.Errorf("before the resource was created: %w", err)
		}
	}

	return w.create(resource)
}

func (w *World[R, S, M]) create(object client.Object) error {
	object, err := w.place(object)
	if err != nil {
		return err
	}

	return w.Client.Create(w.ctx, object)
}

// Resource returns the resource as it is now.
func (w *World[R, S, M]) Resource() (R, error) {
	resource := w.process.newResource().(R)
	err := w.Client.Get(w.ctx, w.key, resource)

	return resource, err
}

// Edit changes the resource as its user would.
func (w *World[R, S, M]) Edit(change func(R)) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		resource, err := w.Resource()
		if err != nil {
			return err
		}

		change(resource)

		return w.Client.Update(w.ctx, resource)
	})
}

// Round gives Kubernetes, the outside system and the operator one turn each, and reports whether anything
// happened. It fails on a broken invariant or a panic, but not on an error that the operator would retry.
func (w *World[R, S, M]) Round() (busy bool, err error) {
	before, err := w.fingerprint()
	if err != nil {
		return false, err
	}

	if err := w.playOthers(); err != nil {
		return false, err
	}

	busy = w.Model.Tick()

	if err := w.showObservers(); err != nil {
		return false, err
	}

	writes := len(w.journal.writes)

	if err := w.reconcile(); err != nil {
		return false, err
	}

	after, err := w.fingerprint()
	if err != nil {
		return false, err
	}

	operatorIsBusy := len(w.journal.writes) > writes || w.process.failure != nil

	return busy || operatorIsBusy || before != after, nil
}

// playOthers gives Kubernetes' controllers a turn, and any that the model plays.
func (w *World[R, S, M]) playOthers() error {
	if err := w.cluster.Step(w.ctx); err != nil {
		return fmt.Errorf("playing Kubernetes: %w", err)
	}

	if actor, isActor := any(w.Model).(Actor); isActor {
		return actor.Act(w.ctx, w.Client, w.Namespace)
	}

	return nil
}

// reconcile runs one pass, and starts the operator again if it crashed.
func (w *World[R, S, M]) reconcile() error {
	if err := w.process.reconcile(w.ctx, w.key); err != nil {
		return err
	}

	if w.journal.violation != nil {
		return w.journal.violation
	}

	if w.process.crashed {
		return w.Restart()
	}

	return nil
}

// Settle plays rounds until nothing happens any more.
func (w *World[R, S, M]) Settle() error {
	// An operator that has just started takes one round to poll and another to act.
	const quietRounds = 3
	limit := cmp.Or(w.suite.Rounds, 100)
	quiet := 0
	for range limit {
		busy, err := w.Round()
		if err != nil {
			return err
		}

		quiet++

		if busy {
			quiet = 0
		} else if quiet == quietRounds {
			return nil
		}
	}

	return fmt.Errorf(
		"it has not settled after %d rounds; its last error: %v; its last writes: %v",
		limit, w.process.failure, w.journal.last(5)) //nolint:errorlint // There may be none.
}

// Wait puts forward the clock by which the library times waits, and after which it explains a pod that is
// missing. An operator's own reading of the time is not affected.
func (w *World[R, S, M]) Wait(pause time.Duration) { w.clock = w.clock.Add(pause) }

// account is the operator's connection, as its command line would make it.
func (w *World[R, S, M]) account() *rest.Config {
	return w.mirror.Follow(component.Tolerant(w.suite.Account, w.suite.Scheme))
}

// Events are those about the resource so far, each as "Type Reason note".
func (w *World[R, S, M]) Events() []string { return w.journal.ownEvents }

// Writes are the operator's writes so far, such as "PATCH services/web".
func (w *World[R, S, M]) Writes() []string { return w.journal.writes }

// converge settles, and checks that the operator itself thinks the step has ended as it should.
func (w *World[R, S, M]) converge(step Step[R, M]) error {
	if err := w.Settle(); err != nil {
		return err
	}

	resource, err := w.Resource()
	if err != nil {
		return client.IgnoreNotFound(err)
	}

	if step.Delete {
		return fmt.Errorf("the resource has not gone: %v", progress.Of(resource).PendingSteps)
	}

	isStalled := meta.IsStatusConditionTrue(progress.Of(resource).Conditions, component.ConditionStalled)
	if !hasFinished(resource) || isStalled != step.Stalls {
		return fmt.Errorf(
			"it has come to rest, but not as expected (Stalled should be %t, and is %t); its pending steps: %v",
			step.Stalls, isStalled, progress.Of(resource).PendingSteps)
	}

	return nil
}

func (w *World[R, S, M]) checkInvariants() error {
	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return err
	}

	return errors.Join(w.showObservers(), w.Model.Check(w.ctx, now))
}

// showObservers is called before every pass and after every write: at each moment that a cache could show.
func (w *World[R, S, M]) showObservers() error {
	now, err := w.mirror.Now(w.ctx)
	if err != nil || w.journal.observer == nil {
		return err
	}

	return w.journal.observer(now)
}

// fingerprint changes whenever any object does.
func (w *World[R, S, M]) fingerprint() (string, error) {
	now, err := w.mirror.Now(w.ctx)
	return now.Versions(), err
}
