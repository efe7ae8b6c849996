package etcd

import (
	"context"
	"maps"
	"time"

	networkingv1 "k8s.io/api/networking/v1"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// State is all that a pass knows about one Etcd.
type State struct {
	Etcd              *v1alpha1.Etcd
	Settings          config.EtcdControllerConfiguration
	Compaction        config.CompactionConfiguration
	Defaults          images.Defaults
	HostRoots         storeaccess.HostRoots
	OperatorNamespace string
	PullSecrets       pods.PullSecrets
	// PresentPullSecrets are those of them that the namespace has.
	PresentPullSecrets pods.PullSecrets
	AssignsUserIDs     bool
	Mode               component.Mode
	RunID              string
	Now                time.Time

	// Stored are the records as text. HasRecords is false if they are not in their ConfigMap yet.
	Stored     map[string]string
	HasRecords bool
	records
	// Obstacle is what forbids any work on this Etcd.
	Obstacle outcome.Outcome
	// Edit is how the spec stands to the accepted one.
	Edit edit
	// Design is that of the accepted spec. With none, it serves only to name things.
	Design   design
	Secrets  secrets
	Keyring  keyring
	Workload workload
	Reports  quorum.Reports
	Cluster  quorum.Cluster
	// OtherPolicies are the NetworkPolicies that are not the operator's.
	OtherPolicies []networkingv1.NetworkPolicy
}

func (o *operator) observe(ctx context.Context, view *component.View, etcd *v1alpha1.Etcd) (s State, err error) {
	s = State{
		Etcd:              etcd,
		Settings:          o.settings.Etcd,
		Compaction:        o.settings.Compaction,
		Defaults:          o.defaults,
		HostRoots:         o.settings.HostPathRoots,
		OperatorNamespace: o.settings.OperatorNamespace,
		PullSecrets:       o.settings.PullSecrets,
		Mode:              view.Mode,
		RunID:             string(controller.ReconcileIDFromContext(ctx)),
		Now:               time.Now(),
		Design:            newDesign(etcd, acceptedSpec{Spec: etcd.Spec}),
	}

	s.AssignsUserIDs, err = view.AssignsUserIDs()
	if err != nil {
		return s, err
	}

	s.PresentPullSecrets, err = view.PresentPullSecrets(ctx, etcd.Namespace, s.PullSecrets)
	if err != nil {
		return s, err
	}

	s.Workload, err = readWorkload(ctx, view, s.Design)
	if err != nil {
		return s, err
	}

	s.observeRecords(view)

	s.Secrets, err = readSecrets(ctx, view, etcd.Namespace, s.secretsOfInterest())
	if err != nil {
		return s, err
	}

	s.Reports, err = o.latestReports(s)
	if err != nil {
		return s, err
	}

	s.Edit = judgeEdit(s)
	if view.Mode != component.Reconciling && s.Edit.Proposal != nil {
		// A preview shows the world once the edit has been accepted.
		s.Accepted = s.Edit.Proposal
	}

	if s.Accepted != nil {
		if err := s.observeDesign(ctx, view); err != nil {
			return s, err
		}
	}

	s.Cluster = s.describeCluster(s.Workload, s.Reports, s.Now)
	if held := s.imageToHold(); held != "" {
		s.Design.Images.Etcd = held
		s.Cluster.Release = s.release()
	}

	return s, nil
}

func (s *State) observeRecords(view *component.View) {
	acceptedCopy := s.Workload.acceptedCopy(s.Etcd)

	s.Stored, s.HasRecords = view.Records()
	if !s.HasRecords {
		s.Stored = releasedRecords(s.Etcd, acceptedCopy != "")
	}

	var err error
	s.records, err = readRecords(s.Etcd, s.Stored, acceptedCopy)
	if err != nil {
		s.Obstacle = outcome.Blocked("RecordDamaged", "%v", err)
	}

	s.Obstacle = outcome.Worst(s.Workload.checkNotUpstreams(s.Design), s.Obstacle)
}

// observeDesign reads what the children of the accepted spec depend on.
func (s *State) observeDesign(ctx context.Context, view *component.View) (err error) {
	s.Design = newDesign(s.Etcd, *s.Accepted)

	s.Keyring, err = readKeyring(ctx, view, *s)
	if err != nil {
		return err
	}

	maps.Copy(s.Secrets, s.issuedSecrets())
	s.Design.TrustChecksum = s.trustChecksum()

	s.OtherPolicies, err = readOtherPolicies(ctx, view, s.Design)

	return err
}

// latestReports are none in a preview, and for an Etcd whose deletion does not depend on its members.
func (o *operator) latestReports(s State) (quorum.Reports, error) {
	if s.Mode != component.Reconciling || s.Etcd.DeletionTimestamp != nil && s.Intent.Move == nil {
		return nil, nil
	}

	spec := s.Design.Spec
	if s.Accepted != nil {
		spec = s.Accepted.Spec.WithDefaults()
	}

	target := s.Workload.pollTarget()
	sample := o.poller.Track(client.ObjectKeyFromObject(s.Etcd), target, max(spec.Etcd.HeartbeatDuration.Duration, time.Second))
	switch {
	case sample != nil:
		return sample.Result, nil
	case len(target.agents) > 0:
		return nil, component.ErrNotObserved
	}

	return nil, nil
}

func (o *operator) survey(ctx context.Context, target pollTarget) quorum.Reports {
	return quorum.Survey(ctx, o.members, target.agents)
}
