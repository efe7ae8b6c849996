package clustermanager

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/hosted"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/managed"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one manager.
type State struct {
	managed.Cluster
	manager *clusterv1.ClusterManager
	// namespace is empty in a preview.
	namespace corev1.Namespace
	// grant counts only if it is valid, and Stages only if they are recorded.
	grant             seal.Grant
	granted, recorded bool
	fault             error
	// One of these is set, unless the provider is unknown.
	capi     *capi.State
	hosted   *hosted.State
	obstacle outcome.Outcome
	health   managed.Health
}

func (o operator) observe(ctx context.Context, view *component.View, m *clusterv1.ClusterManager) (s State, err error) {
	s = State{manager: m}
	s.grant, s.granted = o.key.Grant(m)
	if view.Mode == component.Reconciling {
		if err := view.Reference(ctx, client.ObjectKey{Name: m.Namespace}, &s.namespace); client.IgnoreNotFound(err) != nil {
			return s, err
		}
	}

	revealed := m.DeepCopy()
	o.key.Reveal(revealed)
	s.Cluster = managed.Cluster{Cluster: spec.Managed(revealed), Namespace: m.Namespace, ID: managed.IDOf(m, s.grant), Orphan: m.Annotations[clusterv1.OrphanAnnotation] == "true"}
	s.fault, s.recorded = o.Check(s.Cluster.Cluster), json.Unmarshal([]byte(m.Annotations[seal.StagesAnnotation]), &s.Stages) == nil
	if s.recorded && s.fault == nil {
		s.fault = spec.CheckUpgrade(s.Stages.ControlPlane.Version, s.Version)
	}
	// A preview shows where a change ends.
	if !s.recorded || view.Mode != component.Reconciling {
		s.Stages = managed.Stages{ControlPlane: s.Wanted(), Rest: s.Wanted()}
	}
	switch s.Provider {
	case clusterv1.ProviderHosted:
		err = o.observeHosted(ctx, view, &s)
	case clusterv1.ProviderAWS, clusterv1.ProviderVSphere:
		s.capi = &capi.State{}
		*s.capi, err = capi.Observe(ctx, view, o.Config, s.Cluster)
		s.obstacle, s.health = s.capi.Obstacle, s.capi.Health()
	}
	return s, err
}

func (o operator) observeHosted(ctx context.Context, view *component.View, s *State) error {
	networks, damage := hosted.NetworksOf(s.manager.Annotations[seal.NetworksAnnotation], s.recorded, o.Hosted.Networks)

	state, err := hosted.Observe(ctx, view, o.Config, s.Cluster, networks)
	if err != nil {
		return err
	}

	s.hosted = &state
	s.obstacle = outcome.Worst(damage, state.Obstacle)

	// Only an approved cluster that is staying is worth a call.
	inUse := s.granted && s.recorded && s.manager.DeletionTimestamp == nil
	if inUse && view.Mode == component.Reconciling {
		if err := o.addOns.Observe(s.hosted); err != nil {
			return err
		}
	} else {
		o.addOns.Forget(client.ObjectKeyFromObject(s.manager))
	}

	s.health = s.hosted.Health()

	return nil
}

func (s State) unsupported() []string {
	return spec.Unsupported(s.Provider, s.manager.AWS, s.manager.VSphere, "awsSpec", "vsphereSpec")
}

func review(s State) ([]string, error) {
	if s.fault != nil {
		return nil, errors.New(spec.InManager.Explain(s.fault))
	} else if !s.obstacle.Done() {
		return append(s.unsupported(), s.obstacle.Message), nil
	}
	return s.unsupported(), nil
}

func plan(s State) []string {
	if running := s.manager.Status.Version; running != "" && running != s.Version {
		return []string{fmt.Sprintf("upgrades from %s to %s, replacing the control plane first and then the rest", running, s.Version)}
	}
	return nil
}

func status(m *clusterv1.ClusterManager, s State, report component.Report) []metav1.Condition {
	now := &m.Status
	now.Provider, now.ControlPlaneEndpoint, now.MasterRun, now.WorkerRun = s.Provider, s.health.Endpoint, s.health.Masters, s.health.Workers
	now.Ready, now.ControlPlaneReady = !report.Deleting && report.Outcome().Done(), s.health.Masters > 0

	// An owner's machine that is down must not make a finished change look unfinished, and hold up the next.
	if !report.Deleting && report.Step(stepCluster).Done() {
		now.Version = s.Version
		now.MasterNum = s.MasterNum
		now.WorkerNum = s.WorkerNum
	}

	switch {
	case report.Deleting:
		now.Phase = clusterv1.PhaseDeleting
	case now.Ready:
		now.Phase = clusterv1.PhaseReady
	case now.Version != "" && now.Version != s.Version:
		now.Phase = clusterv1.PhaseUpgrading
	case now.Version != "" && (now.MasterNum != s.MasterNum || now.WorkerNum != s.WorkerNum):
		now.Phase = clusterv1.PhaseScaling
	default:
		now.Phase = clusterv1.PhaseProcessing
	}
	conditions := []metav1.Condition{spec.FieldsSupported(s.unsupported()), s.ownerAccess()}
	if s.capi != nil {
		conditions = append(conditions, s.capi.AddOns())
	}
	if s.hosted != nil {
		conditions = append(conditions, s.hosted.Conditions()...)
	}
	return conditions
}

func describe(m *clusterv1.ClusterManager) []component.Branch {
	grant, _ := seal.Key(nil).Grant(m)
	decisions := component.Branch{Text: "Decisions"}
	for _, a := range append([]seal.Approval{grant.Approval}, grant.Updates...) {
		decisions.Branches = append(decisions.Branches, component.Branch{Text: fmt.Sprintf("%s: %s, asked for by %s, approved by %s %s", a.Time.UTC().Format(time.RFC3339), a.Claim, a.Requester, a.Approver, a.Reason)})
	}
	cluster := component.Branch{Text: spec.Managed(m).Describe()}
	if _, created := m.Annotations[seal.StagesAnnotation]; created && m.Spec.Provider == clusterv1.ProviderHosted {
		cluster.Branches = describeHosted(m, grant)
	}
	return []component.Branch{cluster, decisions}
}

func describeHosted(m *clusterv1.ClusterManager, grant seal.Grant) []component.Branch {
	branches := []component.Branch{{Text: "control plane in namespace " + hosted.HomeOf(managed.IDOf(m, grant))}}

	networks, damage := hosted.NetworksOf(m.Annotations[seal.NetworksAnnotation], true, config.Networks{})
	if damage.Done() {
		branches = append(branches, component.Branch{Text: fmt.Sprintf("pods in %s, Services in %s", networks.Pods, networks.Services)})
	}

	return branches
}
