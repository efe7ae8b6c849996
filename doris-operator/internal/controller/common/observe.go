package common

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// Input is what a kind has found out before it calls Observe.
type Input struct {
	Resource component.Resource
	// Spec is the resource with its references read.
	Spec clusterspec.Result
	// HasExistingData is true if the kind knows of data from an earlier cluster, other than in claims. The cluster
	// then does not count as new.
	HasExistingData bool
}

// State is what a pass knows about a resource of any kind. A kind that needs more embeds it in its own State.
type State struct {
	// Result is the resolved spec. Observe adds generated credentials to its Cluster, and may block its Validation.
	clusterspec.Result

	Resource component.Resource
	Mode     component.Mode
	// PullSecrets are those of Options.PullSecrets that exist in the resource's namespace.
	PullSecrets pods.PullSecrets
	// NodeRegistry drops the nodes of a cluster in mode doris.Registered, whose FEs refuse to. The kind sets it.
	NodeRegistry doris.NodeRegistry

	options Options
	now     time.Time

	// intent and brokenTablets come from the resource's annotations.
	intent        doris.Intent
	brokenTablets []int64
	// records is the content of the resource's RecordsConfigMap.
	records map[string]string

	workload    workload
	rootHistory rootHistory
	credentials credentials
	// refusedMoves are the data moves that block Validation, if any do.
	refusedMoves []dataMove

	// feAccess is blocked if the operator may not call the resource's external FEs.
	feAccess outcome.Outcome
	// surveyTarget holds the FEs and the logins with which doris.Survey was taken.
	surveyTarget doris.Target
	// doris is the input of the decisions in package doris. It is derived from the fields above and the survey.
	doris doris.Cluster
}

// Observe gathers the State of a resource. It only reads.
func (o *Operator) Observe(ctx context.Context, view *component.View, input Input) (State, error) {
	state := State{
		Result:   input.Spec,
		Resource: input.Resource,
		Mode:     view.Mode,
		options:  o.options,
		now:      time.Now(),
	}

	state.records, _ = view.Records()
	state.readAnnotations()

	if err := state.readObjects(ctx, view); err != nil {
		return State{}, err
	}

	if err := state.addDefaultCredentials(ctx, view, input); err != nil {
		return State{}, err
	}

	// Old passwords are tried only while the operator manages root's password.
	if state.Cluster.RootPassword == nil {
		state.rootHistory = nil
	}

	state.checkDataMoves()
	state.feAccess = checkExternalFEs(state.Cluster, o.options.AllowedFEHosts)

	// What the pods show decides how often, and in how much detail, the FEs are asked.
	state.doris = state.dorisCluster(doris.Survey{})

	if state.needsSurvey() {
		if err := o.addLatestSurvey(view, &state); err != nil {
			return State{}, err
		}
	}

	return state, nil
}

func (s *State) readAnnotations() {
	intent, err := readIntent(s.Resource)
	if err != nil {
		s.block(outcome.Blocked("RecordDamaged", "metadata.annotations: %v", err))
	}

	brokenTablets, err := doris.ParseTabletIDs(s.Resource.GetAnnotations()[doris.BrokenTabletsAnnotation])
	if err != nil {
		s.block(outcome.Blocked("InvalidAnnotation",
			"the annotation %s: %v. List numbers, with commas between them", doris.BrokenTabletsAnnotation, err))
	}

	s.intent = intent
	s.brokenTablets = brokenTablets
}

func (s *State) readObjects(ctx context.Context, view *component.View) error {
	var err error

	s.workload, err = readWorkload(ctx, view, s.Cluster)
	if err != nil {
		return err
	}

	s.rootHistory, err = readRootHistory(ctx, view, s.Cluster)
	if err != nil {
		return err
	}

	s.PullSecrets, err = view.PresentPullSecrets(ctx, s.Cluster.Namespace, s.options.PullSecrets)

	return err
}

// block makes the state invalid. If it is invalid already, the earlier problem stays the one that is reported.
func (s *State) block(problem outcome.Outcome) {
	s.Validation = outcome.Worst(s.Validation, problem)
}

// ClusterID returns the ID that Doris has given the cluster. It is empty until the operator has recorded one.
func (s State) ClusterID() string {
	return s.intent.ClusterID
}
