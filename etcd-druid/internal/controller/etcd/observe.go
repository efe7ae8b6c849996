package etcd

import (
	"context"
	"maps"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	runtimecontroller "sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// minPollPeriod is the lower bound of spec.etcd.heartbeatDuration.
const minPollPeriod = time.Second

// State is all that a pass knows about one Etcd.
type State struct {
	Etcd  *v1alpha1.Etcd
	Mode  component.Mode
	RunID string
	Now   time.Time

	// Settings and DefaultImages are the operator's own configuration.
	Settings      config.ControllerConfiguration
	DefaultImages images.Defaults
	// PresentPullSecrets are those of the operator's pull secrets that exist in the Etcd's namespace.
	PresentPullSecrets pods.PullSecrets
	// AssignsUserIDs is true on a platform that chooses a pod's user, as OpenShift does.
	AssignsUserIDs bool

	// RawRecords are the Etcd's records as they are stored.
	RawRecords map[string]string
	// records are RawRecords, decoded. They add the fields Accepted, Intent, HeldSecrets and Assignment.
	records
	// HasRecordsConfigMap is false for a new Etcd, and for one whose records are still in its annotations.
	HasRecordsConfigMap bool

	// Blocker is why the operator must leave this Etcd alone, or outcome.Done() if it may work on it.
	Blocker outcome.Outcome
	// Edit says how the Etcd's spec differs from the accepted one.
	Edit specEdit
	// Desired follows from the accepted spec. Until there is one, use it only for the children's names.
	Desired desiredCluster

	// Secrets include those that the operator issues.
	Secrets  secrets
	Keyring  keyring
	Workload workload
	// OtherPolicies are the namespace's NetworkPolicies that the operator does not manage.
	OtherPolicies []networkingv1.NetworkPolicy

	// Reports come from the members' agents.
	Reports quorum.Reports
	// Cluster is all of the above in the form that package quorum decides on.
	Cluster quorum.Cluster
}

func (c *controller) observe(ctx context.Context, view *component.View, etcd *v1alpha1.Etcd) (State, error) {
	state := State{
		Etcd:          etcd,
		Mode:          view.Mode,
		RunID:         string(runtimecontroller.ReconcileIDFromContext(ctx)),
		Now:           time.Now(),
		Settings:      c.settings,
		DefaultImages: c.defaultImages,
		Desired:       newDesiredCluster(etcd, acceptedSpec{Spec: etcd.Spec}),
	}

	var err error

	state.AssignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return State{}, err
	}

	state.PresentPullSecrets, err = view.PresentPullSecrets(ctx, etcd.Namespace, c.settings.PullSecrets)
	if err != nil {
		return State{}, err
	}

	state.Workload, err = readWorkload(ctx, view, state.Desired)
	if err != nil {
		return State{}, err
	}

	state.observeRecords(view)

	state.Secrets, err = readSecrets(ctx, view, etcd.Namespace, state.secretsInUseOrInSpec())
	if err != nil {
		return State{}, err
	}

	state.Reports, err = c.latestReports(view, state)
	if err != nil {
		return State{}, err
	}

	state.Edit = judgeEdit(state)

	// The render and plan commands show the cluster as it would be once the edit has been accepted.
	if state.isPreview() && state.Edit.Proposal != nil {
		state.Accepted = state.Edit.Proposal
	}

	if state.Accepted != nil {
		if err := state.observeAcceptedSpec(ctx, view); err != nil {
			return State{}, err
		}
	}

	state.Cluster = describeCluster(state)
	state.holdUpgradeUntilSnapshot()

	return state, nil
}

// isPreview reports whether the state is for the render or plan command.
func (s State) isPreview() bool {
	return s.Mode != component.Reconciling
}

// acceptedCluster is what the accepted spec asks for. It panics if there is none.
func (s State) acceptedCluster() desiredCluster {
	return newDesiredCluster(s.Etcd, *s.Accepted)
}

func (s *State) observeRecords(view *component.View) {
	acceptedCopy := s.Workload.acceptedCopy(s.Etcd)

	s.RawRecords, s.HasRecordsConfigMap = view.Records()
	if !s.HasRecordsConfigMap {
		s.RawRecords = legacyRecords(s.Etcd, acceptedCopy)
	}

	damage := outcome.Done()

	decoded, err := readRecords(s.Etcd, s.RawRecords, acceptedCopy)
	if err != nil {
		damage = outcome.Blocked("RecordDamaged", "in ConfigMap %s, %v", RecordsName(s.Etcd), err)
	}

	s.records = decoded
	s.Blocker = outcome.Worst(s.Workload.checkNoGardenerMembers(s.Desired), damage)
}

// observeAcceptedSpec reads the objects that the children of the accepted spec depend on.
func (s *State) observeAcceptedSpec(ctx context.Context, view *component.View) error {
	s.Desired = s.acceptedCluster()

	var err error

	s.Keyring, err = readKeyring(ctx, view, *s)
	if err != nil {
		return err
	}

	maps.Copy(s.Secrets, s.issuedSecrets())
	s.Desired.TrustChecksum = s.trustChecksum()

	s.OtherPolicies, err = readOtherPolicies(ctx, view, s.Desired)

	return err
}

// latestReports returns what the agents said when they were last polled. A preview has no reports.
func (c *controller) latestReports(view *component.View, state State) (quorum.Reports, error) {
	// A deletion depends on the members only if they have to leave a cluster that they joined.
	deletionNeedsNoMembers := state.Etcd.DeletionTimestamp != nil && state.Intent.Move == nil
	if state.isPreview() || deletionNeedsNoMembers {
		return nil, nil
	}

	target := state.Workload.pollTarget()

	sample, err := component.LatestSample(view, c.poller, target, state.pollPeriod())
	if err != nil {
		return nil, err
	}

	if sample != nil {
		return sample.Result, nil
	}

	// Without this, every start of the operator would report the running members as unreachable.
	if len(target.agents) > 0 {
		return nil, component.ErrNotObserved
	}

	return nil, nil
}

func (s State) pollPeriod() time.Duration {
	spec := s.Desired.Spec
	if s.Accepted != nil {
		spec = s.Accepted.Spec.WithDefaults()
	}

	return max(spec.Etcd.HeartbeatDuration.Duration, minPollPeriod)
}

func (c *controller) collectReports(ctx context.Context, target pollTarget) quorum.Reports {
	return quorum.CollectReports(ctx, c.members, target.agents)
}
