package common

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	pollAtRest    = 10 * time.Second
	pollWhileBusy = 3 * time.Second
)

// State is all that a pass knows about one resource.
type State[X any] struct {
	Description[X]
	Mode     component.Mode
	Resource component.Resource
	Now      time.Time
	// PullSecrets are those of the operator's that the namespace has.
	PullSecrets pods.PullSecrets

	options       Options
	intent        doris.Intent
	records       map[string]string
	history       passwords
	workload      workload
	credentials   credentials
	brokenTablets []int64
	// refusedMoves are the Obstacle, if there are any.
	refusedMoves []move
	// forbidden is why the operator may not call the FEs, if it may not.
	forbidden outcome.Outcome
	// accounts are those that the survey has tried.
	accounts []doris.Account
	doris    doris.Cluster
	// scaleIn is how that step has gone. It is known only to the status.
	scaleIn outcome.Outcome
}

// ClusterID is empty until Doris has given one.
func (s State[X]) ClusterID() string { return s.intent.ClusterID }

func (o *operator[R, X]) observe(ctx context.Context, view *component.View, resource R) (s State[X], err error) {
	s = State[X]{Mode: view.Mode, Resource: resource, Now: time.Now(), options: o.Options}
	s.records, _ = view.Records()

	s.Description, err = o.kind.Describe(ctx, view, resource)
	if err != nil {
		return s, err
	}

	s.intent, err = readIntent(resource)
	if err != nil {
		s.obstruct(outcome.Blocked("RecordDamaged",
			"the annotation %s has been damaged (%v). Remove it, and the operator writes it anew",
			doris.IntentAnnotation, err))
	}

	s.brokenTablets, err = doris.ParseTabletIDs(resource.GetAnnotations()[doris.BrokenTabletsAnnotation])
	if err != nil {
		s.obstruct(outcome.Blocked("InvalidAnnotation",
			"the annotation %s: %v. List numbers, with commas between them", doris.BrokenTabletsAnnotation, err))
	}

	s.workload, err = readWorkload(ctx, view, s.Cluster)
	if err != nil {
		return s, err
	}

	s.history, err = readHistory(ctx, view, s.Cluster)
	if err != nil {
		return s, err
	}

	s.PullSecrets, err = view.PresentPullSecrets(ctx, s.Cluster.Namespace, o.PullSecrets)
	if err != nil {
		return s, err
	}

	if err := s.closeByDefault(ctx, view); err != nil {
		return s, err
	}

	if s.Cluster.RootPassword == nil {
		s.history = nil
	}

	// This comes before other obstacles, whose remedies would not bring the data along.
	moves := s.movesIn(s.workload)
	if refusal := s.refuseMoves(moves); !refusal.Done() {
		s.Obstacle = refusal
		s.refusedMoves = moves
	}

	s.forbidden = checkExternal(s.Cluster, o.AllowedFEHosts)
	s.doris = s.describe(s.workload, doris.Survey{})
	if !s.surveyed() {
		return s, nil
	}

	return o.withSurvey(s)
}

// withSurvey adds what the FEs have said last.
func (o *operator[R, X]) withSurvey(s State[X]) (State[X], error) {
	target := s.target(s.workload)
	target.Detail = s.doris.NeedsDetail()

	period := pollAtRest
	if s.doris.IsChanging() {
		period = pollWhileBusy
	}

	sample := o.poller.Track(client.ObjectKeyFromObject(s.Resource), target, period)
	switch {
	case sample != nil:
		s.accounts = sample.Target.Accounts
		s.doris.Survey = sample.Result
	case len(target.Endpoints) > 0:
		return s, component.ErrNotObserved
	default:
		s.doris.Survey.Problem = "no FE runs"
	}

	return s, nil
}

// obstruct keeps an earlier obstacle.
func (s *State[X]) obstruct(obstacle outcome.Outcome) {
	s.Obstacle = outcome.Worst(s.Obstacle, obstacle)
}

// surveyed is false where the FEs cannot or need not be asked.
func (s State[X]) surveyed() bool {
	leaving := s.Resource.GetDeletionTimestamp() != nil && s.intent.Balancing == nil
	return s.Mode == component.Reconciling && s.Obstacle.Done() && s.forbidden.Done() && s.Cluster.Mode != doris.MetaOnly && !leaving
}

// record names the resource that it was made for, so that a copy of the manifest under another name starts afresh.
type record struct {
	For string `json:"for"`
	doris.Intent
}

func readIntent(resource client.Object) (doris.Intent, error) {
	var found record

	text := resource.GetAnnotations()[doris.IntentAnnotation]
	if text == "" {
		return doris.Intent{}, nil
	}

	if err := json.Unmarshal([]byte(text), &found); err != nil || found.For != client.ObjectKeyFromObject(resource).String() {
		return doris.Intent{}, err
	}

	for name, size := range found.Sizes {
		if size < 0 || size > nodegroup.MostPods {
			return doris.Intent{}, fmt.Errorf("%s cannot have %d pods", name, size)
		}
	}

	return found.Intent, nil
}

func writeIntent(ctx context.Context, pass *component.Pass, resource client.Object, intent doris.Intent) error {
	text, err := json.Marshal(record{For: client.ObjectKeyFromObject(resource).String(), Intent: intent})
	if err != nil {
		return err
	}

	return pass.Record(ctx, map[string]string{doris.IntentAnnotation: string(text)})
}

func requireSpec[X any](_ context.Context, _ *component.Pass, s State[X]) (outcome.Outcome, error) {
	return s.Obstacle, nil
}
