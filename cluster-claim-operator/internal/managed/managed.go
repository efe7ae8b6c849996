// Package managed is what the providers share: an approved cluster, how far its upgrade has come, and how it is doing.
package managed

import (
	"crypto/sha256"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	utilversion "k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/spec"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Cluster is a manager, as a provider sees it.
type Cluster struct {
	spec.Cluster
	Namespace string
	// ID tells it from an earlier cluster of its name, and survives a restore.
	ID     string
	Stages Stages
	Orphan bool
}

// IDOf goes by the claim that the manager came from.
func IDOf(manager metav1.Object, grant seal.Grant) string {
	return fmt.Sprintf("%.5x", sha256.Sum256([]byte(manager.GetNamespace()+"/"+manager.GetName()+"/"+string(grant.UID))))
}

// Stage is what one part of a cluster runs.
type Stage struct {
	Version string `json:"version"`
	// Image is the VM image on vSphere.
	Image string `json:"image,omitempty"`
}

// Stages are recorded before they are rendered, so that no stale read can take a part back. Every later
// release must read them.
type Stages struct {
	ControlPlane Stage `json:"controlPlane"`
	// Rest is the workers, or the controllers of a hosted control plane.
	Rest Stage `json:"rest"`
}

// Wanted is where both parts end.
func (c Cluster) Wanted() Stage { return Stage{c.Version, c.VSphere.Template} }

// Health is how a cluster is doing, at its present Stages.
type Health struct {
	// ControlPlane and Rest are done once all of that part is up to date and ready, and Available once all serves.
	ControlPlane, Rest, Available outcome.Outcome
	Masters, Workers              int32
	Endpoint                      string
}

// Next returns the stages to record, which are the same as before if it is not time yet.
func (c Cluster) Next(health Health) (Stages, error) {
	next := c.Stages
	switch wanted := c.Wanted(); {
	case next.Rest != next.ControlPlane && health.ControlPlane.Done():
		next.Rest = next.ControlPlane
	case next.ControlPlane == wanted:
	case spec.CheckUpgrade(next.ControlPlane.Version, wanted.Version) != nil:
		return next, spec.CheckUpgrade(next.ControlPlane.Version, wanted.Version)
	case next.Rest == next.ControlPlane && health.Rest.Done(), sameMinor(next.ControlPlane, wanted):
		// Another patch or image may be the cure for one that does not come up.
		next.ControlPlane = wanted
	}
	return next, nil
}

func sameMinor(a, b Stage) bool {
	return utilversion.MustParse(a.Version).Minor() == utilversion.MustParse(b.Version).Minor()
}

// Ran is the newest version that a manager's cluster is known to have run, or empty.
func Ran(manager *clusterv1.ClusterManager) string {
	return manager.Status.Version
}
