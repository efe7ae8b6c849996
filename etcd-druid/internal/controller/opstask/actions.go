package opstask

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func run(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if cached := decide(s); !cached.writes() {
		return cached.Outcome, nil
	}

	s, err := s.afresh(ctx, pass.Live)
	if err != nil {
		return outcome.Outcome{}, err
	}

	next := decide(s)
	now := new(metav1.NewTime(s.Now))
	var news string
	switch {
	case next.assign:
		return outcome.Waiting("InProgress", "handing the task to Etcd %s", s.Etcd.Name), assign(ctx, pass, s, request(s.Task))
	case next.admit:
		s.Record.Task = s.Task.UID
		s.Record.Etcd = s.Etcd.UID
		s.Record.StartedAt = now
		news = "the task " + describe(s.Task)
	case next.end != nil:
		s.Record.Result = next.end
		s.Record.EndedAt = now
		news = fmt.Sprintf("the task has ended, and is kept for %s", seconds(s.Task.Spec.TTLSecondsAfterFinished))
		if !expires(s.Task, *next.end) {
			news = "the task has ended, and is kept until it is deleted"
		}
	default:
		return next.Outcome, nil
	}

	text, err := json.Marshal(s.Record)
	if err == nil {
		err = pass.Record(ctx, map[string]string{recordAnnotation: string(text)})
	}

	if err == nil {
		pass.Eventf(corev1.EventTypeNormal, string(stateOf(s.Record)), "%s", news)
	}

	return outcome.Done(), err
}

// assign writes under an optimistic lock, so that of two tasks only one gets the Etcd.
func assign(ctx context.Context, pass *component.Pass, s State, task *quorum.Task) error {
	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	return client.IgnoreNotFound(pass.Client.Patch(ctx, etcd.Assign(s.Records, s.Etcd, task), client.MergeFromWithOptions(s.Records, client.MergeFromWithOptimisticLock{})))
}

func releaseIfEnded(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.Record.Result == nil || !s.assigned() {
		return outcome.Done(), nil
	}

	return release(ctx, pass, s)
}

func release(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	s, err := s.afresh(ctx, pass.Live)
	if err != nil || !s.assigned() {
		return outcome.Done(), err
	}

	if err := assign(ctx, pass, s, nil); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func expire(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.Record.EndedAt == nil || !expires(s.Task, *s.Record.Result) || s.Now.Before(s.Record.EndedAt.Add(seconds(s.Task.Spec.TTLSecondsAfterFinished))) {
		return outcome.Done(), nil
	}

	return outcome.Done(), client.IgnoreNotFound(pass.Client.Delete(ctx, s.Task.DeepCopy(), client.Preconditions{UID: &s.Task.UID}))
}
