package updateclaim

import (
	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	stepAuthenticate = "authenticate"
	stepJudge        = "judge"
	stepCapacity     = "capacity"
	stepTurn         = "turn"
	stepUpdate       = "update-manager"
	stepRecord       = "record-approval"
	stepCluster      = "cluster"
)

type controller struct {
	claims.Operator
}

// Define describes the kind ClusterUpdateClaim to the library.
func Define(operator claims.Operator) component.Definition[*claimv1.ClusterUpdateClaim, claims.State] {
	c := controller{Operator: operator}

	return component.Definition[*claimv1.ClusterUpdateClaim, claims.State]{
		Operator:   config.Operator,
		Finalizer:  claimv1.Finalizer,
		New:        func() *claimv1.ClusterUpdateClaim { return &claimv1.ClusterUpdateClaim{} },
		Observe:    c.observe,
		Registry:   c.registry(),
		Status:     status,
		Review:     claims.Review,
		References: claims.References(),
		SyncPeriod: claims.SyncPeriod,
	}
}

// registry is what the operator does for a ClusterUpdateClaim. Each step waits for the one before it.
func (c controller) registry() component.Registry[claims.State] {
	type action = component.Action[claims.State]

	return component.Registry[claims.State]{
		// The webhook has sealed who wrote the claim, and for which generation of the cluster.
		action{
			Name: stepAuthenticate,
			Run:  claims.Authenticate,
		},
		// The change is valid, no policy refuses it, and a person or a policy has approved it.
		action{
			Name:  stepJudge,
			Needs: []string{stepAuthenticate},
			Run:   claims.Judge,
		},
		// The quotas have room for the added nodes.
		action{
			Name:  stepCapacity,
			Needs: []string{stepJudge},
			Run:   claims.AwaitCapacity,
		},
		// An earlier upgrade has got far enough for this one to follow.
		action{
			Name:  stepTurn,
			Needs: []string{stepCapacity},
			Run:   awaitTurn,
		},
		// Judge again on live policies, reserve the quota, and patch the ClusterManager.
		action{
			Name:  stepUpdate,
			Needs: []string{stepTurn},
			Run:   c.CarryOut(c.updateManager),
			Plan:  planUpdate,
		},
		// The claim has the record of its approval, even after a crash.
		action{
			Name:     stepRecord,
			Needs:    []string{stepUpdate},
			Run:      claims.RecordApproval,
			Teardown: c.ArchiveRecord,
		},
		action{
			Name:  stepCluster,
			Needs: []string{stepRecord},
			Run:   claims.AwaitCluster,
		},
	}
}
