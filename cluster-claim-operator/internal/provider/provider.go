package provider

import (
	"context"
	"crypto/sha256"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// IDLabel holds the ClusterID. It is on each Cluster API object, and on the namespace of a hosted control plane.
const IDLabel = "claims.quartet.dev/cluster-id"

// ClusterID tells a cluster from an earlier one of the same name. It is derived from the UID of the claim that
// created the cluster, as the grant records it, so it stays the same when the ClusterManager is restored.
func ClusterID(manager metav1.Object, grant seal.Grant) string {
	identity := manager.GetNamespace() + "/" + manager.GetName() + "/" + string(grant.UID)

	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(identity)))
}

// Provider is one cluster, as its provider has observed it in one pass. Methods without a context are pure.
//
// Rendering is not part of the interface, because each provider has components of its own in the registry.
type Provider interface {
	// Blocker is done unless a prerequisite is missing, such as a CRD or a Secret.
	Blocker() outcome.Outcome
	// Loss is done unless a part of the cluster is lost, so that going on would replace it with an empty one.
	Loss() outcome.Outcome
	// Health measures the cluster against its present stages.
	Health() rollout.Health
	// Conditions returns the ClusterManager's conditions that depend on the provider.
	Conditions() []metav1.Condition

	// FirstRecords returns the annotations to record before anything is rendered: the stages, and whatever else must
	// never change. They describe a cluster that exists already, if there is one. They count only with a done outcome.
	FirstRecords(ctx context.Context, live client.Reader) (map[string]string, outcome.Outcome, error)
	// MigratedStages returns stages that were recorded in an earlier format, in the present one. It returns nil if
	// they need no migration.
	MigratedStages() *rollout.Stages
	// PrepareStages does what has to happen before the next stages are recorded.
	PrepareStages(ctx context.Context, pass *component.Pass, next rollout.Stages) error
	// StagesAfterLoss takes the stages of a new cluster, and adds what has survived an accepted loss.
	StagesAfterLoss(fresh rollout.Stages) rollout.Stages
	// Prune deletes what only earlier stages needed.
	Prune(ctx context.Context, pass *component.Pass) error

	// AddOnTarget returns the cluster's API server and the add-ons to apply there. It returns nil if there is nothing
	// to apply, or no API server to call yet.
	AddOnTarget() *addons.Target
	// WithSurvey returns a copy that also knows what has been found at the AddOnTarget. The survey may be nil.
	WithSurvey(survey *addons.Survey) Provider
	// ConfirmAddOnTarget is done unless the AddOnTarget rests on a stale read that would do harm.
	ConfirmAddOnTarget(ctx context.Context, live client.Reader) (outcome.Outcome, error)
	// AddOnsOutcome says how the add-ons stand, once none of them is left to apply.
	AddOnsOutcome() outcome.Outcome

	// OutlivesNamespace reports whether the cluster can keep running when its ClusterManager's namespace is deleted.
	OutlivesNamespace() bool
	// Remove deletes the cluster with its data. It is done once the cluster has gone.
	Remove(ctx context.Context, pass *component.Pass) (outcome.Outcome, error)
}
