package testkit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"time"

	"github.com/go-logr/logr/funcr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

var (
	errCrashed   = errors.New("the operator has crashed")
	errReplyLost = errors.New("the reply was lost")
	errRefused   = errors.New("the request did not get through")
	errAnswered  = errors.New("the API server has refused the request")
)

// process is one life of the operator, from its start to its crash.
type process struct {
	journal     *journal
	controllers []Companion
	reconcilers []reconciler
	cache       *cache
	newResource func() client.Object

	crashed bool
	// failure is the error of the last pass.
	failure error
	// pollPeriod is how often the operator wants to poll.
	pollPeriod time.Duration
}

// Restart replaces the operator with one that remembers nothing.
func (w *World[R, S, M]) Restart() error {
	p := &process{journal: w.journal}
	p.controllers = w.suite.controllers(w.Define, w.Model, p.outside)
	config := w.account()
	config.Wrap(p.transport)

	live, err := client.New(config, client.Options{Scheme: w.suite.Scheme, Mapper: w.Client.RESTMapper()})
	if err != nil {
		return err
	}

	p.newResource = p.controllers[0].newResource
	p.cache = &cache{
		Client: live,
		mirror: w.mirror,
		holds:  p.wouldCache,
	}

	for i, controller := range p.controllers {
		next, err := controller.newReconciler(component.Clients{
			Client: p.cache,
			Live:   live,
			Events: recorder{journal: w.journal, own: i == 0},
			Clock:  func() time.Time { return w.clock },
		})
		if err != nil {
			return err
		}

		p.reconcilers = append(p.reconcilers, next)
	}

	w.process = p

	return nil
}

// wouldCache reports whether component.NewCache would hold the whole object.
func (p *process) wouldCache(object client.Object) bool {
	if object.GetLabels()[children.ManagedByLabel] == p.controllers[0].operator {
		return true
	}

	return slices.ContainsFunc(p.controllers, func(c Companion) bool { return c.reconciles(object) })
}

// reconcile polls and runs one pass over each resource. It fails only if that panics.
func (p *process) reconcile(ctx context.Context, key client.ObjectKey) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the operator panicked: %v\n%s", cause, debug.Stack())
		}
	}()

	logger := funcr.New(func(_, line string) { p.journal.log(line) }, funcr.Options{Verbosity: 10})
	ctx = log.IntoContext(ctx, logger)

	seen, err := p.cache.snapshot(ctx)
	if err != nil {
		return err
	}

	p.pollPeriod = 0
	p.failure = nil
	for i, controller := range p.controllers {
		p.pollPeriod += controller.poll(ctx)

		keys := []client.ObjectKey{key}
		if i > 0 {
			keys = controller.resourcesIn(seen)
		}

		for _, key := range keys {
			if _, err := p.reconcilers[i].Reconcile(ctx, reconcile.Request{NamespacedName: key}); err != nil {
				p.failure = errors.Join(p.failure, err)
				p.journal.log(err.Error())
			}
		}
	}

	return nil
}

func (p *process) outside(effect string, write func() error) error {
	return p.write(effect, func() (string, error) { return effect, write() })
}

// transport sends the operator's writes to the API server through write, so that they get the journal's faults.
func (p *process) transport(next http.RoundTripper) http.RoundTripper {
	return kubesim.RoundTripper(func(request *http.Request) (response *http.Response, err error) {
		if p.crashed {
			return nil, errCrashed
		}

		if !kubesim.IsWrite(request) {
			return next.RoundTrip(request)
		}

		target := kubesim.Target(request)
		err = p.write(request.Method+" "+target, func() (effect string, err error) {
			response, err = next.RoundTrip(request) //nolint:bodyclose // The caller closes it, or the code below.
			switch {
			case err != nil:
				return "", err
			case response.StatusCode >= http.StatusBadRequest:
				return "", errAnswered
			case response.StatusCode == http.StatusCreated:
				return "create " + target, nil
			case request.Method == http.MethodDelete:
				return "delete " + target, nil
			}

			return "", nil
		})
		if err == nil || errors.Is(err, errAnswered) {
			return response, nil
		}

		if response != nil {
			_ = response.Body.Close()
		}

		return nil, err
	})
}

// write performs one write, to the API server or to the outside system, under the journal's faults. perform returns
// the write's effect if it is one that must not happen twice.
func (p *process) write(name string, perform func() (effect string, err error)) error {
	if p.crashed {
		return errCrashed
	}

	fault := p.journal.nextFault()
	if fault == refuse {
		return errRefused
	}

	effect, err := perform()
	if err != nil {
		return err
	}

	p.journal.record(name, effect)

	switch fault { //nolint:exhaustive // The others change nothing here.
	case crash:
		p.crashed = true
		return errCrashed
	case loseReply:
		return errReplyLost
	}

	return nil
}
