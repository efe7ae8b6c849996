package metaservice

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// The names of the kind's own steps.
const (
	stepFoundationDB     = "foundationdb"
	stepConnectionString = "connection-string"
)

// Resource is the kind's API type.
type Resource = metaservicev1.DorisDisaggregatedMetaService

// controller holds what all DorisDisaggregatedMetaServices share.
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
			return common.RecordsConfigMap(resource, nodegroup.KindMetaService)
		},
		Suspended: func(resource *Resource) bool {
			return common.IsSuspended(resource)
		},
		Unsupported: func(_ *Resource, state State) unsupported.Fields {
			return state.Unsupported
		},

		References: []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}},
		Watches:    common.WorkloadWatches(nodegroup.KindMetaService),
		SyncPeriod: common.SyncPeriod,
	}
}

// registry lists what the operator does for a DorisDisaggregatedMetaService, in order.
//
// The kind has no FEs and no data directories, so the steps marked "Not used" are always done. They are listed
// because the status command shows the same shared steps for every kind.
func (c controller) registry() component.Registry[State] {
	return component.Registry[State]{
		component.Action[State]{
			Name: common.StepSpec,
			Run:  shared(common.RequireValidSpec),
		},
		// Stores the token that a new meta service gets by default.
		component.Action[State]{
			Name:  common.StepCredentials,
			Needs: []string{common.StepSpec},
			Run:   shared(common.StoreCredentials),
			Plan:  State.PlanCredentials,
		},

		component.Component[State]{
			Name:   stepFoundationDB,
			Needs:  []string{common.StepCredentials},
			Owns:   []component.Kind{foundationDBKind},
			Render: renderFoundationDB,
			Ready:  foundationDBReady,
		},
		// Waits until FoundationDB's operator has published the address that the pods need.
		component.Action[State]{
			Name:  stepConnectionString,
			After: []string{stepFoundationDB},
			Run:   awaitConnectionString,
		},

		// Takes over the objects that Apache's operator has created.
		component.Action[State]{
			Name:  common.StepAdoption,
			Needs: []string{common.StepCredentials},
			Run:   shared(common.Adopt),
		},
		// Not used.
		component.Action[State]{
			Name:  common.StepDataDirectories,
			Needs: []string{common.StepAdoption},
			Run:   shared(common.RecordDataDirectories),
		},
		// Not used.
		component.Action[State]{
			Name: common.StepParking,
			Run:  shared(common.ParkPods),
		},
		// Records the size of each StatefulSet.
		component.Action[State]{
			Name:  common.StepLedger,
			Needs: []string{common.StepDataDirectories},
			Run:   shared(c.operator.CarryOut(doris.UpdateIntent)),
		},

		// Not used.
		component.Action[State]{
			Name:  common.StepRootHistory,
			Needs: []string{common.StepCredentials},
			Run:   shared(common.ConfirmRootHistory),
		},
		// Not used.
		component.Component[State]{
			Name:   common.StepRootSecret,
			Needs:  []string{common.StepRootHistory},
			Owns:   []component.Kind{{Object: &corev1.Secret{}, Retain: true}},
			Render: State.RenderRootHistory,
		},
		// Not used.
		component.Component[State]{
			Name:   common.StepLogin,
			Needs:  []string{common.StepCredentials},
			Owns:   []component.Kind{{Object: &corev1.Secret{}}},
			Render: State.RenderLogin,
		},
		// Not used.
		component.Component[State]{
			Name:   common.StepGuard,
			Needs:  []string{common.StepLedger},
			Owns:   []component.Kind{{Object: &corev1.ConfigMap{}}},
			Render: State.RenderGuardOrders,
		},

		// Keeps a removed recycler's objects for as long as its size is recorded.
		component.Action[State]{
			Name:  common.StepRemovedGroups,
			Needs: []string{common.StepLedger},
			Run:   shared(common.AwaitRemovedGroups),
		},
		// Each group's StatefulSet, Services and other objects.
		component.Component[State]{
			Name:   common.StepGroups,
			Needs:  []string{common.StepLedger, stepFoundationDB, stepConnectionString},
			HeldBy: common.StepRemovedGroups,
			Owns:   nodegroup.ChildKinds,
			Render: State.RenderGroups,
		},

		// Not used.
		component.Action[State]{
			Name:  common.StepFounding,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.Founding)),
		},
		// Not used.
		component.Action[State]{
			Name:  common.StepRecovery,
			Needs: []string{common.StepCredentials},
			Run:   shared(c.operator.CarryOut(doris.EndRecovery)),
		},
		// Not used.
		component.Action[State]{
			Name:  common.StepAccount,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.ProvideAccount)),
		},
		// Not used.
		component.Action[State]{
			Name:  common.StepAdminPassword,
			Needs: []string{common.StepLedger},
			Run:   shared(c.operator.CarryOut(doris.SetAdminPassword)),
		},
		// Not used.
		component.Action[State]{
			Name:  common.StepRootPassword,
			Needs: []string{common.StepRootSecret, common.StepAccount},
			Run:   shared(c.operator.SetRootPassword),
		},

		// Says in a plan which pods would go. No FE lists these nodes, so nothing has to be dropped.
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
		// Waits until every pod is ready.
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
