package clusterclaim

import (
	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	stepPasswords    = "encrypt-passwords"
	stepAuthenticate = "authenticate"
	stepJudge        = "judge"
	stepCapacity     = "capacity"
	stepCreate       = "create-manager"
	stepRecord       = "record-approval"
	stepCluster      = "cluster"
)

type controller struct {
	claims.Operator
}

// Define describes the kind ClusterClaim to the library.
func Define(operator claims.Operator) component.Definition[*claimv1.ClusterClaim, claims.State] {
	c := controller{Operator: operator}

	return component.Definition[*claimv1.ClusterClaim, claims.State]{
		Operator:    config.Operator,
		Finalizer:   claimv1.Finalizer,
		New:         func() *claimv1.ClusterClaim { return &claimv1.ClusterClaim{} },
		Observe:     c.observe,
		Registry:    c.registry(),
		Status:      status,
		Review:      claims.Review,
		Unsupported: unsupportedFields,
		References:  claims.References(),
		SyncPeriod:  claims.SyncPeriod,
	}
}

// registry is what the operator does for a ClusterClaim. Each step waits for the one before it.
func (c controller) registry() component.Registry[claims.State] {
	type action = component.Action[claims.State]

	return component.Registry[claims.State]{
		action{
			Name: stepPasswords,
			Run:  c.encryptPasswords,
		},
		// The webhook has sealed who wrote the claim.
		action{
			Name:  stepAuthenticate,
			Needs: []string{stepPasswords},
			Run:   claims.Authenticate,
		},
		// The spec is valid, no policy refuses it, and a person or a policy has approved it.
		action{
			Name:  stepJudge,
			Needs: []string{stepAuthenticate},
			Run:   claims.Judge,
		},
		// The quotas have room, and no other cluster has the address.
		action{
			Name:  stepCapacity,
			Needs: []string{stepJudge},
			Run:   claims.AwaitCapacity,
		},
		// Judge again on live policies, reserve the quota, and create the ClusterManager.
		action{
			Name:  stepCreate,
			Needs: []string{stepCapacity},
			Run:   c.CarryOut(c.createManager),
			Plan:  planCreation,
		},
		// The claim has the record of its approval, even after a crash.
		action{
			Name:     stepRecord,
			Needs:    []string{stepCreate},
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
