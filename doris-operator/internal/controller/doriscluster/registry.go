package doriscluster

import (
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// Resource is the kind's API type.
type Resource = dorisv1.DorisCluster

// controller holds what all DorisClusters share.
type controller struct {
	operator *common.Operator
}

// Define describes the kind to the library.
func Define(options common.Options) component.Definition[*Resource, State] {
	c := controller{operator: common.NewOperator(options)}

	return component.Definition[*Resource, State]{
		Operator:  nodegroup.OperatorName,
		Finalizer: common.Finalizer,
		New:       func() *Resource { return &Resource{} },

		Observe:  c.observe,
		Registry: c.registry(),
		Status:   updateStatus,
		Review:   State.Review,

		RecordsIn: func(resource *Resource) string {
			return common.RecordsConfigMap(resource, nodegroup.KindDorisCluster)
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

		References: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}},
		Watches:    common.WorkloadWatches(nodegroup.KindDorisCluster),
		Pollers:    []component.Poller{c.operator.SurveyPoller()},
		SyncPeriod: common.SyncPeriod,
	}
}

// registry lists what the operator does for a DorisCluster, in order.
func (c controller) registry() component.Registry[State] {
	return component.Registry[State]{
		component.Action[State]{
			Name: common.StepSpec,
			Run:  common.RequireValidSpec,
		},
		// Stores the password that a new cluster's root gets by default.
		component.Action[State]{
			Name:  common.StepCredentials,
			Needs: []string{common.StepSpec},
			Run:   common.StoreCredentials,
			Plan:  State.PlanCredentials,
		},

		// Takes over the objects that Apache's operator has created.
		component.Action[State]{
			Name:  common.StepAdoption,
			Needs: []string{common.StepCredentials},
			Run:   common.Adopt,
		},
		// Records where the data is, so that an edit which would leave it behind can be refused.
		component.Action[State]{
			Name:  common.StepDataDirectories,
			Needs: []string{common.StepAdoption},
			Run:   common.RecordDataDirectories,
		},
		// Keeps Doris from starting with a refused conf. It needs nothing, since it acts while the spec is blocked.
		component.Action[State]{
			Name: common.StepParking,
			Run:  common.ParkPods,
		},
		// Records the cluster's ID, and the size that each StatefulSet may have now.
		component.Action[State]{
			Name:  common.StepLedger,
			Needs: []string{common.StepDataDirectories},
			Run:   c.operator.CarryOut(doris.UpdateIntent),
		},

		// Checks that the cache is current before the next step rewrites its Secret.
		component.Action[State]{
			Name:  common.StepRootHistory,
			Needs: []string{common.StepCredentials},
			Run:   common.ConfirmRootHistory,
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
			Run:   common.AwaitRemovedGroups,
		},
		// Each group's StatefulSet, Services and other objects.
		component.Component[State]{
			Name:   common.StepGroups,
			Needs:  []string{common.StepLedger},
			HeldBy: common.StepRemovedGroups,
			Owns:   nodegroup.ChildKinds,
			Render: State.RenderGroups,
		},

		// Lets the first FE of a new cluster found it, and then takes that permission back.
		component.Action[State]{
			Name:  common.StepFounding,
			Needs: []string{common.StepLedger},
			Run:   c.operator.CarryOut(doris.Founding),
		},
		// Removes the recovery annotation from an FE's pod once there is a master.
		component.Action[State]{
			Name:  common.StepRecovery,
			Needs: []string{common.StepCredentials},
			Run:   c.operator.CarryOut(doris.EndRecovery),
		},
		// Creates the account with which the pods add themselves.
		component.Action[State]{
			Name:  common.StepAccount,
			Needs: []string{common.StepLedger},
			Run:   c.operator.CarryOut(doris.ProvideAccount),
		},
		component.Action[State]{
			Name:  common.StepAdminPassword,
			Needs: []string{common.StepLedger},
			Run:   c.operator.CarryOut(doris.SetAdminPassword),
		},
		component.Action[State]{
			Name:  common.StepRootPassword,
			Needs: []string{common.StepRootSecret, common.StepAccount},
			Run:   c.operator.SetRootPassword,
		},

		// Decommissions surplus backends, and drops surplus FEs and brokers.
		component.Action[State]{
			Name:  common.StepScaleIn,
			Needs: []string{common.StepLedger},
			Run:   c.operator.CarryOut(doris.ScaleIn),
			Plan:  State.PlanScaleIn,
		},
		// Restarts outdated pods one at a time, with balancing paused.
		component.Action[State]{
			Name:     common.StepRollout,
			After:    []string{common.StepGroups},
			Run:      c.operator.CarryOut(doris.Rollout),
			Teardown: c.operator.CarryOut(doris.ResumeBalancing),
			Plan:     State.PlanRollout,
		},
		// Waits until every node is ready and alive.
		component.Action[State]{
			Name:  common.StepNodes,
			Needs: []string{common.StepLedger},
			Run:   common.AwaitNodes,
		},
	}
}
