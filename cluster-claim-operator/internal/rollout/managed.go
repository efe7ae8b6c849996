// Package rollout is what the providers share: an approved cluster, what each part of it runs, and how it is doing.
package rollout

import (
	"crypto/sha256"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Cluster is a manager, as a provider sees it.
type Cluster struct {
	clusterspec.Cluster
	Namespace string
	// ID tells it from an earlier cluster of its name, and survives a restore.
	ID     string
	Orphan bool

	Stages Stages
	// Reported is the version in the manager's status.
	Reported string

	// Settings are those that a new cluster would get, and UpdateSettings is true if this one is to get them.
	Settings       config.Settings
	UpdateSettings bool
}

// IDOf goes by the claim that the manager came from.
func IDOf(manager metav1.Object, grant seal.Grant) string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(manager.GetNamespace()+"/"+manager.GetName()+"/"+string(grant.UID))))
}

// Health is how a cluster is doing, at its present Stages.
type Health struct {
	// ControlPlane and Rest are done once all of that part is up to date and ready, and Available once all serves.
	ControlPlane, Rest, Available outcome.Outcome
	// Started is true once any API server of the control plane's stage is ready.
	Started bool

	Masters, Workers int32
	Endpoint         string
	// Identity is as far as it can be seen now.
	Identity Identity
}
