package disaggregated

import (
	"context"
	"net"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/poll"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// The names of the kind's own steps.
const (
	stepToken          = "token"
	stepInstance       = "instance"
	stepInstanceExists = "instance-exists"
)

// Resource is the kind's API type.
type Resource = disaggregatedv1.DorisDisaggregatedCluster

// Dial opens a connection to a meta service.
type Dial = func(ctx context.Context, address string) (net.Conn, error)

// controller holds what all DorisDisaggregatedClusters share.
type controller struct {
	operator       *common.Operator
	dial           Dial
	instancePoller *poll.Poller[instanceTarget, instanceSample]
}

// Define describes the kind to the library. If dial is nil, the operator uses the system's network.
func Define(options common.Options, dial Dial) component.Definition[*Resource, State] {
	c := &controller{operator: common.NewOperator(options), dial: dial}
	c.instancePoller = poll.New(instanceDeadline, c.probeInstance)

	return component.Definition[*Resource, State]{
		Operator:  nodegroup.OperatorName,
		Finalizer: common.Finalizer,
		New:       func() *Resource { return &Resource{} },

		Observe:  c.observe,
		Registry: c.registry(),
		Status:   updateStatus,
		Review:   State.Review,

		RecordsIn: func(resource *Resource) string {
			return common.RecordsConfigMap(resource, nodegroup.KindDisaggregated)
		},
		Suspended: func(resource *Resource) bool {
			return common.IsSuspended(resource)
		},
		Unsupported: func(_ *Resource, state State) unsupported.Fields {
			return state.Unsupported
		},
		Gauges: []component.Gauge[*Resource, State]{{
			Name:  common.TabletsToMoveMetric,
			Help:  common.TabletsToMoveHelp,
			Value: func(_ *Resource, state State) (float64, bool) { return state.TabletsToMove() },
		}},

		References: []client.Object{
			&corev1.Secret{},
			&corev1.ConfigMap{},
			&metaservicev1.DorisDisaggregatedMetaService{},
		},
		Watches:    common.WorkloadWatches(nodegroup.KindDisaggregated),
		Pollers:    []component.Poller{c.operator.SurveyPoller(), c.instancePoller},
		SyncPeriod: common.SyncPeriod,
	}
}

// registry lists what the operator does for a DorisDisaggregatedCluster, in order.
func (c *controller) registry() component.Registry[State] {
	return component.Registry[State]{
		component.Action[State]{
			Name: common.StepSpec,
			Run:  shared(common.RequireValidSpec),
		},
		// Stores the root password and the meta service token that a new cluster gets by default.
		component.Action[State]{
			Name:  common.StepCredentials,
			Needs: []string{common.StepSpec},
			Run:   shared(common.StoreCredentials),
			Plan:  State.PlanCredentials,
		},

		// With disMS: copies the shared meta service's token to a Secret for the pods.
		component.Component[State]{
			Name:   stepToken,
			Needs:  []string{common.StepCredentials},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: renderToken,
		},
		// With disMS: creates or updates the cluster's instance in the meta service.
		component.Action[State]{
			Name:  stepInstance,
			Needs: []string{common.StepCredentials},
			Run:   c.applyInstance,
		},
		// With disMS: holds back a new cluster's pods until the instance exists.
		component.Action[State]{
			Name:  stepInstanceExists,
			Needs: []string{common.StepCredentials},
			Run:   awaitInstance,
		},

		// Takes over the objects that Apache's operator has created.
		component.Action[State]{
			Name:  common.StepAdoption,
			Needs: []string{common.StepCredentials},
			Run:   shared(common.Adopt),
		},
		// Records where the data is, so that an edit which would leave it behind can be refused.
		component.Action[State]{
			Name:  common.StepDataDirectories,
			Needs: []string{common.StepAdoption},
			Run:   shared(common.RecordDataDirectories),
		},
		// Keeps Doris from starting with a refused conf. It needs nothing, since it acts while the spec is blocked.
		component.Action[State]{
			Name: common.StepParking,
			Run:  shared(common.ParkPods),
		},
		// Records the cluster's ID, and the size that each StatefulSet may have now.
		component.Action[State]{
			Name:  common.StepLedger,
			Needs: []string{common.StepDataDirectories},
			Run:   shared(c.operator.CarryOut(doris.UpdateIntent)),
		},

		// Checks that the cache is current before the next step rewrites its Secret.
		component.Action[State]{
			Name:  common.StepRootHistory,
			Needs: []string{common.StepCredentials},
			Run:   shared(common.ConfirmRootHistory),
		},
		// Stores every password that root may have, before any is set.
		component.Component[State]{
			Name:   common.StepRootSecret,
			Needs:  []string{common.StepRootHistory},
			Owns:   []component.Kind{{Object: &corev1.Secret{}, Retain: true}},
			Render: State.RenderRootHistory,
		},
		// The Secret with which the pods log in.
		component.Component[State]{
			Name:   common.StepLogin,
			Needs:  []string{common.StepCredentials},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: State.RenderLogin,
		},
		// The ConfigMap that tells doris-guard which FEs have been dropped.
		component.Component[State]{
			Name:   common.StepGuard,
			Needs:  []string{common.StepLedger},
			Owns:   []component.Kind{{Object: &corev1.ConfigMap{}}},
			Render: State.RenderGuardOrders,
		},

		// Keeps the objects of a removed group until Doris has dropped its nodes.
		component.Action[State]{
			Name:  common.StepRemovedGroups,
			Needs: []string{common.StepLedger},
			Run:   shared(common.AwaitRemovedGroups),
		},
		// Each group's StatefulSet, Services and other objects.
		component.Component[State]{
			Name:   common.StepGroups,
			Needs:  []string{common.StepLedger, stepToken, stepInstanceExists},
			HeldBy: common.StepRemovedGroups,
			Owns:   nodegroup.ChildKinds,
			Render: State.RenderGroups,
		},

		// Lets the first FE of a new cluster found it, and then takes that permission back.
		component.Action[State]{
			Name:  common.StepFounding,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.Founding)),
		},
		// Removes the recovery annotation from an FE's pod once there is a master.
		component.Action[State]{
			Name:  common.StepRecovery,
			Needs: []string{common.StepCredentials},
			Run:   shared(c.operator.CarryOut(doris.EndRecovery)),
		},
		// Creates the account with which the pods add themselves.
		component.Action[State]{
			Name:  common.StepAccount,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.ProvideAccount)),
		},
		component.Action[State]{
			Name:  common.StepAdminPassword,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.SetAdminPassword)),
		},
		component.Action[State]{
			Name:  common.StepRootPassword,
			Needs: []string{common.StepRootSecret, common.StepAccount},
			Run:   shared(c.operator.SetRootPassword),
		},

		// Removes surplus compute nodes and FEs from Doris.
		component.Action[State]{
			Name:  common.StepScaleIn,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.ScaleIn)),
			Plan:  State.PlanScaleIn,
		},
		// Restarts outdated pods one at a time.
		component.Action[State]{
			Name:     common.StepRollout,
			After:    []string{common.StepGroups},
			Run:      shared(c.operator.CarryOut(doris.Rollout)),
			Teardown: shared(c.operator.CarryOut(doris.ResumeBalancing)),
			Plan:     State.PlanRollout,
		},
		// Waits until every node is ready and alive.
		component.Action[State]{
			Name:  common.StepNodes,
			Needs: []string{common.StepLedger},
			Run:   shared(common.AwaitNodes),
		},
	}
}

// shared lets an action of package common run on this kind's State.
func shared(action common.ActionFunc) func(context.Context, *component.Pass, State) (outcome.Outcome, error) {
	return func(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
		return action(ctx, pass, state.State)
	}
}
